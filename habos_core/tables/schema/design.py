"""A survey's design columns: its weights, and the strata and sampling units beside them."""

import re

import numpy as np

from habos_core.tables.schema.paradata import is_constant, runs
from habos_core.tables.schema.values import ColumnValues

WEIGHT_NAME = re.compile(r"(?i).*(weights?|wg?h?t|gewicht\w*|peso|poids|pond\w*)[\W_]?\d*")
SURVEY_WEIGHT_NAME = re.compile(r"(?i)(p|samp(le|ling)?|survey|final|design|case|post)[\W_]?w.*")
DESIGN_NAME = re.compile(r"(?i).*(psu|strat(um|a)|fpc)|prob")


def find_design(columns: list[ColumnValues], weight: str | None) -> tuple[list[str], list[str]]:
    """The columns that look like weights, and those beside them that are named as a design's."""
    weights = [column.name for column in columns if _is_survey_weight(column)]
    known = {*weights, weight}
    found = runs(columns, lambda c: c.name in known or is_constant(c) or _is_named_as_design(c))
    beside = [column.name for run in found if any(c.name in known for c in run) for column in run]
    return weights, [name for name in beside if name not in known]


def may_be_design(column: ColumnValues) -> bool:
    is_named = WEIGHT_NAME.fullmatch(column.heading) or DESIGN_NAME.fullmatch(column.heading)
    return bool(is_named or column.name.lower().startswith("wt")) and _could_weight(column)


def _is_named_as_design(column: ColumnValues) -> bool:
    """A further weight counts only if it is smaller than a body's."""
    if WEIGHT_NAME.fullmatch(column.heading) and _could_weight(column):
        return bool(np.median(column.amounts) < 2)
    return bool(DESIGN_NAME.fullmatch(column.heading))


def _could_weight(column: ColumnValues) -> bool:
    is_complete = column.answers == len(column.cells.codes)
    is_bare = column.spelling.decimal and not column.spelling.unit
    return bool(is_complete and is_bare and (column.numbers >= 0).all())


def _is_survey_weight(column: ColumnValues) -> bool:
    """It has a mean of 1, or says what it is. A body's weight does neither."""
    is_named = WEIGHT_NAME.fullmatch(column.heading)
    if not (is_named or (len(column.amounts) > 3 and not column.is_whole)):
        return False
    if not _could_weight(column):
        return False
    mean = np.average(column.numbers, weights=column.cells.counts)
    if is_named:
        return bool(0.5 < mean < 2 or SURVEY_WEIGHT_NAME.fullmatch(column.heading))
    spread = np.sqrt(np.average((column.numbers - 1) ** 2, weights=column.cells.counts))
    # Far nearer to 1 than a sample's mean would come by chance.
    return bool(abs(mean - 1) < 0.05 * spread / np.sqrt(column.answers) + 1e-5)

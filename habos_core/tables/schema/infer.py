"""Decides what each column is and is for. The user outranks the file, and the file a guess."""

import math
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from habos_core.errors import InputError
from habos_core.notices import listed
from habos_core.tables.files.cells import Cells
from habos_core.tables.files.source import Source
from habos_core.tables.files.text import natural_order, tidy
from habos_core.tables.schema.bins import DEFAULT_BINS, bin_names, quantile_edges
from habos_core.tables.schema.bookkeeping import find_bookkeeping
from habos_core.tables.schema.choices import find_options, find_ticks
from habos_core.tables.schema.codes import find_codes
from habos_core.tables.schema.design import find_design
from habos_core.tables.schema.evidence import FEW_ROWS, MAX_POINTS, Evidence
from habos_core.tables.schema.kinds import Guess, guess_kind
from habos_core.tables.schema.names import find_column, selection
from habos_core.tables.schema.numbered import open_ends
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.personal import PER_PERSON, PERSONAL, same_people
from habos_core.tables.schema.scales import BY_AMOUNT, find_scales, told_scale
from habos_core.tables.schema.schema import (
    DATES,
    SURVEY_WEIGHT,
    TICKS,
    TOLD,
    USABLE,
    WRITTEN_IN,
    Column,
    Kind,
)
from habos_core.tables.schema.spelling import years

KIND_OPTIONS: dict[str, Kind] = {
    "identifiers": "identifier",
    "categorical": "category",
    "ordinal": "ordinal",
    "multi": "multi",
    "measurements": "measurement",
}
MAX_STORED_WORDS = 20
MAX_CELLS_PER_LINE = 20  # a cross table lists a good part of its possible cells


class Wishes:
    """What the options say of each column, with their globs and ranges worked out."""

    def __init__(self, source: Source, options: TableOptions) -> None:
        every_name = [*source.columns, *source.items]
        self.label = find_column(options.label, source.columns, "label")
        self.weight = find_column(options.weight, source.columns, "weight")
        self._only = selection(options.columns, every_name, "columns")
        self._ignored = selection(options.ignore, every_name, "ignore")
        self._ignored |= {name: True for name in (self.label, self.weight) if name is not None}
        included = selection(options.include, every_name, "include")
        outright = [name for found in (self._only, included) for name in found if found[name]]
        if both := [name for name in outright if self._ignored.get(name)]:
            raise InputError(f"columns: {listed(both)} cannot be both clustered and kept out")
        self.chosen = {*outright, *included.keys() - self._ignored}  # these are never set aside
        self.kinds, self.orders = dict[str, Kind](), dict[str, list[str]]()
        self._read_kinds(list(source.columns), options)
        if self.label is not None:
            self.kinds.setdefault(self.label, "category")

    def _read_kinds(self, names: list[str], options: TableOptions) -> None:
        by_name: dict[str, Kind] = {}
        for option, kind in KIND_OPTIONS.items():
            wanted = []
            for text in getattr(options, option):
                name, _, order = text.partition("=")
                if kind == "ordinal" and "<" in order and text not in names:
                    points = [*map(tidy, order.split("<"))]
                    self.orders |= dict.fromkeys(selection([name], names, option), points)
                    text = name
                wanted.append(text)
            for name, is_named in selection(wanted, names, option).items():
                (by_name if is_named else self.kinds)[name] = kind
        self.kinds |= by_name

    def is_wanted(self, name: str) -> bool:
        is_left = name not in self._ignored and (not self._only or name in self._only)
        return name in self.chosen or is_left

    def is_open(self, name: str) -> bool:
        """Whether a guess may set the column aside."""
        return name not in self.kinds and name not in self.chosen and name != self.weight


def gather_evidence(
    source: Source, options: TableOptions, wishes: Wishes, weights: np.ndarray | None
) -> dict[str, Evidence]:
    """Codes for no answer are taken out first, as they would mislead every other guess."""
    cells = [cells for name, cells in source.columns.items() if name != wishes.weight]
    if weights is not None and _is_cross_table(cells, weights):
        rows = np.repeat(np.arange(len(weights)), np.clip(weights, 1, FEW_ROWS).astype(int))
        source = replace(source, columns={n: cells[rows] for n, cells in source.columns.items()})
    evidence = Evidence.of(source, options)
    numeric = [
        column
        for name, column in evidence.items()
        if wishes.kinds.get(name) in (None, "ordinal", "measurement") and name != wishes.weight
    ]
    codes = {} if options.keep_codes else find_codes(numeric)
    return evidence | {name: replace(evidence[name], codes=codes[name]) for name in codes}


def _is_cross_table(columns: list[Cells], weights: np.ndarray) -> bool:
    """There a value on one line is not rare, if that line counts many."""
    sizes, lines = [len(cells.values) for cells in columns], len(weights)
    if (weights % 1).any() or not columns or math.prod(sizes) > MAX_CELLS_PER_LINE * lines:
        return False
    patterns = pd.DataFrame(dict(enumerate(cells.codes for cells in columns)))
    return max(sizes) <= max(lines / 2, MAX_POINTS) and not patterns.duplicated().any()


def infer_columns(
    evidence: dict[str, Evidence], wishes: Wishes, bins: int | None, binned: bool, has_items: bool
) -> list[Column]:
    """`binned` is for methods that take only categories, and have no use for their order."""
    table = [*evidence.values()]
    unasked: dict[str, Guess] = {
        name: (wishes.kinds[name], TOLD) if name in wishes.kinds else guess_kind(column, table)
        for name, column in evidence.items()
    }
    guesses = unasked | {
        name: guess_kind(evidence[name], table, is_chosen=True)
        for name, (kind, reason) in unasked.items()
        if kind not in USABLE and reason != TOLD and not wishes.is_open(name)
    }
    boxes = {
        name: battery
        for name, battery in find_ticks(table).items()
        if guesses[name][0] == "category" and name not in wishes.kinds
    }
    scales = find_scales(
        [c for c in table if c.name != wishes.weight and _may_be_scale(c, guesses[c.name])]
    )
    guesses |= {name: ("category", "few rows") for name in scales if guesses[name][0] == "text"}
    answers = {name for name, scale in scales.items() if scale.reason != BY_AMOUNT}
    answers |= {*boxes, *(name for name in guesses if guesses[name][0] == "multi")}
    weights, design = find_design(table, wishes.weight)
    for name, guess in _set_aside_by_company(evidence, unasked, answers, design).items():
        if wishes.is_open(name) and guesses[name][0] in USABLE:
            guesses[name] = guess
    columns = []
    for name, (kind, reason) in guesses.items():
        cells = evidence[name]
        column = Column(
            name=name, kind=kind, role="set aside", reason=reason, question=cells.question
        )
        if kind in USABLE:
            column = column.model_copy(update=dict(cells.spelling))
            column.role = "clustered" if wishes.is_wanted(name) and not has_items else "kept out"
            if name in boxes:
                column.tick, column.levels, column.reason = cells.levels[0], TICKS, "tick boxes"
                column.battery = boxes[name]
            elif (name in scales and not binned) or kind == "ordinal":
                scale = scales.get(name) or told_scale(cells, wishes.orders.get(name))
                column.kind, (column.levels, column.off_scale, column.reason) = "ordinal", scale
            else:
                _fill_levels(column, cells, bins or (DEFAULT_BINS if binned else None))
            if name in weights and wishes.is_open(name) and column.role == "clustered":
                column.role, column.reason = "kept out", SURVEY_WEIGHT
        columns.append(column)
    return columns


def _set_aside_by_company(
    evidence: dict[str, Evidence], guesses: dict[str, Guess], answers: set[str], design: list[str]
) -> dict[str, Guess]:
    """What only the other columns show. Bringing one of those back changes nothing here."""
    table = [*evidence.values()]
    aside = {name for name, (kind, _) in guesses.items() if kind not in USABLE}
    personal = [evidence[name] for name, (_, reason) in guesses.items() if reason in PERSONAL]
    reasons = dict.fromkeys(design, "part of the survey's design")
    reasons |= find_bookkeeping(table, aside, answers)
    found: dict[str, Guess] = {name: ("bookkeeping", reason) for name, reason in reasons.items()}
    twins = [name for name in same_people(table, personal) if guesses[name][0] == "category"]
    return found | dict.fromkeys(twins, ("identifier", PER_PERSON))


def _may_be_scale(column: Evidence, guess: Guess) -> bool:
    """A question that few were asked is as sparse as a write-in."""
    kind, reason = guess
    is_open = column.cells.declared in (None, "text", "labelled", "measurement") and reason != TOLD
    if kind == "measurement":
        return is_open and column.is_whole and len(column.amounts) <= MAX_POINTS
    return is_open and (
        kind == "category" or (reason == WRITTEN_IN and column.n_distinct <= MAX_POINTS)
    )


def _fill_levels(column: Column, evidence: Evidence, bins: int | None) -> None:
    if column.kind == "category":
        column.levels = evidence.levels
    elif column.kind == "multi":
        if not (found := find_options(evidence, is_told=column.reason == TOLD)):
            raise InputError(f"multi: no option in column {column.name!r} is chosen twice")
        column.separator, column.levels, column.is_ranking = found
        column.keep_numbers, column.decimal, column.codes = True, None, ()
        column.is_percent_fraction = False
    else:
        _fill_measurement(column, evidence, bins)


def _fill_measurement(column: Column, evidence: Evidence, bins: int | None) -> None:
    """Words among the numbers, such as "refused", are missing, or a category beside the bins."""
    column.decimal = column.decimal or evidence.reading.decimal or "."
    numbers, words = evidence.numbers, []
    if column.reason == DATES:
        column.date_format = _date_format(evidence)
        numbers = column.numbers(evidence.cells)
    else:
        column.open_ends = open_ends(evidence) if len(evidence.amounts) else {}
        words = sorted(evidence.word_rows.keys() - column.open_ends, key=natural_order)
    if np.isnan(numbers).all():
        raise InputError(f"measurements: column {column.name!r} holds no number")
    if bins:
        column.edges = quantile_edges(pd.Series(evidence.cells.spread(numbers, np.nan)), bins)
        column.levels = [*dict.fromkeys(bin_names(column.edges) + words)]
    else:
        column.off_scale = words[:MAX_STORED_WORDS]


def _date_format(evidence: Evidence) -> str:
    """Day first or month first, whichever reads more of the dates."""
    texts = sorted(map(tidy, evidence.texts.to_pylist()))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        formats = [
            guess_datetime_format(texts[len(texts) // 2], dayfirst=way) for way in (False, True)
        ]
    return min(
        ["ISO8601", *filter(None, formats)],
        key=lambda form: np.isnan(years(evidence.texts, form)).sum(),
    )

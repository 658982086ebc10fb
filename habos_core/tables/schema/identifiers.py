"""Recognises the columns that name their rows, or that are too varied to be categories."""

import re

import numpy as np

from habos_core.tables.schema.codebook import MAY_BE_NAMES, Entry
from habos_core.tables.schema.dates import holds_dates, is_in_day_range
from habos_core.tables.schema.names import ID_NAME
from habos_core.tables.schema.personal import LIKE_NAMES, free_text, personal_details
from habos_core.tables.schema.values import (
    FEW_CATEGORIES,
    FEW_ROWS,
    MAX_BANDS,
    MIN_ROWS_TO_JUDGE,
    ColumnValues,
)

SERIAL_NAME = re.compile(
    r"(?i)(^|[\W_])(key|no|nr|number|index|row|row_name|serial|respondent)[\W_]*$|^unnamed: \d+$"
)
FEW_LONG_NUMBERS = "long numbers, as of accounts"
MAX_CODES = 1000  # a column named like an identifier may hold this many, if each is common


def identifying(column: ColumnValues, table: list[ColumnValues]) -> Entry | None:
    """The entry of an identifier, of dates or of personal details."""
    distinct, is_id = column.n_distinct, ID_NAME.search(column.heading)
    share, is_many = distinct / column.answers, distinct > FEW_CATEGORIES
    if (is_id or SERIAL_NAME.search(column.heading)) and share > 0.8 and column.answers > 2:
        return _identifier("its name, and nearly all distinct")
    if not column.has_categories:
        if is_id and is_many and (share > 0.05 or distinct > MAX_CODES):
            return _identifier("its name, though it repeats")
        # A few days may be the waves of a study. A single one is a stand-in for a hidden date.
        if (is_many or share > 0.5 or distinct == 1) and holds_dates(column):
            # Where each row has a different one, it is what joins the labels back onto the file.
            return Entry(
                "identifier" if is_many and share > 0.9 else "drop", "date", reason="dates"
            )
    if column.is_whole and (_is_long_number(column) or (is_many and _is_serial(column, table))):
        return _identifier("a serial number" if is_many else FEW_LONG_NUMBERS)
    if details := personal_details(column):
        return _perhaps_names(details) if details == LIKE_NAMES else _identifier(details)
    return None


def too_varied(column: ColumnValues) -> Entry | None:
    """The entry of free text, or of values that too few rows share."""
    is_words = not column.spelling.decimal
    if is_words and (reason := free_text(column)):
        return Entry("drop", "text", reason=reason)
    if column.n_distinct <= FEW_CATEGORIES or column.answers < MIN_ROWS_TO_JUDGE:
        return None
    if column.n_distinct > 0.9 * column.answers:
        return _identifier("nearly all distinct")
    is_thin = column.counts[column.counts < FEW_ROWS].sum() > 0.7 * column.answers
    if is_words and is_thin and column.n_distinct > MAX_BANDS:
        return _perhaps_names("few rows share a value")
    return None


def _identifier(reason: str) -> Entry:
    return Entry("identifier", "text", reason=reason)


def _perhaps_names(reason: str) -> Entry:
    return Entry("identifier", "nominal", reason=reason, doubt=MAY_BE_NAMES)


def _is_long_number(column: ColumnValues) -> bool:
    """Long numbers of one length that are not round: phones, accounts and Unix times."""
    values = column.amounts
    least = 1e7 if len(values) > FEW_CATEGORIES else 1e8  # a few dates may be written 20310301
    is_long = values[0] >= least and values[-1] < values[0] * (100 if values[0] >= 1e9 else 2)
    return bool(is_long and np.mean(values % 10 == 0) < 0.5)


def _is_serial(column: ColumnValues, table: list[ColumnValues]) -> bool:
    """Whole numbers that were handed out, and not measured."""
    values, counts = column.amounts, column.counts
    if counts.max() > counts.min() or len(values) < len(counts) or column.spelling.unit:
        return False
    is_stacked = len(values) > 20 and len(table) > 3 and counts[0] > 1
    if counts[0] > 1 and not (is_stacked and all(map(column.determines, table))):
        return False
    if column is not table[0] and is_in_day_range(column):
        return False
    # Measured as densely, so many would be equal by chance, as birthdays are.
    chance_ties = (5 / (values[5:] - values[:-5])).sum() / 2.5
    is_random = 1.5e9 < values[-1] < 2**31 < 4 * values[len(values) * 3 // 4]  # as 32-bit seeds are
    if chance_ties > 4 or np.ptp(values) < 2 * len(values) or is_random:
        return True
    steps = np.diff(column.row_numbers) if column is table[0] else np.zeros(1)
    return bool((steps > 0).all() or (steps < 0).all())

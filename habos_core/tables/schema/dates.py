"""Recognises a column of dates, and says how to read it."""

import re

import numpy as np

from habos_core.tables.files.text import DATE
from habos_core.tables.schema.values import FEW_CATEGORIES, ColumnValues
from habos_core.tables.schema.years import DAY_FIRST, DAY_NUMBERS, MONTH_FIRST, years

DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|dob|fecha)|dat(e|um)$")
FIRST_DAY, LAST_DAY = 10_959, 54_789  # 1930 and 2050, as a spreadsheet counts days


def holds_dates(column: ColumnValues) -> bool:
    """Spelt out, or in eight digits as 20310301."""
    if len(column.amounts) <= FEW_CATEGORIES:
        return column.share_matching(DATE) >= 0.8
    return _has_eight_digits(column)


def _has_eight_digits(column: ColumnValues) -> bool:
    values = column.amounts
    is_in_range = column.is_whole and values[0] > 1900e4 and values[-1] < 2100e4
    return bool(is_in_range and (values % 100 <= 31).all() and (values % 1e4 < 1300).all())


def is_in_day_range(column: ColumnValues) -> bool:
    return bool(column.amounts[0] >= FIRST_DAY and column.amounts[-1] <= LAST_DAY)


def may_be_day_numbers(column: ColumnValues) -> bool:
    """Such numbers are amounts by default. A date's name, or no two alike, casts doubt on that."""
    is_unique = column.is_whole and column.counts.max() == 1
    return is_in_day_range(column) and bool(is_unique or DATE_NAME.search(column.heading))


def date_format(column: ColumnValues) -> str:
    """The way that reads most of the dates. In a tie, dates with dots have the day first."""
    if len(column.amounts) and not (_has_eight_digits(column) or column.share_matching(DATE)):
        return DAY_NUMBERS
    ways = [MONTH_FIRST, DAY_FIRST]
    ways = ways[::-1] if column.share_matching(r" *\d+\..*") > 0.5 else ways
    return min(ways, key=lambda way: np.isnan(years(column.texts, way)).sum())

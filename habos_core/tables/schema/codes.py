"""Numbers that stand for no answer, as 999 for an age: they look like codes, and stand apart.

A number from 0 to 9 is never taken for one, as 8 hours look just like the 8 of "don't know".
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

import numpy as np

from habos_core.methods.encoding.items import category_text
from habos_core.tables.schema.values import MAX_LEVELS, ColumnValues

CODE = re.compile(r"-[1-9]|-?(6{2,15}|7{2,15}|8{2,15}|9{1,14}[5-9]|9{3,9}\.9{1,6})|-99\.9{1,6}")
LONE_DIGITS = (7, 8, 9)
MIN_SHARING = 3  # columns with the same doubtful code bear each other out
NEAREST = 6  # the values whose spacing a gap is held against


def find_codes(columns: list[ColumnValues]) -> dict[str, tuple[str, ...]]:
    found = {column.name: worded for column in columns if (worded := _among_words(column))}
    sure, doubtful = dict[str, set[float]](), dict[str, set[float]]()
    for column in columns:
        if len(values := _without_lone_digits(column.amounts)) > 1:
            sure[column.name] = standing_apart(values, partial(_rows, column))
            few = values.tolist() if len(values) <= MAX_LEVELS else []
            doubtful[column.name] = _beside_a_run([x for x in few if x not in sure[column.name]])
    sharing = Counter(code for codes in doubtful.values() for code in codes)
    borne_out = {code for code in sharing if sharing[code] >= MIN_SHARING}.union(*sure.values())
    for name in sure:
        if codes := sure[name] | (doubtful[name] & borne_out):
            found[name] = tuple(map(category_text, sorted(codes)))
    return found


def has_lone_digits(column: ColumnValues, levels: Iterable[str]) -> bool:
    """Whether the highest values are 7, 8 or 9, beyond a gap. They may lead a label."""
    values = column.amounts
    if not len(values):
        leading = (re.match(r"\(?(\d{1,3})\b", level) for level in levels)
        values = np.array(sorted({float(found[1]) for found in leading if found}))
    return column.cells.declared != "nominal" and len(_without_lone_digits(values)) < len(values)


def _without_lone_digits(values: np.ndarray) -> np.ndarray:
    few = values.tolist() if len(values) <= MAX_LEVELS else []
    lone = [b for a, b in pairwise(few) if b in LONE_DIGITS and a >= 0 and b - a > 1]
    if not lone or any(value % 1 or (value > 9 and not _is_code(value)) for value in few):
        return values
    return values[(values < lone[0]) | (values > 9)]


def _among_words(column: ColumnValues) -> tuple[str, ...]:
    """As the -99 that tools write beside worded answers."""
    if not column.is_few or column.has_categories or column.spelling.decimal:
        return ()
    numbered = [level for level in column.levels if re.search(r"\d", level)]
    return (*numbered,) if all(map(CODE.fullmatch, numbered)) else ()


def standing_apart(values: np.ndarray, rows_of: Callable[[float], int]) -> set[float]:
    """The codes at either end of the rising `values`, beyond a gap that those nowhere show."""
    start, stop = 0, len(values)
    while start < stop and _is_code(values[start]):
        start += 1
    while start < stop and _is_code(values[stop - 1]):
        stop -= 1
    if (start, stop) == (0, len(values)) or stop - start < 2:
        return set()
    if values[0] == -values[-1] >= -5 or np.mean(np.round(values[start:stop] % 10) == 9) > 0.5:
        return set()  # a scale from -2 to 2, or prices
    while stop < len(values) and not _is_apart(values[stop:], values[start:stop], rows_of):
        stop += 1
    while start and not _is_apart(values[:start][::-1], values[start:stop][::-1], rows_of):
        start -= 1
    return {*values[:start].tolist(), *values[stop:].tolist()}


def _is_apart(codes: np.ndarray, rest: np.ndarray, rows_of: Callable[[float], int]) -> bool:
    """`codes` run outwards from the end of `rest`."""
    code, rows = codes[0], sum(map(rows_of, codes))
    gap, span = abs(code - rest[-1]), abs(rest[-1] - rest[0])
    spacing = (steps := np.abs(np.diff(rest[-NEAREST:]))).max()
    if code < 0 <= rest[-1]:  # where nothing else is negative
        return bool(gap >= 3 * spacing or ((steps != gap).any() and rows > 2))
    if abs(code) < 10 and rows < 2:
        return False
    is_heaped = rows > 2 and gap >= 4 * spacing and (gap > span / 10 or rows >= 10)
    return bool(is_heaped or (gap >= 3 * spacing and gap > span / 2))


def _beside_a_run(values: list[float]) -> set[float]:
    """As the -1 beside 0 to 4, and the -9 beside a lone 1."""
    run = [value for value in values if not _is_code(value)]
    if not run or values[0] == -values[-1] or (values[0] == -1 and run[-1] < 2):
        return set()
    is_run = run[0] in (0, 1) and run[-1] - run[0] == len(run) - 1
    return {*values} - {*run} if is_run and not {-2, -1, 0} <= {*values} else set()


def _is_code(value: float) -> bool:
    return bool(CODE.fullmatch(category_text(float(value))))


def _rows(column: ColumnValues, value: float) -> int:
    return int(column.cells.counts[column.numbers == value].sum())

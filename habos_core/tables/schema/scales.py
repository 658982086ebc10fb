"""Recognises rating scales, and puts the points that occur in order."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from habos_core.notices import listed
from habos_core.tables.files.text import DATE, natural_order
from habos_core.tables.schema.codebook import Entry
from habos_core.tables.schema.names import CODE_NAME, ID_NAME
from habos_core.tables.schema.numbered import order_from_numbers
from habos_core.tables.schema.values import MAX_POINTS, ColumnValues
from habos_core.tables.schema.wordings import NEGATIVE, is_off_scale, rank_in, ranks_of

MIN_POINTS = 3
MAX_STRAYS = 0.02  # the share of a scale's cells that may be slips of the hand
BY_SIZE = "order of its numbers"
WHOLE = re.compile(r"0|-?[1-9]\d{0,8}")


def find_scale(column: ColumnValues) -> Entry | None:
    """The first source of an order that applies. The scale may have as few as two points."""
    if not column.has_labels or column.share_matching(DATE) or is_spelt_as_codes(column):
        return None
    points, numbers = _points(column), _by_size(column)
    strays = sum(column.level_rows[level] for level in {*points} - {*numbers})
    if strays and (found := order_from_numbers({x: column.level_rows[x] for x in points})):
        return _scale(column, found, "order of the numbers in its labels")
    if numbers and strays <= MAX_STRAYS * column.answers:
        return _scale(column, numbers, BY_SIZE)
    if family := _family(points):
        return _scale(column, _in_order(points, family), "order of its wording")
    if between := _between_ends(points):
        return _scale(column, between, "numbers between two wordings")
    return None


def with_two_points(columns: list[ColumnValues], others: Iterable[Entry]) -> dict[str, Entry]:
    """The columns in which only two points of another column's worded scale occur."""
    scales = {frozenset(each.levels) for each in others if each.levels and each.reason != BY_SIZE}
    return {
        column.name: scale
        for column in columns
        if scales and column.cells.declared != "nominal" and (scale := find_scale(column))
        if scale.reason != BY_SIZE and {*map(str.casefold, scale.levels or ())} != {"no", "yes"}
        if any(points.issuperset(scale.levels or ()) for points in scales)
    }


def may_be_scales(columns: list[ColumnValues]) -> set[str]:
    """Nominal columns that share their labels with another, or whose labels hint at an order."""
    points = {
        column.name: frozenset(_points(column))
        for column in columns
        if column.has_labels and column.cells.declared != "nominal" and not column.spelling.decimal
    }
    points = {name: own for name, own in points.items() if MIN_POINTS <= len(own) <= MAX_POINTS}
    uses = Counter(points.values())
    # A rare answer may be absent from some columns. Single letters are codes, as of DNA.
    shared = [own for own in uses if uses[own] > 1 and max(map(len, map(str.encode, own))) > 2]
    return {
        name
        for name, own in points.items()
        if any(own <= full or full <= own for full in shared)
        or _family([*own], is_told=True)
        or sum(bool(WHOLE.fullmatch(point)) for point in own) >= MIN_POINTS
    }


def told_scale(column: ColumnValues, entry: Entry) -> Entry:
    """For a column that the user or the file calls ordinal, without giving its levels."""
    points = _points(column)
    if column.cells.declared == "ordinal":
        return _scale(column, points)
    if found := find_scale(column):
        return found
    if family := _family(points, is_told=True):
        return _scale(column, _in_order(points, family, is_told=True))
    if column.spelling.decimal:
        return _scale(column, _by_size(column))
    if all(re.search(r"\d", point) for point in points):
        return _scale(column, sorted(points, key=natural_order))
    if column.has_categories:
        return _scale(column, points)
    raise entry.error(
        f"the order of {listed(points)} in {column.name!r} is unknown. Give it under levels in a "
        f"codebook, or as in --ordinal '{column.name}=lowest<next<highest'"
    )


def is_spelt_as_codes(column: ColumnValues) -> bool:
    """As `007` is, and digits that are typed as text. One amount with a leading zero is a slip."""
    if column.is_whole and (ID_NAME.search(column.heading) or CODE_NAME.search(column.heading)):
        return True
    if column.cells.declared == "text" and column.spelling.decimal:
        spellings = np.count_nonzero(column.is_answer & ~np.isnan(column.numbers))
        is_respelt = len(column.amounts) < spellings and not column.spelling.unit  # 1.1 and 1.10
        if is_respelt or column.share_matching(r"\d+") == 1:
            return True
    if not (padded := column.share_matching(r" *0\d[\d.,]* *")):
        return False
    return padded > 0.1 or len({len(text.strip()) for text in column.texts.to_pylist()}) == 1


def _points(column: ColumnValues) -> list[str]:
    return [level for level in column.levels if not is_off_scale(level)]


def _scale(column: ColumnValues, points: list[str], reason: str | None = None) -> Entry:
    on_scale = {*points}
    off_scale = [level for level in column.levels if level not in on_scale]
    return Entry(None, "ordinal", (*points,), (*column.codes, *off_scale), reason=reason)


def _by_size(column: ColumnValues) -> list[str]:
    if not any(map(str.isdigit, "".join(column.levels))):
        return []
    pairs = zip(column.numbers.tolist(), column.level_of_value, strict=True)
    sizes = {level: number for number, level in pairs if level and number == number}
    return sorted(sizes, key=lambda level: (sizes[level], level))


def _family(points: list[str], is_told: bool = False) -> str | None:
    for family in sorted({family for point in points for family in ranks_of(point, is_told)}):
        ranks = {rank_in(family, point, is_told) for point in points} - {None}
        if family and len(ranks) == len(points) > 1:
            return family
    return None


def _in_order(points: list[str], family: str, is_told: bool = False) -> list[str]:
    return sorted(points, key=lambda point: rank_in(family, point, is_told) or 0)


def _between_ends(points: list[str]) -> list[str] | None:
    """Scales with words at their ends only: `Poor, 2, 3, Good`."""
    bare = sorted(filter(WHOLE.fullmatch, points), key=int)
    worded = [point for point in points if point not in bare]
    if len(bare) < 2 or len(worded) != 2 or int(bare[-1]) >= MAX_POINTS:
        return None
    if family := _family(worded):
        low, high = _in_order(worded, family)
    elif int(bare[0]) == 2 and sum(bool(NEGATIVE.search(end)) for end in worded) == 1:
        high, low = sorted(worded, key=lambda end: bool(NEGATIVE.search(end)))
    else:
        return None
    return [low, *bare, high]

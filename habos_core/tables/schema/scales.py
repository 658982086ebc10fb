"""Recognises rating scales, and puts their points in order."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from habos_core.errors import InputError
from habos_core.notices import listed
from habos_core.tables.files.text import DATE, natural_order
from habos_core.tables.schema.answer_order import order_from_answers
from habos_core.tables.schema.evidence import MAX_BANDS, MAX_LEVELS, MAX_POINTS, Evidence
from habos_core.tables.schema.kinds import is_spelt_as_codes
from habos_core.tables.schema.names import stem_of
from habos_core.tables.schema.numbered import are_amounts, order_from_numbers
from habos_core.tables.schema.schema import TOLD
from habos_core.tables.schema.wordings import NEGATIVE, is_off_scale, rank_in, ranks_of

MIN_POINTS = 3
MIN_SHARING = 3  # one column of 1 to 5 may as well be regions
MAX_STRAYS = 0.02  # the share of a scale's cells that may be slips of the hand
BY_AMOUNT = "order of its amounts"
WHOLE = re.compile(r"0|-?[1-9]\d{0,8}")


class Scale(NamedTuple):
    points: list[str]
    off_scale: list[str]
    reason: str


def find_scales(columns: list[Evidence]) -> dict[str, Scale]:
    """Each source of an order is asked about the columns that those before it left."""
    scales: dict[str, Scale] = {}
    columns = [column for column in columns if column.is_few and column.n_distinct <= MAX_BANDS]
    for find in (_shared_runs, _amounts, _numbered, _worded, _answered):
        scales |= find([column for column in columns if column.name not in scales])
    return scales


def told_scale(column: Evidence, order: list[str] | None) -> Scale:
    """For a column that the user or the file calls ordinal."""
    points, key = _points(column), column.spelling.key
    if order is not None:
        usual = {key(level): level for level in column.levels}
        points = [*dict.fromkeys(usual.get(key(text), text) for text in order)]
        if left := [level for level in _points(column) if level not in points]:
            raise InputError(f"ordinal: the order given for {column.name!r} lacks {listed(left)}")
    elif column.cells.declared != "ordinal":
        if found := order_from_numbers({point: column.level_rows[point] for point in points}):
            points = found
        elif family := _family(points, is_told=True):
            points = _in_order(points, family, is_told=True)
        elif found := _between_ends(points):
            points = found
        elif column.spelling.decimal:
            points = _by_size(column)
        elif all(re.search(r"\d", point) for point in points):
            points = sorted(points, key=natural_order)
        elif not column.has_categories:
            raise InputError(
                f"ordinal: the order of {listed(points)} in {column.name!r} is unknown. "
                f"Give it as in --ordinal '{column.name}=lowest<next<highest'"
            )
    return _scale(column, points, "declared" if column.cells.declared == "ordinal" else TOLD)


def _points(column: Evidence) -> list[str]:
    return [level for level in column.levels if not is_off_scale(level)]


def _scale(column: Evidence, points: list[str], reason: str) -> Scale:
    key = column.spelling.key
    keys = {*map(key, points)}
    return Scale(points, [text for text in column.levels if key(text) not in keys], reason)


def _by_size(column: Evidence) -> list[str]:
    pairs = zip(column.numbers.tolist(), column.level_of_value, strict=True)
    sizes = {level: number for number, level in pairs if level and number == number}
    return sorted(sizes, key=sizes.__getitem__)


def _holds_little_else(column: Evidence, numbers: list[str]) -> bool:
    strays = {*_points(column)} - {*numbers}
    return sum(column.level_rows[level] for level in strays) <= MAX_STRAYS * column.answers


def _shared_runs(columns: list[Evidence]) -> dict[str, Scale]:
    """Whole numbers up to the same top in several columns, and in the others of their question."""
    values = {}
    for column in columns:
        numbers = [*filter(WHOLE.fullmatch, column.levels)]
        is_open = column.cells.declared in (None, "measurement") and len(numbers) >= MIN_POINTS
        if is_open and column.n_distinct <= MAX_LEVELS and _holds_little_else(column, numbers):
            values[column.name] = {*map(int, numbers)}
    by_top: defaultdict[int, list[str]] = defaultdict(list)
    for name, held in values.items():
        if max(held) < MAX_POINTS and min(held) >= -max(held):
            by_top[max(held)].append(name)
    runs: dict[str, range] = {}
    for top, names in sorted(by_top.items()):
        bottom = min(min(values[name]) for name in names)
        if len(names) >= MIN_SHARING and top - bottom < MAX_POINTS:
            runs |= dict.fromkeys(names, range(min(bottom, 1), top + 1))
    run_of_stem = {stem_of(name): run for name, run in runs.items()}
    for name, held in values.items():
        if name not in runs and held <= set(run := run_of_stem.get(stem_of(name), range(0))):
            runs[name] = run
    return {
        column.name: _scale(column, [*map(str, run)], f"{run[0]} to {run[-1]}, as in other columns")
        for column in columns
        if (run := runs.get(column.name, range(0)))
    }


def _amounts(columns: list[Evidence]) -> dict[str, Scale]:
    return {
        column.name: _scale(column, _by_size(column), BY_AMOUNT)
        for column in columns
        if are_amounts(column)
        and not is_spelt_as_codes(column)
        and _holds_little_else(column, _by_size(column))
    }


def _sharing_labels(columns: list[Evidence]) -> list[tuple[list[Evidence], Counter[str]]]:
    """Columns in groups, with the rows of each label. A rare label may be absent from some."""
    groups: dict[frozenset[str], tuple[list[Evidence], Counter[str]]] = {}
    for column in sorted(columns, key=lambda column: (-len(_points(column)), _points(column))):
        labels = frozenset(_points(column))
        wider = (full for full in groups if labels <= full and len(labels) >= MIN_POINTS)
        members, rows = groups.setdefault(next(wider, labels), ([], Counter()))
        members.append(column)
        rows.update({label: column.level_rows[label] for label in sorted(labels)})
    return [group for labels, group in groups.items() if len(labels) >= MIN_POINTS]


def _numbered(columns: list[Evidence]) -> dict[str, Scale]:
    worded = [column for column in columns if not column.spelling.decimal or column.word_rows]
    columns = [column for column in worded if column.answers and not column.share_matching(DATE)]
    return {
        column.name: _scale(column, points, "order of the numbers in its labels")
        for members, rows in _sharing_labels(columns)
        if len(points := order_from_numbers(rows) or []) >= MIN_POINTS
        for column in members
    }


def _answered(columns: list[Evidence]) -> dict[str, Scale]:
    scales: dict[str, Scale] = {}
    for members, rows in _sharing_labels([c for c in columns if not c.spelling.decimal]):
        if len(members) < 2 or len(labels := sorted(rows)) > MAX_POINTS:
            continue
        members.sort(key=lambda column: column.name)
        if order := order_from_answers([c.row_levels(labels) for c in members], len(labels)):
            points = [labels[place] for place in order]
            # The answers do not tell which end is the low one.
            points = min(points, points[::-1], key=lambda way: (not NEGATIVE.search(way[0]), way))
            scales |= {c.name: _scale(c, points, "order from the answers") for c in members}
    return scales


def _worded(columns: list[Evidence]) -> dict[str, Scale]:
    """Columns of one family share their points, since a rare answer may be absent from some."""
    scales, families = {}, defaultdict(list)
    for column in columns:
        if family := _family(_points(column)):
            families[family].append(column)
        elif points := _between_ends(_points(column)):
            scales[column.name] = _scale(column, points, "numbers between two wordings")
    for family, members in families.items():
        fullest = max(map(_points, members), key=lambda points: (len(points), points))
        for column in members:
            taken = {rank_in(family, point) for point in _points(column)}
            lacking = [point for point in fullest if rank_in(family, point) not in taken]
            is_binary = len(taken) == 2 and sum(filter(None, taken)) == 0  # as yes and no are
            is_part = len(taken) + len(lacking) == len(fullest) and not is_binary
            points = _in_order(_points(column) + (lacking if is_part else []), family)
            if len(points) >= MIN_POINTS:
                scales[column.name] = _scale(column, points, "order of its wording")
    return scales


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

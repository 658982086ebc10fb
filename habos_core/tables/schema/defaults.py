"""Each column's default entry: what its file declares, and else a guess that does little harm."""

from collections import Counter
from dataclasses import replace

import numpy as np

from habos_core.tables.schema.choices import find_options, find_ticks
from habos_core.tables.schema.codebook import (
    EMPTY,
    MAY_BE_CODES,
    MAY_BE_DAYS,
    MAY_BE_DESIGN,
    MAY_BE_MISSING,
    MAY_BE_SCALE,
    MAY_BE_TICK,
    MAY_MIX_UNITS,
    SET_ASIDE,
    SURVEY_WEIGHT,
    WRITTEN_IN,
    Doubt,
    Entry,
)
from habos_core.tables.schema.codes import has_lone_digits
from habos_core.tables.schema.dates import may_be_day_numbers
from habos_core.tables.schema.design import find_design, may_be_design
from habos_core.tables.schema.identifiers import FEW_LONG_NUMBERS, identifying, too_varied
from habos_core.tables.schema.names import stem_of
from habos_core.tables.schema.paradata import find_paradata, runs
from habos_core.tables.schema.personal import PER_PERSON, PERSONAL, same_people
from habos_core.tables.schema.scales import (
    BY_SIZE,
    MIN_POINTS,
    find_scale,
    is_spelt_as_codes,
    may_be_scales,
    told_scale,
    with_two_points,
)
from habos_core.tables.schema.spelling import UNIT
from habos_core.tables.schema.values import MAX_LEVELS, MAX_POINTS, ColumnValues

MIN_RATINGS = 3  # so many columns of numbers up to the same top are ratings, and not codes
DECLARED = "declared"


def default_entries(table: list[ColumnValues], weight: str | None) -> dict[str, Entry]:
    """Each column is judged alone, and then by what only the others show."""
    entries = {column.name: _alone(column, table) for column in table}
    nominal = [column for column in table if entries[column.name].kind == "nominal"]
    for name, scale in with_two_points(nominal, entries.values()).items():
        entries[name] = scale.over(entries[name])
    for name in find_ticks(table).keys() & {column.name for column in nominal}:
        entries[name] = replace(entries[name], kind="tick", levels=None, reason="tick boxes")
    ratings, unordered = _ratings(table, entries), may_be_scales(nominal)
    grids = [run for run in runs(table, lambda c: c.name in ratings) if len(run) >= MIN_RATINGS]
    in_grid = {column.name for run in grids for column in run}
    for column in table:
        if (entry := entries[column.name]).role == "cluster":
            doubt = _doubt(column, entry, column.name in in_grid, column.name in unordered)
            entries[column.name] = replace(entry, doubt=doubt)
    return entries | _set_aside_by_company(table, entries, {*ratings, *unordered}, weight)


def typed_entries(table: list[ColumnValues]) -> dict[str, Entry]:
    """For a DataFrame whose types say all there is to know, as a catalogue's do."""
    return {
        column.name: Entry("cluster", "measurement", reason=DECLARED)
        if column.cells.is_numeric
        else default_kind(column)
        for column in table
    }


def _alone(column: ColumnValues, table: list[ColumnValues]) -> Entry:
    if column.cells.declared == "identifier":
        return Entry("identifier", "text", reason="the stored index")
    if not column.answers:
        return Entry("drop", "text", reason=EMPTY)
    if aside := identifying(column, table):
        return aside
    entry = default_kind(column)
    is_words = entry.kind in ("nominal", "ordinal") and entry.reason != BY_SIZE
    if is_words and column.cells.declared != "ordinal" and (aside := too_varied(column)):
        # A rating that few were asked for is as sparse as a write-in.
        is_rating = entry.levels and column.n_distinct <= MAX_POINTS
        aside = replace(aside, doubt=MAY_MIX_UNITS) if _mixes_units(column) else aside
        return entry if is_rating and aside.reason == WRITTEN_IN else aside
    return entry


def default_kind(column: ColumnValues) -> Entry:
    """The entry of a column that is to be clustered, from its own values."""
    entry = Entry("cluster", "nominal", missing=column.codes, reason="no order is known")
    declared = column.cells.declared
    if declared == "ordinal":
        return replace(told_scale(column, entry).over(entry), reason=DECLARED)
    if declared in ("nominal", "tick"):
        return replace(entry, reason=DECLARED)
    if not (column.has_categories or column.cells.is_numeric) and find_options(column):
        return replace(entry, kind="multi", missing=(), reason="lists options")
    if len(column.amounts) >= MIN_POINTS:
        if is_spelt_as_codes(column):
            return replace(entry, reason="named or spelt as codes")
        # SPSS and ARFF call every number a measurement, the points of a rating too.
        is_measured = declared == "measurement" and column.amounts[-1] >= MAX_POINTS
        if is_measured or (column.cells.is_numeric and not column.is_whole):
            return replace(entry, kind="measurement", reason=DECLARED)
        if len(column.amounts) > MAX_POINTS:
            return replace(entry, kind="measurement", reason="many numbers")
    scale = find_scale(column) if column.n_distinct >= MIN_POINTS else None
    return scale.over(entry) if scale and len(scale.levels or ()) >= MIN_POINTS else entry


def _ratings(table: list[ColumnValues], entries: dict[str, Entry]) -> set[str]:
    """Small whole numbers up to the same top in several columns, and the rest of their question."""
    tops = {
        column.name: int(column.amounts[-1])
        for column in table
        if entries[column.name].reason == BY_SIZE
        and column.is_whole
        and column.amounts[-1] < MAX_POINTS
    }
    sharing = Counter(tops.values())
    stems = {stem_of(name) for name, top in tops.items() if sharing[top] >= MIN_RATINGS}
    return {name for name in tops if stem_of(name) in stems}


def _doubt(column: ColumnValues, entry: Entry, is_rating: bool, is_unordered: bool) -> Doubt | None:
    if may_be_design(column):
        return MAY_BE_DESIGN
    is_listed = entry.kind in ("nominal", "ordinal") and column.has_labels
    if is_listed and has_lone_digits(column, entry.levels or column.levels):
        return MAY_BE_MISSING
    if entry.kind == "nominal":
        has_blanks = column.answers < 0.9 * len(column.cells.codes)
        if column.n_distinct == 1 and has_blanks and not column.has_categories:
            return MAY_BE_TICK
        return MAY_MIX_UNITS if _mixes_units(column) else MAY_BE_SCALE if is_unordered else None
    if entry.kind == "measurement" and may_be_day_numbers(column):
        return MAY_BE_DAYS
    # Codes count up from 1, and counts most often from 0.
    numbers = column.amounts if column.is_whole and not column.spelling.unit else np.zeros(1)
    counts_up = numbers[0] == 1 and numbers[-1] <= MAX_LEVELS and entry.reason != DECLARED
    return MAY_BE_CODES if counts_up and not is_rating and entry.kind != "tick" else None


def _mixes_units(column: ColumnValues) -> bool:
    is_many = column.n_distinct > MAX_POINTS and not column.has_categories
    return (
        is_many and column.share_matching(rf"[\d.,]+ ?{UNIT}") > 0.9 and 1 < len(column.units) < 5
    )


def _set_aside_by_company(
    table: list[ColumnValues], entries: dict[str, Entry], scales: set[str], weight: str | None
) -> dict[str, Entry]:
    aside = {name for name, entry in entries.items() if entry.role in SET_ASIDE}
    answers = scales | {
        name
        for name, entry in entries.items()
        if entry.kind in ("ordinal", "tick", "multi") and entry.reason not in (BY_SIZE, DECLARED)
    }
    kinds = {name: "nominal" if name in aside else entry.kind for name, entry in entries.items()}
    weights, design = find_design(table, weight)
    reasons = dict.fromkeys(design, "part of the survey's design")
    reasons |= find_paradata(table, aside, answers)
    found = {
        name: replace(entries[name], role="describe", reason=SURVEY_WEIGHT, doubt=None)
        for name in weights
    }
    found |= {name: Entry("drop", kinds[name], reason=why) for name, why in reasons.items()}
    personal = [column for column in table if entries[column.name].reason in PERSONAL]
    listing = [column for column in table if entries[column.name].kind in ("nominal", "ordinal")]
    for name, known in same_people(listing, personal).items():
        found[name] = replace(entries[known], reason=PER_PERSON)
    # A few long numbers may be those of a survey's collectors, which name no row.
    aside -= {name for name in aside if entries[name].reason == FEW_LONG_NUMBERS}
    return {name: entry for name, entry in found.items() if name not in aside}

"""Applies the codebook to the columns. The result is stored in a model, and reads new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from habos_core.notices import listed
from habos_core.tables.files.text import fold, natural_order
from habos_core.tables.schema.bins import DEFAULT_BINS, bin_names, quantile_edges
from habos_core.tables.schema.choices import find_options, find_ticks
from habos_core.tables.schema.codebook import DROPPED, EMPTY, SET_ASIDE, TOLD, Entry
from habos_core.tables.schema.dates import date_format, holds_dates
from habos_core.tables.schema.numbered import open_ends
from habos_core.tables.schema.scales import told_scale
from habos_core.tables.schema.schema import TICKS, Column, StoredKind
from habos_core.tables.schema.values import ColumnValues
from habos_core.tables.schema.wordings import TICKED, UNTICKED

MAX_STORED_WORDS = 20


def apply_codebook(
    entries: dict[str, Entry], values: dict[str, ColumnValues], bins: int | None, binned: bool
) -> list[Column]:
    """`binned` is for methods that take only categories, and have no use for a guessed order."""
    columns = [_applied(entry, values[name], bins, binned) for name, entry in entries.items()]
    boxes = [column for column in columns if column.tick is not None]
    questions = find_ticks([*values.values()]) if boxes else {}
    for box in boxes:
        box.battery = questions.get(box.name, boxes[0].name)
    return columns


def _applied(entry: Entry, values: ColumnValues, bins: int | None, binned: bool) -> Column:
    column = Column(
        name=values.name,
        kind=_kind_if_set_aside(entry, values),
        role="set aside",
        reason=entry.reason or "",
        question=values.question,
    )
    if entry.role in SET_ASIDE or (not values.answers and entry.role in ("cluster", "describe")):
        column.names_rows = entry.role == "identifier" and column.kind != "identifier"
        return column
    column = column.model_copy(update=dict(values.spelling))
    column.role = "clustered" if entry.role == "cluster" else "kept out"
    column.kind, column.levels = "category", []
    is_declared_scale = entry.reason == TOLD or values.cells.declared == "ordinal"
    if entry.kind == "tick":
        column.tick, column.levels = _tick_mark(entry, values), TICKS
    elif entry.kind == "multi":
        _fill_options(column, entry, values)
    elif entry.kind in ("measurement", "date"):
        _fill_measurement(column, entry, values, bins or (DEFAULT_BINS if binned else None))
    elif entry.kind == "ordinal" and (is_declared_scale or not binned):
        _fill_scale(column, entry, values)
    else:
        column.levels = values.levels
    return column


def _kind_if_set_aside(entry: Entry, values: ColumnValues) -> StoredKind:
    if entry.role == "identifier":
        return "date" if entry.kind == "date" else "identifier"
    if entry.reason == EMPTY or not values.answers:
        return "empty"
    if entry.reason == DROPPED:
        return "dropped"
    return entry.kind if entry.kind == "date" or entry.kind == "text" else "bookkeeping"


def _tick_mark(entry: Entry, values: ColumnValues) -> str:
    marks = [level for level in values.levels if fold(level) not in UNTICKED]
    own = [mark for mark in marks if fold(mark) not in TICKED]
    if len(own) > 1 or (own and len(marks) > 1):
        raise entry.error(f"a tick box has one mark, but {values.name!r} holds {listed(marks)}")
    return marks[0] if marks else values.levels[0] if entry.reason != TOLD else "1"


def _fill_scale(column: Column, entry: Entry, values: ColumnValues) -> None:
    if entry.levels is None:
        scale = told_scale(values, entry)
        entry = replace(entry, levels=scale.levels, missing=scale.missing)
    key = values.spelling.key
    missing = {key(values.spelling.plain(text)) for text in entry.missing or ()}
    usual = {key(level): level for level in values.levels}
    points = {key(values.spelling.plain(text)): text for text in entry.levels or ()}
    column.kind = "ordinal"
    column.levels = [usual.get(each, text) for each, text in points.items() if each not in missing]
    column.off_scale = [level for each, level in usual.items() if each not in points]
    unplaced = [level for level in column.off_scale if key(level) not in missing]
    if unplaced or (entry.keeps_marks and column.off_scale):
        raise entry.error(
            f"the order given for {values.name!r} lacks {listed(unplaced or column.off_scale)}. "
            "Each value must be among the levels, or missing"
        )


def _fill_options(column: Column, entry: Entry, values: ColumnValues) -> None:
    if not (found := find_options(values) or find_options(values, is_told=True)):
        raise entry.error(f"no option in column {column.name!r} is chosen twice")
    column.kind, (column.separator, column.levels, column.is_ranking) = "multi", found
    column.keep_numbers, column.decimal, column.unit = True, None, None
    column.is_percent_fraction = column.has_accounting_signs = False


def _fill_measurement(column: Column, entry: Entry, values: ColumnValues, bins: int | None) -> None:
    """Words among the numbers, such as "refused", are missing, or a category beside the bins."""
    words: list[str] = []
    if entry.kind == "date" or holds_dates(values):
        column.date_format = date_format(values)
        column.reason, column.decimal = f"dates in years, read as {column.date_format}", "."
        numbers = column.numbers(values.cells)
    else:
        if not values.spelling.decimal:
            values = replace(values, is_measured=True)
            if len(values.units) > 1:
                raise entry.error(f"column {column.name!r} mixes the units {listed(values.units)}")
            column.decimal, column.unit = values.spelling.decimal or ".", values.spelling.unit
            column.has_accounting_signs = values.spelling.has_accounting_signs
        numbers = values.numbers
        column.open_ends = open_ends(values) if len(values.amounts) else {}
        words = sorted(values.word_rows.keys() - column.open_ends, key=natural_order)
    if np.isnan(numbers).all():
        wanted = "date" if column.date_format else "number"
        raise entry.error(f"column {column.name!r} holds no {wanted}")
    column.kind = "measurement"
    if bins:
        column.edges = quantile_edges(pd.Series(values.cells.spread(numbers, np.nan)), bins)
        column.levels = [*dict.fromkeys(bin_names(column.edges) + words)]
    else:
        column.off_scale = words[:MAX_STORED_WORDS]

"""Turns cells into typed columns, as a schema says. Nothing is guessed here."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from habos_core.tables.files.cells import Cells, as_texts, code_type
from habos_core.tables.files.source import Source
from habos_core.tables.files.text import fold
from habos_core.tables.schema.bins import bin_names
from habos_core.tables.schema.choices import BRACKETS, options_in
from habos_core.tables.schema.schema import TICKS, Column, features_of
from habos_core.tables.schema.wordings import TICKED, UNTICKED

MISSING, UNKNOWN = -1, -2


class Typed(NamedTuple):
    table: pd.DataFrame  # unordered and ordered Categoricals, and floats
    answers: np.ndarray  # how many of a row's cells are usable
    unknown: dict[str, int]  # cells that the schema has no place for; they count as missing


def typed(columns: list[Column], cells: Sequence[Cells | None], rows: int) -> Typed:
    """A column whose cells are None is missing throughout."""
    arrays, unknown = dict[str, list[Any]](), {}
    answers: np.ndarray = np.zeros(rows, code_type(len(columns)))
    answered = []
    for column, given in zip(columns, cells, strict=True):
        read = given or Cells(np.full(rows, MISSING, np.int8), as_texts([]))
        if column.kind == "multi":
            features, places = _options(column, read)
        elif column.tick is not None and given:
            features, places = _ticks(column, read)
        elif column.kind == "measurement":
            features, places = _measurement(column, read)
        else:
            places = _places(column, column.shown(read))
            features = [_categorical(column.levels, read, places, column.kind == "ordinal")]
        arrays[column.name] = features
        answered += [(column, read, places >= 0)] if given else []
        answers += read.codes >= 0 if (places >= 0).all() else read.spread(places >= 0, False)
        if (places == UNKNOWN).any() and (count := int(read.counts[places == UNKNOWN].sum())):
            unknown[column.name] = count
    for name, has_left in _left_before_boxes(answered, rows).items():
        arrays[name][0][has_left] = np.nan
    named = dict(zip(features_of(columns), chain(*arrays.values()), strict=True))
    return Typed(pd.DataFrame(named, pd.RangeIndex(rows), copy=False), answers, unknown)


def typed_table(columns: list[Column], source: Source) -> pd.DataFrame:
    return typed(columns, [source.columns[c.name] for c in columns], len(source.rows)).table


def _left_before_boxes(
    answered: list[tuple[Column, Cells, np.ndarray]], rows: int
) -> dict[str, np.ndarray]:
    """For each tick box, the rows with no answer from its question on.

    They may have found nothing to tick, unless they skipped a question of another kind as well:
    a later one or, if there is none, the one before.
    """
    if not any(column.battery for column, _, _ in answered):
        return {}
    last_answer, gave_previous = np.full(rows, -1, np.int16), np.ones(rows, bool)
    starts, last_question = dict[str, tuple[int, np.ndarray]](), -1
    for place, (column, cells, is_answer) in enumerate(answered):
        is_given = cells.spread(is_answer, False)
        last_answer[is_given] = place
        if column.battery:
            starts.setdefault(column.battery, (place, gave_previous))
        else:
            gave_previous, last_question = is_given, place
    has_left = {
        battery: (last_answer < start) & (~gave_previous | (last_question > start))
        for battery, (start, gave_previous) in starts.items()
    }
    return {column.name: has_left[column.battery] for column, _, _ in answered if column.battery}


def _places(column: Column, shown: list[str | None]) -> np.ndarray:
    known = dict.fromkeys(map(column.key, column.off_scale), MISSING)
    known |= {column.key(level): place for place, level in enumerate(column.levels)}
    places = [MISSING if text is None else known.get(column.key(text), UNKNOWN) for text in shown]
    return np.array(places, int)


@lru_cache(256)
def _dtype(levels: tuple[str, ...], is_ordered: bool) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(levels, object), is_ordered)


def _categorical(levels: list[str], cells: Cells, places: np.ndarray, is_ordered: bool) -> Any:
    codes = cells.recoded(np.maximum(places, MISSING).astype(code_type(len(levels))))
    return pd.Categorical.from_codes(codes, dtype=_dtype((*levels,), is_ordered), validate=False)


def _measurement(column: Column, cells: Cells) -> tuple[list[Any], np.ndarray]:
    numbers = column.numbers(cells)
    is_word, places = np.isnan(numbers), np.zeros(len(numbers), int)
    words = column.shown(Cells(cells.codes[:0], cells.values.filter(is_word)))
    ends = {column.key(text): number for text, number in column.open_ends.items()}
    numbers[is_word] = [ends.get(column.key(text or ""), np.nan) for text in words]
    places[is_word] = np.where(np.isnan(numbers[is_word]), _places(column, words), 0)
    is_word = np.isnan(numbers)
    if column.edges is None:
        return [cells.spread(numbers, np.nan)], places
    bins = _places(column, [*bin_names(column.edges)])
    places[~is_word] = bins[np.searchsorted(column.edges, numbers[~is_word])]
    return [_categorical(column.levels, cells, places, is_ordered=True)], places


def _ticks(column: Column, cells: Cells) -> tuple[list[Any], np.ndarray]:
    """A blank is not ticked. But it is no answer either, so a row of blanks has none."""
    meanings = dict.fromkeys(UNTICKED, 0) | dict.fromkeys([*TICKED, fold(column.tick or "")], 1)
    shown = column.shown(cells)
    places = np.array([meanings.get(fold(t), UNKNOWN) if t else MISSING for t in shown], np.int8)
    codes = cells.spread(np.choose(places - UNKNOWN, np.array([-1, 0, 0, 1], np.int8)), 0)
    return [pd.Categorical.from_codes(codes, dtype=_dtype((*TICKS,), False))], places


def _options(column: Column, cells: Cells) -> tuple[list[Any], np.ndarray]:
    known = {column.key(option): place for place, option in enumerate(column.levels)}
    places = np.where(column.is_missing(cells), MISSING, UNKNOWN)
    ranks = np.full((len(known), len(places)), MISSING, np.int16)
    for value, text in enumerate(cells.texts.to_pylist()):
        if places[value] != MISSING:
            found = options_in(text, column.separator or ",", known, column.key)
            ranks[[known[option] for option in found], value] = range(len(found))
            is_empty_list = column.separator == BRACKETS and not text.strip("[]{}() ")
            places[value] = 0 if found or is_empty_list else UNKNOWN
    if column.is_ranking:
        levels = [f"rank {place + 1}" for place in range(len(known))]
        return [_categorical(levels, cells, rank, is_ordered=True) for rank in ranks], places
    ticks = np.where(places < 0, MISSING, ranks >= 0)
    return [_categorical(TICKS, cells, tick, is_ordered=False) for tick in ticks], places

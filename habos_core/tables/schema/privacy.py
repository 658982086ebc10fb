"""Withholds the texts that too few rows gave, so that no later step can write them."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from habos_core.tables.files.options import MISSING_MARKERS
from habos_core.tables.files.source import Source
from habos_core.tables.files.text import NUMBER
from habos_core.tables.schema.apply import Batch, apply_schema
from habos_core.tables.schema.choices import options_in
from habos_core.tables.schema.codebook import Entry
from habos_core.tables.schema.notices import Withheld
from habos_core.tables.schema.personal import is_contact
from habos_core.tables.schema.schema import Column, Schema
from habos_core.tables.schema.typed import typed_table
from habos_core.tables.schema.values import FEW_ROWS, ColumnValues
from habos_core.tables.schema.wordings import STOCK_WORDS, TICKED, WORD

MIN_ROWS = {"clustered": 2, "kept out": FEW_ROWS}
MARKS = {*TICKED, *map(str.casefold, MISSING_MARKERS)}
POOLED = "(rare values)"
NOT_LISTED = "its values are not listed, as one is too rare to be written"
SHORT_CODE = re.compile(r"[a-z]|-?\d{1,3}(\.\d\d?)?")


@dataclass(frozen=True)
class Rare:
    """What may not be written."""

    texts: dict[str, set[str]]  # by column
    items: set[str]

    @classmethod
    def of(
        cls, schema: Schema, values: dict[str, ColumnValues], source: Source, given: Collection[str]
    ) -> Self:
        """The texts that the user has `given` in a flag or a codebook are no secret."""
        items = _rare_items(source).intersection(schema.items)
        return cls(_rare_texts(schema.columns, values, given), items)

    def without(self, column: Column) -> Column:
        """A column to which they are unknown, and so missing, in old and new rows alike."""
        if not (texts := self.texts.get(column.name)):
            return column
        kept = {
            "levels": [text for text in column.levels if text not in texts],
            "off_scale": [text for text in column.off_scale if text not in texts],
            "open_ends": {text: n for text, n in column.open_ends.items() if text not in texts},
            "tick": "" if column.tick in texts else column.tick,
        }
        return column.model_copy(update=kept)

    def public_entry(self, name: str, entry: Entry) -> Entry:
        """Levels and missing values that would give a rare text away are left to the defaults."""
        withheld = self.texts.get(name, set())
        if withheld.isdisjoint((*(entry.levels or ()), *(entry.missing or ()))):
            return entry
        return replace(entry, levels=None, missing=None, reason=f"{entry.reason}; {NOT_LISTED}")

    def applied(
        self, full: Schema, source: Source, keeps_model: bool
    ) -> tuple[Schema, Batch, list[Withheld]]:
        """The schema that may be stored, and the table that is clustered.

        A model must label its rows as it will new ones, so there rare values are missing. Without
        a model, or if nothing else would be left, they stay apart under pseudonyms.
        """
        columns = [_as_stored(self.without(column)) for column in full.columns]
        items = [item for item in full.items if item not in self.items]
        clustered = [column for column in columns if column.role == "clustered"]
        is_left = bool(items) or any(c.levels or c.kind == "measurement" for c in clustered)
        are_missing = keeps_model and is_left
        items = items if are_missing else _pseudonyms(full.items, self.items)
        public = Schema.model_validate(dict(full) | {"columns": columns, "items": items})
        if are_missing:
            batch = apply_schema(public, source)
        else:
            # An option's text is part of its column's name, which no pseudonym reaches.
            columns = [self.without(c) if c.kind == "multi" else c for c in full.columns]
            batch = apply_schema(full.model_copy(update={"columns": columns}), source)
            if isinstance(batch.features, pd.DataFrame):
                batch = replace(batch, features=self.with_pseudonyms(batch.features))
        counts = Counter({c.name: len(self.texts.get(c.name, ())) for c in clustered})
        counts += Counter(items=len(self.items))
        return public, batch, [Withheld(counts.total(), (*counts,), are_missing)] * bool(counts)

    def with_pseudonyms(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table.copy(deep=False)
        for name in self.texts.keys() & table.select_dtypes("category"):
            names = _pseudonyms(table[name].cat.categories, self.texts[name])
            table[name] = table[name].cat.rename_categories(names)
        return table

    def pooled(self, columns: list[Column], source: Source) -> pd.DataFrame:
        """Columns that are only profiled. Their rare categories become one, and not missing."""
        table = typed_table([*map(self.without, columns)], source)
        for column in columns:
            if column.name in self.texts and column.kind == "category" and column.tick is None:
                cells, written = table[column.name], source.columns[column.name]
                is_rare = cells.isna() & written.spread(~column.is_missing(written), False)
                levels = pd.Index([*dict.fromkeys([*cells.cat.categories, POOLED])], object)
                table[column.name] = cells.cat.set_categories(levels).mask(is_rare, POOLED)
        return table


def _as_stored(column: Column) -> Column:
    """New rows are not profiled, so they need no categories of a column that is kept out."""
    is_needed = column.role == "clustered" or column.kind != "category"
    return column if is_needed else column.model_copy(update={"levels": []})


def _rare_texts(
    columns: list[Column], values: dict[str, ColumnValues], given: Collection[str]
) -> dict[str, set[str]]:
    """A text is public if enough rows gave it in any one column."""
    public = {text.casefold() for text in given}
    rare, contacts = set[str](), set[str]()
    columns = [column for column in columns if column.role in MIN_ROWS]
    for column in columns:
        rows = _rows_of_texts(column, values[column.name])
        for text, count in rows.items():
            if count:
                (public if count >= MIN_ROWS[column.role] else rare).add(text.casefold())
        # A column of nothing else is here only because the user asked for it.
        long = [text for text in rows if len(text) > 5]
        if long and 0 < (is_stray := is_contact(long)).sum() < len(rows) / 2:
            contacts |= {
                text.casefold() for text, stray in zip(long, is_stray, strict=True) if stray
            }
    rare = rare - public | contacts
    found = {}
    for column in columns:
        texts = [*column.levels, *column.off_scale, *column.open_ends, column.tick or ""]
        if texts := [text for text in texts if text.casefold() in rare]:
            words = {
                word
                for level in column.levels
                if level.casefold() not in rare
                for word in WORD.findall(level.casefold())
            }
            found[column.name] = {text for text in texts if not _is_stock(text, column, words)}
    return {name: texts for name, texts in found.items() if texts}


def _rows_of_texts(column: Column, values: ColumnValues) -> Counter[str]:
    if column.kind == "measurement":
        return Counter() if column.date_format else values.word_rows
    if column.kind != "multi":
        return values.level_rows
    if column.role == "clustered":  # no option was made of what one row chose
        return Counter(dict.fromkeys(column.levels, MIN_ROWS["clustered"]))
    rows, options = Counter[str](), {column.key(option): option for option in column.levels}
    for text, count in zip(values.texts.to_pylist(), values.counts.tolist(), strict=True):
        for key in options_in(text, column.separator or ",", options, column.key):
            rows[options[key]] += count
    return rows


def _is_stock(text: str, column: Column, shared_words: set[str]) -> bool:
    """A short code, a column's name, and a point of a scale in the usual words tell of no one."""
    folded = text.casefold()
    if SHORT_CODE.fullmatch(folded) or folded in MARKS or folded in column.name.casefold():
        return True
    words = {*WORD.findall(folded)}
    if text in column.open_ends or (column.kind == "ordinal" and text in column.levels):
        is_long = len(text) > 4 if NUMBER.fullmatch(text) else re.search(r"\d{8}", text)
        return words <= STOCK_WORDS | shared_words and not (is_long or is_contact([text])[0])
    return bool(words) and words <= STOCK_WORDS and not re.search(r"\d", text)


def _rare_items(source: Source) -> set[str]:
    """The items of baskets are texts of their rows. Other sparse formats name them in a header."""
    if source.matrix is None or not source.is_baskets:
        return set()
    rows = np.bincount(source.matrix.indices, minlength=len(source.items))
    return {source.items[place] for place in np.flatnonzero(rows < MIN_ROWS["clustered"])}


def _pseudonyms(names: Collection[str], rare: Collection[str]) -> list[str]:
    return [f"(rare value {n})" if name in rare else name for n, name in enumerate(names, 1)]

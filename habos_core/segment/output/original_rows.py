"""The input's own rows beside their clusters, for the workbook."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from habos_core.notices import Notice
from habos_core.segment.output.labels import beside_ours
from habos_core.tables.schema.prepare import Prepared

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
# A cell takes about a microsecond to write, some 50 times as long as to read from a CSV file.
MAX_CELLS = 2_000_000
OUR_COLUMNS = ["row", "cluster", "probability"]
WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,14}", re.ASCII)
PLAIN_DECIMAL = r"^-?\d{1,7}(\.\d{1,8})?$"  # of at most 15 digits


@dataclass(frozen=True)
class RowsLeftOut(Notice):
    """The table is past a limit on its rows or columns, which is Excel's, or on its cells."""

    limit: int
    unit: str

    def __str__(self) -> str:
        start, rest = "segments.xlsx leaves out the rows", "labels.csv has every row's cluster."
        if self.unit == "cells":
            return f"{start}: over {self.limit:,} cells are slow to write. {rest} (--workbook-rows)"
        return f"{start}: Excel's limit is {self.limit:,} {self.unit}. {rest}"


def rows_left_out(prepared: Prepared, is_asked_for: bool) -> RowsLeftOut | None:
    rows, columns = len(prepared.rows), len(prepared.source.columns) + len(OUR_COLUMNS) + 2
    if rows >= EXCEL_ROWS:
        return RowsLeftOut(EXCEL_ROWS - 1, "rows")
    if columns > EXCEL_COLUMNS:
        return RowsLeftOut(EXCEL_COLUMNS, "columns")
    if rows * (columns - 2) > MAX_CELLS and not is_asked_for:
        return RowsLeftOut(MAX_CELLS, "cells")
    return None


def original_rows(prepared: Prepared, labels: pd.DataFrame) -> pd.DataFrame:
    """Cells are as they were written, but for numbers that a spreadsheet would not change."""
    features, written = prepared.features, prepared.written.reset_index(drop=True)
    typed = dict(prepared.kept_out.items())
    if isinstance(features, pd.DataFrame):
        typed |= dict(features.items())
    else:
        names, items = np.array(prepared.names, object), np.split(features.indices, features.indptr)
        written = written.assign(items_held=[", ".join(names[held]) for held in items[1:-1]])
    cells = [
        column if name in prepared.identifiers else _with_numbers(column, typed.get(name))
        for name, column in written.items()
    ]
    ours = dict(labels.filter(OUR_COLUMNS).reset_index(drop=True).items())
    return pd.DataFrame(ours | dict(zip(beside_ours(written), cells, strict=True)))


def _with_numbers(written: pd.Series, typed: pd.Series | None) -> pd.Series:
    if written.dtype != "category" and not pd.api.types.is_string_dtype(written):
        return written
    cells = pd.Categorical(written)
    texts, codes = cells.categories, cells.codes
    if typed is None or typed.dtype != float:
        values = [
            int(text) if isinstance(text, str) and WHOLE_NUMBER.fullmatch(text) else text
            for text in texts.tolist()
        ]
        return pd.Series(np.array([*values, None], object)[codes])
    numbers = np.full(len(texts) + 1, np.nan)
    numbers[codes] = typed.to_numpy()
    numbers[-1] = np.nan
    if _are_plain_decimals(texts, numbers[:-1]):
        return pd.Series(numbers[codes])
    values = [
        number if _spells(str(text), number) else text
        for text, number in zip(texts.tolist(), numbers.tolist(), strict=False)
    ]
    return pd.Series(np.array([*values, None], object)[codes])


def _are_plain_decimals(texts: pd.Index, numbers: np.ndarray) -> bool:
    """The usual case, which needs no look at each cell."""
    spelt = pa.array(texts.astype("str"))
    are_decimals = pc.all(pc.match_substring_regex(spelt, PLAIN_DECIMAL)).as_py()
    return bool(are_decimals) and np.array_equal(spelt.cast(pa.float64()), numbers)


def _spells(text: str, number: float) -> bool:
    """Not so where the number only stands for the text: an open end, a date or a percentage."""
    if text == (digits := f"{number:.15g}") and text[-1].isdigit() and "e" not in text:
        return True
    spelt, meant = (re.sub(r"\D", "", each).strip("0") for each in (text, digits))
    return not np.isnan(number) and spelt == meant and not re.search(r"[^\W\d]|[%<>≤≥]|\+$", text)

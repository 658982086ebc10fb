"""The input's own rows beside their clusters, for the workbook."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from habos_core.notices import Notice
from habos_core.segment.output.labels import beside_ours
from habos_core.tables.schema.prepare import Prepared

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
# A cell takes about 5 microseconds to write, some 200 times as long as to read from a CSV file.
MAX_CELLS = 2_000_000
OUR_COLUMNS = ["row", "cluster", "probability"]
WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,14}", re.ASCII)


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
    written = written.astype("category")
    texts = written.cat.categories
    values = [int(t) if isinstance(t, str) and WHOLE_NUMBER.fullmatch(t) else t for t in texts]
    if typed is not None and typed.dtype == float:
        numbers = np.full(len(texts) + 1, np.nan)
        numbers[written.cat.codes] = typed.to_numpy()
        values = [
            number if _spells(str(text), number) else text
            for text, number in zip(texts, numbers.tolist(), strict=False)
        ]
    return pd.Series(np.array([*values, None], object)[written.cat.codes])


def _spells(text: str, number: float) -> bool:
    """Not so where the number only stands for the text: an open end, a date or a percentage."""
    if text == (digits := f"{number:.15g}") and text[-1].isdigit() and "e" not in text:
        return True  # the usual case, which needs no regular expression
    spelt, meant = (re.sub(r"\D", "", each).strip("0") for each in (text, digits))
    return not np.isnan(number) and spelt == meant and not re.search(r"[^\W\d]|[%<>≤≥]|\+$", text)

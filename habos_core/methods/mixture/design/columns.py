"""Single columns of a DataFrame or a sparse matrix, by position."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import Table


def column_names(table: Table) -> Sequence[Any]:
    return list(table.columns) if isinstance(table, pd.DataFrame) else range(table.shape[1])


def columns_of(table: Table, places: Sequence[int]) -> Iterator[pd.Series]:
    if isinstance(table, pd.DataFrame):
        return (table.iloc[:, place] for place in places)
    dense = pd.DataFrame(table[:, places].toarray() if places else None, columns=list(places))
    return (cells for _, cells in dense.items())


def blanked(table: Table, places: Sequence[int]) -> Table:
    """The table with these columns missing, which saves listing every number as a category."""
    if not places or not isinstance(table, pd.DataFrame):
        return table
    blank = pd.Categorical.from_codes(np.full(len(table), -1, np.int8), categories=pd.Index([]))
    columns = {place: cells.array for place, (_, cells) in enumerate(table.items())}
    return pd.DataFrame(columns | dict.fromkeys(places, blank), copy=False)


def as_numbers(cells: pd.Series) -> np.ndarray:
    """Floats, with NaN where a cell is missing."""
    if cells.dtype.kind in "fiub":
        return cells.to_numpy(float, na_value=np.nan)
    numbers = pd.to_numeric(cells.astype(object), errors="coerce")
    if numbers.dtype.kind == "c":
        raise InputError(f"Complex data not supported: column {cells.name!r} holds some")
    if (is_text := numbers.isna() & cells.notna()).any():
        raise InputError(
            f"column {cells.name!r} is a measurement, but holds {cells[is_text].iloc[0]!r}"
        )
    return numbers.to_numpy(float, na_value=np.nan)

"""A table as a sparse matrix of rows by items. An item is one category of one column."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.encoding.inputs import Table
from habos_core.errors import InputError


@dataclass(frozen=True)
class Items:
    """Items are numbered by column, then in text order, so numbers never depend on row order."""

    matrix: sparse.csr_array
    column: np.ndarray
    name: np.ndarray  # the category's text; None is the item of a column's missing cells
    n_columns: int
    unlisted_is_zero: bool  # true of sparse input, whose zeros have no item

    @property
    def n_rows(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def is_missing(self) -> np.ndarray:
        return np.asarray(pd.isna(self.name))

    def rows_per_item(self) -> np.ndarray:
        return np.bincount(self.matrix.indices, minlength=len(self.column))

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, matrix=self.matrix[rows])

    def keep(self, wanted: np.ndarray) -> Self:
        if wanted.all():
            return self
        return replace(
            self, matrix=self.matrix[:, wanted], column=self.column[wanted], name=self.name[wanted]
        )

    def take_weighted(self, weights: np.ndarray) -> Self:
        """Leave out rows of weight 0, and the items that only they hold."""
        if weights.all():
            return self
        rest = self.take(np.flatnonzero(weights))
        return rest.keep(rest.rows_per_item() > 0)

    def used_columns(self) -> sparse.csr_array:
        """Rows by columns: where a row holds an item."""
        return binary_matrix(self.column[self.matrix.indices], self.matrix.indptr, self.n_columns)


def binary_matrix(indices: np.ndarray, indptr: np.ndarray, width: int) -> sparse.csr_array:
    # One index type for all tables means that every kernel compiles once.
    kind = np.int32 if max(len(indices), width) < 2**31 else np.int64
    entries = (
        np.ones(len(indices), np.int8),
        indices.astype(kind, copy=False),
        indptr.astype(kind),
    )
    return sparse.csr_array(entries, shape=(len(indptr) - 1, width))


def category_text(value: Any) -> str:
    """Two values are one category when this text is equal: 1, 1.0 and "1" are; True is not."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    if isinstance(value, complex | np.complexfloating):
        raise InputError(f"Complex data not supported: X holds {value}")
    if isinstance(value, list | dict | set | np.ndarray):
        raise InputError(f"a cell must hold one value, but X holds {value!r}")
    return str(value)


def category_codes(cells: pd.Series) -> tuple[np.ndarray, list[str | None]]:
    """Each cell's place among the column's categories: in text order, then None for missing."""
    if cells.dtype == object and pd.api.types.infer_dtype(cells) not in ("string", "integer"):
        cells = cells.map(category_text, na_action="ignore")  # Python would equate True and 1
    if isinstance(array := cells.array, pd.Categorical):
        codes, values = array.codes, array.categories.tolist()
    else:
        codes, values = array.factorize()
    texts = [category_text(value) for value in values]
    is_used = np.zeros(len(texts) + 1, bool)
    is_used[codes] = True
    names: list[str | None] = [*sorted(set(compress(texts, is_used)))]
    place = {name: number for number, name in enumerate(names)}
    places = np.array([*(place.get(text, 0) for text in texts), len(names)], np.int32)
    return places[codes], [*names, None] if (codes < 0).any() else names


def class_codes(classes: pd.Series) -> np.ndarray:
    """-1 where the class is unknown."""
    return np.where(classes.isna(), -1, category_codes(classes)[0])


def to_items(table: Table) -> Items:
    return _from_frame(table) if isinstance(table, pd.DataFrame) else _from_sparse(table)


def _from_frame(frame: pd.DataFrame) -> Items:
    rows, columns = frame.shape
    ids = np.empty((columns, rows), np.int32)
    names: list[str | None] = []
    widths = []
    for position, (_, cells) in enumerate(frame.items()):
        codes, categories = category_codes(cells)
        ids[position] = codes + len(names)
        names += categories
        widths.append(len(categories))
    matrix = binary_matrix(ids.T.ravel(), np.arange(rows + 1) * columns, len(names))
    column = np.repeat(np.arange(columns), widths)
    return Items(matrix, column, np.array(names, object), columns, unlisted_is_zero=False)


def _from_sparse(table: sparse.csr_array) -> Items:
    codes, names = category_codes(pd.Series(table.data))
    width = max(len(names), 1)
    ids, keys = pd.factorize(table.indices.astype(np.int64) * width + codes, sort=True)
    matrix = binary_matrix(ids, table.indptr, len(keys))
    name = np.array(names, object)[keys % width]
    return Items(matrix, keys // width, name, table.shape[1], unlisted_is_zero=True)

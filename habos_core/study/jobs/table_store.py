"""A data set's columns between jobs, and the forms in which methods receive them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.encoding.inputs import Table
from habos_core.encoding.items import category_codes, to_items
from habos_core.errors import InputError
from habos_core.io.files import writing

MAX_DENSE_CELLS = 200_000_000


def save_table(path: str | Path, table: Table) -> None:
    with writing(path) as draft:
        if not isinstance(table, pd.DataFrame):
            sparse.save_npz(draft, table)
            return
        codes, categories = zip(*(category_codes(cells) for _, cells in table.items()), strict=True)
        columns = json.dumps(dict(zip(table.columns, categories, strict=True)))
        np.savez_compressed(draft, codes=np.stack(codes), columns=columns)


def load_table(path: str | Path) -> Table:
    with np.load(path) as archive:
        if "codes" not in archive:
            return sparse.csr_array(sparse.load_npz(path))
        columns, table = json.loads(archive["columns"].item()), {}
        for (name, texts), codes in zip(columns.items(), archive["codes"], strict=True):
            known = pd.Index([text for text in texts if text is not None], object)
            table[name] = pd.Categorical.from_codes(np.where(codes < len(known), codes, -1), known)
        return pd.DataFrame(table)


def as_input(table: Table, form: str) -> Any:
    """In `codes` and `onehot`, a missing cell is its column's last category."""
    if form == "table":
        return table
    if form == "onehot":
        matrix = to_items(table).matrix.astype(float)
        is_small = isinstance(table, pd.DataFrame) and np.prod(matrix.shape) <= MAX_DENSE_CELLS
        return matrix.toarray() if is_small else matrix
    if not isinstance(table, pd.DataFrame):
        if np.prod(table.shape) > MAX_DENSE_CELLS:
            raise InputError(f"as codes, this sparse table would pass {MAX_DENSE_CELLS:,} cells")
        table = pd.DataFrame(table.toarray())
    return np.column_stack([category_codes(cells)[0] for _, cells in table.items()]).astype(int)


def in_order(X: Any, rows: np.ndarray) -> Any:
    """A copy, which keeps no trace of the order before."""
    return X.take(rows).reset_index(drop=True).copy() if isinstance(X, pd.DataFrame) else X[rows]

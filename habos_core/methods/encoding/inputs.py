"""Checks on what callers pass in."""

from collections.abc import Iterable, Sized
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.errors import InputError

Table: TypeAlias = pd.DataFrame | sparse.csr_array

# Outside this range the products of sizes and counts could overflow or vanish.
MIN_WEIGHT, MAX_WEIGHT = 1e-50, 1e50


def as_table(X: Any) -> Table:
    """A DataFrame, or a CSR matrix without stored zeros. Never alters X."""
    if isinstance(X, list | tuple):
        X = _from_rows(X)
    elif isinstance(X, pd.DataFrame):
        X = X.sparse.to_coo() if _is_all_sparse(X) else X
    elif not sparse.issparse(X):
        if not hasattr(X, "__array__"):
            raise InputError(
                "X must be a DataFrame, an array, a list of rows or a sparse matrix, "
                f"not {type(X).__name__}"
            )
        X = np.where(X.mask, None, X.data) if np.ma.is_masked(X) else np.asarray(X)
    if X.ndim != 2:
        raise InputError(
            f"X must be a 2-dimensional table of rows and columns, but has {X.ndim} "
            "dimension(s). Reshape your data: a single column is X.reshape(-1, 1)"
        )
    if X.shape[0] == 0:
        raise InputError("X is empty: it has no rows")
    if X.shape[1] == 0:
        raise InputError(
            f"X has no columns: 0 feature(s) (shape={X.shape}) while a minimum of 1 is required."
        )
    if not sparse.issparse(X):
        return X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, dtype=_frame_dtype(X))
    matrix = sparse.csr_array(X, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _is_all_sparse(frame: pd.DataFrame) -> bool:
    return frame.size > 0 and all(
        isinstance(kind, pd.SparseDtype) and kind.subtype.kind in "iuf" and kind.fill_value == 0
        for kind in frame.dtypes
    )


def _frame_dtype(array: np.ndarray) -> type | None:
    return object if array.dtype.kind in "OSU" else None


def _from_rows(rows: list[Any] | tuple[Any, ...]) -> np.ndarray:
    for number, row in enumerate(rows):
        if isinstance(row, str | bytes | dict | set) or not isinstance(row, Sized):
            raise InputError(
                f"X must be a 2-dimensional table, a list of rows, but row {number} is {row!r}. "
                "Reshape your data: a single column is [[value], [value], ...]"
            )
        if len(row) != len(rows[0]):
            raise InputError(
                f"rows differ in length: row {number} has {len(row)} cells, "
                f"row 0 has {len(rows[0])}"
            )
    return np.array(rows, dtype=object) if rows else np.empty((0, 0))


def as_weights(sample_weight: Any, rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(rows)
    try:
        weights = np.array(sample_weight, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must hold numbers: {error}") from None
    if weights.shape != (rows,):
        raise InputError(
            f"sample_weight must hold one weight for each of the {rows} rows, "
            f"but has shape {weights.shape}"
        )
    usable = (weights == 0) | ((weights >= MIN_WEIGHT) & (weights <= MAX_WEIGHT))
    if not usable.all():
        row = int(np.argmin(usable))
        raise InputError(
            f"sample_weight must be finite and not negative (0, or {MIN_WEIGHT} to "
            f"{MAX_WEIGHT}), but row {row} has weight {weights[row]}"
        )
    if not weights.any():
        raise InputError("sample_weight is zero for every row")
    return weights


def as_label_codes(labels: Iterable[Any], rows: int) -> np.ndarray:
    """Labels of any type as 0, 1, ... in order of first appearance."""
    values = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if values.shape != (rows,):
        raise InputError(
            f"labels must hold one label for each of the {rows} rows, but have shape {values.shape}"
        )
    codes = pd.factorize(values)[0]
    if (codes < 0).any():
        raise InputError(f"labels must not be missing, but that of row {np.argmin(codes)} is")
    return codes


def check_count(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def are_counts(weights: np.ndarray) -> bool:
    return bool((weights == np.rint(weights)).all())


def without_unit(weights: np.ndarray) -> np.ndarray:
    """Survey weights over the largest, to 24 bits, so that w and 1000 w agree in every bit."""
    mantissas, exponents = np.frexp(weights / weights.max())
    return np.asarray(np.ldexp(mantissas.astype(np.float32).astype(float), exponents))

"""A random sample of rows that does not depend on their order in the table."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.methods.encoding.inputs import Table
from habos_core.tables.schema.prepare import Prepared

# What explains the clusters is worked out on this many rows at most: shares to about a point.
MAX_ROWS = 10_000
MULTIPLIER = 0x5851F42D4C957F2D  # odd, from Knuth's 64-bit generator


class Sample(NamedTuple):
    """In a shuffled order, so that any slice of it is a random sample too."""

    rows: np.ndarray  # places in the table
    features: Table
    kept_out: pd.DataFrame
    weights: np.ndarray

    @classmethod
    def of(cls, prepared: Prepared, weights: np.ndarray, size: int = MAX_ROWS) -> Self:
        """Rows are ranked by a hash of their cells, and ranks are drawn with a fixed seed."""
        ranked = np.argsort(_row_hashes(prepared, weights))
        ranked = ranked if weights.all() else ranked[(weights > 0)[ranked]]
        rows = np.random.default_rng(0).choice(ranked, min(size, len(ranked)), replace=False)
        features, kept_out = take(prepared.features, rows), prepared.kept_out.take(rows)
        return cls(rows, features, kept_out, weights[rows].astype(float))


def take(table: Table, rows: np.ndarray) -> Table:
    return table.take(rows) if isinstance(table, pd.DataFrame) else table[rows]


def _row_hashes(prepared: Prepared, weights: np.ndarray) -> np.ndarray:
    features, frames = prepared.features, [prepared.kept_out]
    hashes = weights.astype(np.int64) if weights.dtype == bool else _bits(weights)
    if isinstance(features, pd.DataFrame):
        frames.append(features)
    else:
        salts = np.random.default_rng(0).integers(2**63, size=features.shape[1]) | 1
        cells = (_bits(features.data), features.indices, features.indptr)
        hashes += sparse.csr_array(cells, features.shape) @ salts
    for frame in frames:
        for _, column in frame.items():
            hashes *= MULTIPLIER
            hashes += column.array.codes if column.dtype == "category" else _bits(column)
    return hashes


def _bits(numbers: np.ndarray | pd.Series) -> np.ndarray:
    """Whole floats differ in their high bits only, which a multiplication would shift out."""
    bits = np.asarray(numbers, float).view(np.int64)
    return bits ^ (bits >> 32)

"""Orders rows by the table's content alone: by structure, and by text as the last resort."""

import numpy as np
import pandas as pd

from habos_core.encoding.distinct import DistinctRows, mix
from habos_core.runtime.kernel import kernel

# A table shaped like a chain gains one class a round; past this, text decides.
MAX_ROUNDS = 32


def structure_hashes(rows: DistinctRows, item_kind: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Hashes of rows and of items that ignore order and names. `item_kind` seeds the items'."""
    matrix, column = rows.items.matrix, rows.items.column
    row_hash = rows.weights.view(np.uint64).copy()
    item_hash = item_kind.astype(np.uint64)
    column_hash = np.zeros(rows.items.n_columns, np.uint64)
    classes = 0
    for _ in range(MAX_ROUNDS):
        _rehash(matrix.indptr, matrix.indices, column, row_hash, item_hash, column_hash)
        before, classes = classes, len(pd.unique(row_hash)) + len(pd.unique(item_hash))
        if classes in (before, len(row_hash) + len(item_hash)):
            break
    return row_hash, item_hash


def order_by_hash(rows: DistinctRows, row_hash: np.ndarray) -> np.ndarray:
    order = np.argsort(row_hash)
    tied = np.flatnonzero(pd.Series(row_hash[order]).duplicated(keep=False))
    if len(tied):
        matrix = rows.items.matrix[order[tied]]
        cells, ends = matrix.indices.astype(">u4").tobytes(), (matrix.indptr * 4).tolist()
        hashes = row_hash[order[tied]].tolist()
        by_text = sorted(range(len(tied)), key=lambda i: (hashes[i], cells[ends[i] : ends[i + 1]]))
        order[tied] = order[tied][by_text]
    return order


def in_canonical_order(rows: DistinctRows) -> DistinctRows:
    """Heavy rows go first: the scan's bounds are tightest where neighbours weigh the same."""
    row_hash, _ = structure_hashes(rows, np.zeros(len(rows.items.column)))
    order = order_by_hash(rows, row_hash)
    return rows.reorder(order[np.argsort(-rows.weights[order], kind="stable")])


@kernel
def _rehash(
    indptr: np.ndarray,
    ids: np.ndarray,
    column: np.ndarray,
    row_hash: np.ndarray,
    item_hash: np.ndarray,
    column_hash: np.ndarray,
) -> None:
    """One round, rows to items to columns and back. Sums keep the order out of it."""
    for row in range(len(row_hash)):
        row_hash[row] = mix(row_hash[row])
        for item in ids[indptr[row] : indptr[row + 1]]:
            item_hash[item] += row_hash[row]
    for item in range(len(item_hash)):
        column_hash[column[item]] += mix(item_hash[item])
    for item in range(len(item_hash)):
        item_hash[item] = mix(item_hash[item] + mix(column_hash[column[item]]))
    for row in range(len(row_hash)):
        for item in ids[indptr[row] : indptr[row + 1]]:
            row_hash[row] += item_hash[item]

"""Products of a block of rows, as a matrix of zeros and ones, with a dense matrix."""

import numpy as np

from habos_core.methods.encoding.items import Rows
from habos_core.methods.runtime.kernel import kernel

# Below this share of values that are not 0, it is quicker to skip the zeros one by one.
SPARSE_SHARE = 0.15


def sum_by_row(rows: Rows, per_item: np.ndarray, base: np.ndarray | float = 0.0) -> np.ndarray:
    """Rows by k: `per_item` (items by k) summed over the items of each row, plus `base`."""
    sums = np.full((len(rows.indptr) - 1, per_item.shape[1]), base, float)
    _add_to_rows(rows.indptr, rows.ids, np.require(per_item, float, ["C", "W"]), sums)
    return sums


def sum_by_item(rows: Rows, per_row: np.ndarray, items: int) -> np.ndarray:
    """Items by k: `per_row` (rows by k) summed over the rows of each item."""
    per_row, k = np.require(per_row, float, ["C", "W"]), per_row.shape[1]
    if k > 2 and np.count_nonzero(per_row) > SPARSE_SHARE * per_row.size:
        _add_to_items(rows.indptr, rows.ids, per_row, sums := np.zeros((items, k)))
        return sums
    _add_to_items_sparsely(rows.indptr, rows.ids, per_row, sums := np.zeros((k, items)))
    return np.ascontiguousarray(sums.T)


@kernel
def _add_to_rows(
    indptr: np.ndarray, ids: np.ndarray, per_item: np.ndarray, sums: np.ndarray
) -> None:
    """Four items at a time, as the loop over k is too short to repay its start for one."""
    for row in range(len(sums)):
        own = ids[indptr[row] : indptr[row + 1]]
        for group in range(len(own) // 4):
            a, b, c, d = own[4 * group], own[4 * group + 1], own[4 * group + 2], own[4 * group + 3]
            for k in range(sums.shape[1]):
                sums[row, k] += per_item[a, k] + per_item[b, k] + (per_item[c, k] + per_item[d, k])
        for item in own[len(own) - len(own) % 4 :]:
            for k in range(sums.shape[1]):
                sums[row, k] += per_item[item, k]


@kernel
def _add_to_items(
    indptr: np.ndarray, ids: np.ndarray, per_row: np.ndarray, sums: np.ndarray
) -> None:
    for row in range(len(per_row)):
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            item = ids[cell]
            for k in range(sums.shape[1]):
                sums[item, k] += per_row[row, k]


@kernel
def _add_to_items_sparsely(
    indptr: np.ndarray, ids: np.ndarray, per_row: np.ndarray, sums: np.ndarray
) -> None:
    """`sums` is k by items, so that the part in use stays in the processor's cache."""
    for k in range(len(sums)):
        for row in range(len(per_row)):
            value = per_row[row, k]
            if value != 0:
                for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                    sums[k, ids[cell]] += value


@kernel
def add_by_group(groups: np.ndarray, values: np.ndarray, sums: np.ndarray) -> None:
    """As `np.add.at(sums, groups, values)`, which is many times slower for a matrix."""
    for row in range(len(groups)):
        group = np.uint64(groups[row])
        for k in range(sums.shape[1]):
            sums[group, k] += values[row, k]

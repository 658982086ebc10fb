"""Collapses identical rows into one row and a weight."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from habos_core.encoding.items import Items
from habos_core.runtime.kernel import inlined, kernel


@dataclass(frozen=True)
class DistinctRows:
    items: Items
    weights: np.ndarray
    position: np.ndarray  # of each original row among the distinct ones

    def __len__(self) -> int:
        return len(self.weights)

    def reorder(self, order: np.ndarray) -> Self:
        new_position = np.empty_like(order)
        new_position[order] = np.arange(len(order))
        return type(self)(self.items.take(order), self.weights[order], new_position[self.position])


def collapse(items: Items, weights: np.ndarray) -> DistinctRows:
    """Distinct rows in order of first appearance."""
    first_copy = np.empty(items.n_rows, np.int64)
    slots = np.full(2 << items.n_rows.bit_length(), -1, np.int64)
    _find_first_copies(items.matrix.indptr, items.matrix.indices, slots, first_copy)
    is_first = first_copy == np.arange(items.n_rows)
    position = (np.cumsum(is_first) - 1)[first_copy]
    distinct = items if is_first.all() else items.take(np.flatnonzero(is_first))
    return DistinctRows(distinct, sum_by_group(position, weights, distinct.n_rows), position)


def sum_by_group(groups: np.ndarray, weights: np.ndarray, n_groups: int) -> np.ndarray:
    """Correctly rounded sums, which therefore do not depend on the order of the rows."""
    totals = np.bincount(groups, weights, n_groups).astype(float)
    if totals.max(initial=0) < 2**53 and (weights == np.rint(weights)).all():
        return totals
    counts = np.bincount(groups, minlength=n_groups)
    ends = np.cumsum(counts)
    grouped = weights[np.argsort(groups)]
    for group in np.flatnonzero(counts > 2):
        totals[group] = math.fsum(grouped[ends[group] - counts[group] : ends[group]])
    return totals


@inlined
def mix(value: np.uint64) -> np.uint64:
    """The SplitMix64 hash."""
    value += np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@inlined
def _are_equal(one: np.ndarray, other: np.ndarray) -> bool:
    if len(one) != len(other):
        return False
    differences = 0
    for place in range(len(one)):
        differences |= one[place] ^ other[place]
    return differences == 0


@kernel
def _find_first_copies(
    indptr: np.ndarray, ids: np.ndarray, slots: np.ndarray, first_copy: np.ndarray
) -> None:
    """An open-addressing hash table, whose length is a power of two."""
    last = len(slots) - 1
    for row in range(len(first_copy)):
        own = ids[indptr[row] : indptr[row + 1]]
        digest = np.uint64(0)
        for item in own:
            digest += mix(np.uint64(item))
        slot = np.int64(digest & np.uint64(last))
        while slots[slot] >= 0:
            if _are_equal(own, ids[indptr[slots[slot]] : indptr[slots[slot] + 1]]):
                break
            slot = (slot + 1) & last
        if slots[slot] < 0:
            slots[slot] = row
        first_copy[row] = slots[slot]

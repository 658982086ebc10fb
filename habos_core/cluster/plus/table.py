"""The table as HABOS+ sees it: distinct rows and items, both in canonical order."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.encoding.canonical import order_by_hash, structure_hashes
from habos_core.encoding.distinct import DistinctRows, collapse
from habos_core.encoding.items import Items, binary_matrix

# A category that more than this share of the distinct rows holds is implied rather than stored.
IMPLIED_SHARE = 0.8


@dataclass(frozen=True)
class EncodedTable:
    """A row holds its stored items, and in every other column that column's implied item.

    So all work is linear in the stored items, and a sparse table is treated exactly like
    the same table written out.
    """

    items: Items
    weights: np.ndarray
    is_implied: np.ndarray

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def stored(self) -> sparse.csr_array:
        return self.items.matrix.astype(float)

    @cached_property
    def column(self) -> np.ndarray:
        """Each item's column, numbered by first item so that the table's own order is lost."""
        return pd.factorize(self.items.column)[0]

    @cached_property
    def is_observed(self) -> np.ndarray:
        return ~self.items.is_missing

    @cached_property
    def shares(self) -> np.ndarray:
        """Each category's share of its column's observed cells; 0 for the missing item."""
        counts = self.counts(np.ones((len(self), 1)))
        return (counts / np.maximum(self.column_sums(counts), 1e-300)[self.column])[:, 0]

    @cached_property
    def _by_column(self) -> sparse.csr_array:
        count = len(self.column)
        columns = binary_matrix(self.column, np.arange(count + 1), self.column.max(initial=-1) + 1)
        return columns.T.tocsr().astype(float)

    def column_sums(self, per_item: np.ndarray) -> np.ndarray:
        return self._by_column @ per_item

    def counts(self, memberships: np.ndarray) -> np.ndarray:
        """Items by clusters: the weight of the members that hold the category."""
        weighted = memberships * self.weights[:, None]
        counts = self.stored.T @ weighted
        elsewhere = self.column_sums(counts)[self.column[self.is_implied]]
        counts[self.is_implied] = weighted.sum(axis=0) - elsewhere
        return counts * self.is_observed[:, None]

    def relative_to_implied(self, per_item: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A row's sum over all its items is the first, plus the second over its stored items."""
        implied = self.column_sums(per_item * self.is_implied[:, None])
        return implied.sum(axis=0), per_item - implied[self.column]

    def row_sums(self, per_item: np.ndarray) -> np.ndarray:
        constant, differences = self.relative_to_implied(per_item)
        return self.stored @ differences + constant

    def sample(self, size: int) -> tuple[Self, np.ndarray]:
        """About `size` rows, by weight, taken at even steps along a fixed shuffle of the rows.

        Rows heavier than the step are all kept, and weights are rescaled to count sampled rows.
        Also returns which items the sample holds.
        """
        if len(self) <= size:
            return self, np.ones(len(self.is_implied), bool)
        falling = np.sort(self.weights)[::-1]
        steps = np.cumsum(falling[::-1])[::-1][:size] / np.arange(size, 0, -1)
        step = steps[np.argmax(falling[:size] <= steps)]
        # A symmetric table is in text order, where even steps would invent a pattern.
        order = np.random.default_rng(0).permutation(len(self))
        reached = np.floor(np.cumsum(np.minimum(self.weights[order] / step, 1)) + 0.5)
        rows = np.sort(order[np.diff(reached, prepend=0) > 0])
        items = self.items.take(rows)
        held = self.is_implied | (items.rows_per_item() > 0)
        weights = np.maximum(self.weights[rows], step) / max(step, 1)
        return type(self)(items.keep(held), weights, self.is_implied[held]), held


def encode_table(items: Items, weights: np.ndarray) -> tuple[EncodedTable, np.ndarray]:
    """The cells of the columns that vary, and each row's position among the distinct rows."""
    observed = ~items.is_missing
    categories = np.bincount(items.column, observed, items.n_columns)
    if items.unlisted_is_zero:
        categories += np.bincount(items.column, items.rows_per_item(), items.n_columns) < len(
            weights
        )
    rows = collapse(items.keep(categories[items.column] > 1), weights)
    items, is_implied = _imply_common_categories(rows.items)
    rows = replace(rows, items=items)
    row_hash, item_hash = structure_hashes(rows, items.is_missing + 2 * is_implied)
    by_text = pd.factorize(items.name, sort=True)[0]
    order = np.lexsort((by_text, items.column, item_hash))
    matrix = binary_matrix(np.argsort(order)[items.matrix.indices], items.matrix.indptr, len(order))
    matrix.sort_indices()
    items = replace(items, matrix=matrix, column=items.column[order], name=items.name[order])
    rows = DistinctRows(items, rows.weights, rows.position)
    rows = rows.reorder(order_by_hash(rows, row_hash))
    return EncodedTable(rows.items, rows.weights, is_implied[order]), rows.position


def _imply_common_categories(items: Items) -> tuple[Items, np.ndarray]:
    holders, most = items.rows_per_item(), IMPLIED_SHARE * items.n_rows
    if items.unlisted_is_zero:
        items, holders = _with_zero_items(items, holders, most)
    is_implied = (holders > most) & ~items.is_missing
    if is_implied.any():
        kept = items.matrix[:, ~is_implied]
        ids = np.flatnonzero(~is_implied)[kept.indices]
        items = replace(items, matrix=binary_matrix(ids, kept.indptr, len(holders)))
    return items, is_implied


def _with_zero_items(items: Items, holders: np.ndarray, most: float) -> tuple[Items, np.ndarray]:
    """Give zeros an item, and write it out in the columns where it is too rare to be implied."""
    users = np.bincount(items.column, holders, items.n_columns)
    columns = np.flatnonzero((users > 0) & (users < items.n_rows))
    zeros = items.n_rows - users[columns]
    written = np.flatnonzero(zeros <= most)
    is_zero = sparse.csr_array(items.used_columns()[:, columns[written]].toarray() == 0)
    added = binary_matrix(written[is_zero.indices], is_zero.indptr, len(columns))
    complete = Items(
        matrix=sparse.hstack([items.matrix, added], format="csr"),
        column=np.concatenate([items.column, columns]),
        name=np.concatenate([items.name, np.full(len(columns), "0", object)]),
        n_columns=items.n_columns,
        unlisted_is_zero=False,
    )
    return complete, np.concatenate([holders, zeros])

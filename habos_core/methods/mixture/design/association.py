"""How strongly each pair of columns goes together, from their two-way tables."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import xlogy

from habos_core.methods.mixture.constants import BINS
from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.runtime.cached import cached_property

MAX_COLUMNS = 200  # of each kind; the work is quadratic in them
MAX_PAIRS_OF_CELLS = 10_000_000


@dataclass(frozen=True)
class Crosstabs:
    """Of a table's first rows, which are a fair sample, as rows are in the order of their hashes.

    The categorical columns come first, numbered as in the table, and then the numbers in bins.
    """

    codes: np.ndarray  # rows by columns: each cell's item, or -1 where it is missing
    weights: np.ndarray
    column: np.ndarray  # of each item

    @classmethod
    def of(cls, table: DesignMatrix) -> Self:
        table = table.keep(table.column < MAX_COLUMNS)
        values = table.numbers.values[:, :MAX_COLUMNS]
        rows = slice(MAX_PAIRS_OF_CELLS // max(table.n_columns + values.shape[1], 1) ** 2)
        ranks = pd.DataFrame(values[rows]).rank(pct=True).to_numpy(float)
        first = len(table.column) + BINS * np.arange(values.shape[1])
        bins = np.nan_to_num(first + np.ceil(ranks * BINS) - 1, nan=-1).astype(int)
        column = np.r_[table.column, table.n_columns + np.arange(len(first)).repeat(BINS)]
        return cls(np.hstack([table.written_out()[rows], bins]), table.weights[rows], column)

    @cached_property
    def one_hot(self) -> sparse.csr_array:
        rows, columns = np.nonzero(self.codes >= 0)
        cells = np.ones(len(rows)), (rows, self.codes[rows, columns])
        return sparse.csr_array(cells, (len(self.codes), len(self.column)))

    @cached_property
    def counts(self) -> sparse.coo_array:
        """Items by items: the weight of the rows that hold both."""
        return (self.one_hot.T @ (self.one_hot * self.weights[:, None])).tocoo()

    @cached_property
    def margins(self) -> np.ndarray:
        """Items by columns: the weight of the rows that hold the item, and answer the column."""
        return np.asarray(self.one_hot.T @ ((self.codes >= 0) * self.weights[:, None]))

    @cached_property
    def rows(self) -> np.ndarray:
        """Columns by columns, as are the rest: the weight of the rows that answer both."""
        return np.maximum(self.by_column(self.margins), 1e-100)

    @cached_property
    def freedom(self) -> np.ndarray:
        free = np.maximum(self.by_column(self.margins > 0) - 1, 0)
        return np.asarray(free * free.T)

    @cached_property
    def information(self) -> np.ndarray:
        """Mutual information, in nats over all rows. On the diagonal it is a column's entropy."""
        joint = self.by_pair(xlogy(self.counts.data, self.counts.data))
        marginal = self.by_column(xlogy(self.margins, self.margins))
        return np.asarray(joint - marginal - marginal.T + xlogy(self.rows, self.rows))

    @cached_property
    def beyond_chance(self) -> np.ndarray:
        """The information less its mean under independence; 0 on the diagonal."""
        return np.asarray((self.information - self.freedom / 2) * (1 - np.eye(len(self.rows))))

    def by_column(self, per_item: np.ndarray) -> np.ndarray:
        sums = np.zeros((self.codes.shape[1], per_item.shape[1]))
        np.add.at(sums, self.column, per_item)
        return sums

    def by_pair(self, per_count: np.ndarray) -> np.ndarray:
        width = self.codes.shape[1]
        pair = self.column[self.counts.row] * width + self.column[self.counts.col]
        return np.bincount(pair, per_count, width**2).reshape(width, width)

    def residual_dependence(self, memberships: np.ndarray) -> float:
        """By how many standard errors the pairs' chi-squares pass what the classes explain."""
        members = memberships[: len(self.codes)] * self.weights[:, None]
        counts = self.one_hot.T @ members
        shares = counts / np.maximum(self.by_column(counts), 1e-100)[self.column]
        one, other = self.counts.row, self.counts.col
        classes = zip(members.sum(axis=0) / members.sum(), shares.T, strict=True)
        expected = sum(size * within[one] * within[other] for size, within in classes)
        expected = expected * self.rows[self.column[one], self.column[other]]
        chi_squares = self.by_pair(self.counts.data**2 / np.maximum(expected, 1e-100)) - self.rows
        free, rank = np.sqrt(np.diag(self.freedom)).sum(), memberships.shape[1] - 1
        freedom = np.triu(self.freedom, 1).sum()
        left = max(freedom - rank * free + rank * (rank - 1) / 2, 0)  # by the classes' parameters
        # Each pair counts alike, or one irrelevant column of many categories would hide a misfit.
        pairs = np.triu(self.freedom, 1) > 0
        excess = chi_squares[pairs] - self.freedom[pairs] * left / max(freedom, 1)
        return float((excess / np.sqrt(2 * self.freedom[pairs])).sum() / max(pairs.sum(), 1) ** 0.5)

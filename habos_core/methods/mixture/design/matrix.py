"""The design matrix: a table's distinct rows and items, both in canonical order."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from habos_core.methods.encoding.items import Items, index_type
from habos_core.methods.mixture.design.products import add_by_group, sum_by_item, sum_by_row
from habos_core.methods.runtime.cached import cached_property
from habos_core.methods.runtime.threads import map_in_threads, row_slices, stream_from_threads

# A piece should fit in the processor's cache, but hold enough cells to repay its own counts.
ROWS_PER_PIECE, CELLS_PER_PIECE, CELLS_PER_ITEM = 16_000, 1_000_000, 50


class Numbers(NamedTuple):
    """The columns that are modelled as normal. All but `values` go by column."""

    values: np.ndarray  # rows by columns: standard scores, in single floats; NaN where missing
    floors: np.ndarray  # added to every variance
    freedom: np.ndarray  # the share of a dimension that the column fills; it weighs its density
    is_rating: np.ndarray
    is_correlated: np.ndarray

    @classmethod
    def none(cls, rows: int) -> Self:
        return cls(np.empty((rows, 0), np.float32), *np.empty((2, 0)), *np.empty((2, 0), bool))

    @property
    def width(self) -> int:
        return len(self.floors)


class Levels(NamedTuple):
    """The items of the ordinal columns, column by column and lowest first."""

    items: np.ndarray
    column: np.ndarray  # of each level, among `columns`
    columns: np.ndarray  # as in `DesignMatrix.column`
    starts: np.ndarray  # each column's first level
    shares: np.ndarray
    scores: np.ndarray  # standardised mid-ranks, which assume no spacing of the levels

    def sums(self, per_level: np.ndarray) -> np.ndarray:
        return np.asarray(np.add.reduceat(per_level, self.starts))


@dataclass(frozen=True)
class DesignMatrix:
    """A row holds its stored items, and in every other column that column's implied item.

    So all work is linear in the stored items, and a sparse table is treated exactly like
    the same table written out.
    """

    items: Items
    weights: np.ndarray
    is_implied: np.ndarray
    numbers: Numbers
    scales: dict[int, list[str]] = field(default_factory=dict)  # the ordinal columns' levels
    survey_units: np.ndarray | None = None  # see `units`; None where weights are counts

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def units(self) -> np.ndarray:
        """The part of each row's weight that one respondent has, which EM leaves out."""
        return np.broadcast_to(1.0, len(self)) if self.survey_units is None else self.survey_units

    @cached_property
    def column(self) -> np.ndarray:
        """Each item's column, numbered by first item so that the table's own order is lost."""
        return pd.factorize(self.items.column)[0]

    @cached_property
    def n_columns(self) -> int:
        return int(self.column.max(initial=-1)) + 1

    @property
    def width(self) -> int:
        return self.n_columns + self.numbers.width

    @cached_property
    def is_observed(self) -> np.ndarray:
        return ~self.items.is_missing

    @cached_property
    def n_categories(self) -> np.ndarray:
        """Of each column."""
        return np.bincount(self.column, self.is_observed)

    @cached_property
    def implied(self) -> np.ndarray:
        return np.flatnonzero(self.is_implied)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """Items by 1: the weight of the rows that hold the category."""
        return self.counts(np.broadcast_to(1.0, (len(self), 1)))

    @cached_property
    def shares(self) -> np.ndarray:
        """Each category's share of its column's observed cells; 0 for the missing item."""
        counts = self.frequencies
        return (counts / np.maximum(self.column_sums(counts), 1e-300)[self.column])[:, 0]

    @cached_property
    def levels(self) -> Levels:
        """Two levels have no order to speak of, so such a column counts as nominal."""
        ranks = {(c, name): r for c, names in self.scales.items() for r, name in enumerate(names)}
        items = np.flatnonzero(np.isin(self.items.column, list(self.scales)) & self.is_observed)
        items = items[np.bincount(self.column[items])[self.column[items]] > 2]
        rank = [ranks[self.items.column[item], self.items.name[item]] for item in items]
        items = items[np.lexsort((rank, self.column[items]))]
        columns, starts, column = np.unique(self.column[items], True, True)
        shares = self.shares[items]
        scores = np.cumsum(shares) - column - shares / 2 - 0.5
        scores /= np.sqrt(np.maximum(np.bincount(column, shares * scores**2), 1e-12))[column]
        return Levels(items, column, columns, starts, shares, scores)

    @cached_property
    def pieces(self) -> list[slice]:
        """Runs of rows for threads. They depend on the table alone, and so does every sum."""
        length = 1 + len(self.items.ids) // len(self)
        rows = min(ROWS_PER_PIECE, 1 + CELLS_PER_PIECE // length)
        return row_slices(len(self), max(rows, CELLS_PER_ITEM * len(self.column) // length))

    @cached_property
    def is_ordinal(self) -> np.ndarray:
        """For each item, whether its column is one of `levels`."""
        return np.isin(self.column, self.levels.columns)

    def part(self, wanted: np.ndarray) -> Self:
        """As `keep`, but made only once. The items that are `wanted` make up whole columns."""
        if wanted.all():
            return self
        if (key := wanted.tobytes()) not in self._parts:
            self._parts[key] = self.keep(wanted)
        return self._parts[key]

    @cached_property
    def _parts(self) -> dict[bytes, Self]:
        return {}

    def column_sums(self, per_item: np.ndarray) -> np.ndarray:
        sums = np.zeros((self.n_columns, per_item.shape[1]))
        add_by_group(self.column, np.require(per_item, float, ["C", "W"]), sums)
        return sums

    def sizes(self, memberships: np.ndarray) -> np.ndarray:
        """The weight of each cluster's members."""
        sums = (np.einsum("i,ij->j", self.weights[p], memberships[p]) for p in self.pieces)
        return np.asarray(sum(sums))

    def counts(self, memberships: np.ndarray) -> np.ndarray:
        """Items by clusters: the weight of the members that hold the category; 0 if missing."""

        def work(piece: slice) -> np.ndarray:
            weighted = memberships[piece] * self.weights[piece, None]
            return sum_by_item(self.items.rows(piece), weighted, len(self.column))

        by_piece = stream_from_threads(work, self.pieces, "Counting")
        counts = next(by_piece)
        for other in by_piece:
            counts += other
        if len(self.implied):
            stored = self.column_sums(counts)[self.column[self.implied]]
            counts[self.implied] = self.sizes(memberships) - stored
        counts[~self.is_observed] = 0
        return counts

    def relative_to_implied(self, per_item: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A row's sum over all its items is the first, plus the second over its stored items."""
        if not len(self.implied):
            return np.zeros(per_item.shape[1]), per_item
        implied = np.zeros((self.n_columns, per_item.shape[1]))
        implied[self.column[self.implied]] = per_item[self.implied]
        return implied.sum(axis=0), per_item - implied.take(self.column, axis=0)

    def row_sums(self, per_item: np.ndarray) -> np.ndarray:
        constant, differences = self.relative_to_implied(per_item)

        def work(piece: slice) -> np.ndarray:
            return sum_by_row(self.items.rows(piece), differences, constant)

        return np.concatenate(map_in_threads(work, self.pieces, "Counting"))

    def take(self, rows: np.ndarray) -> tuple[Self, np.ndarray]:
        """These rows, each with its items in order, and which of the items they keep."""
        items = self.items.take(rows)
        held = self.is_implied | (items.rows_per_item() > 0)
        items = items.keep(held)
        in_order = items.with_matrix(items.matrix.tocsc().tocsr())
        numbers = self.numbers._replace(values=self.numbers.values[rows])
        by_row = {"weights": self.weights[rows], "survey_units": self.units[rows]}
        return replace(
            self, items=in_order, is_implied=self.is_implied[held], numbers=numbers, **by_row
        ), held

    def keep(self, wanted: np.ndarray) -> Self:
        """The table with these items only, which must make up whole columns."""
        return replace(self, items=self.items.keep(wanted), is_implied=self.is_implied[wanted])

    def uncorrelated(self) -> Self:
        """The table, for a model in which measurements are independent inside a cluster."""
        none = np.zeros(self.numbers.width, bool)
        return replace(self, numbers=self.numbers._replace(is_correlated=none))

    def written_out(self) -> np.ndarray:
        """Rows by columns: each cell's item, or -1 where it is missing."""
        indptr, ids = self.items.rows(slice(0, len(self)))
        codes = np.empty((len(self), self.n_columns), np.min_scalar_type(-1 - len(self.column)))
        codes[:, self.column[self.implied]] = self.implied
        rows = np.repeat(np.arange(len(self)), np.diff(indptr))
        codes[rows, self.column[ids]] = np.where(self.is_observed[ids], ids.astype(int), -1)
        return codes


class Sample(NamedTuple):
    table: DesignMatrix
    rows: np.ndarray  # of the whole table
    held: np.ndarray  # for each item of the whole table, whether the sample has it


def draw_sample(table: DesignMatrix, size: int) -> Sample:
    """About `size` rows, by weight, taken at even steps along a fixed shuffle of the rows.

    Rows heavier than the step are all kept, and weights are rescaled to count sampled rows.
    """
    rows, weights, step = np.arange(min(len(table), size)), table.weights, 0.0
    if len(table) > size:
        step = _sampling_step(weights, size)
        # A symmetric table is in text order, where even steps would invent a pattern.
        order = np.arange(len(table), dtype=index_type(len(table)))
        np.random.default_rng(0).shuffle(order)
        chosen, reached = [], 0.0
        for piece in row_slices(len(table), ROWS_PER_PIECE):  # so that no array is whole
            steps = np.cumsum(np.r_[reached, np.minimum(weights.take(order[piece]) / step, 1)])
            chosen.append(order[piece][np.diff(np.floor(steps + 0.5)) > 0])
            reached = steps[-1]
        rows = np.sort(np.concatenate(chosen))
    sample, held = table.take(rows)
    weights, units = (
        np.maximum(each, step) / max(step, 1) for each in (sample.weights, sample.units)
    )
    return Sample(replace(sample, weights=weights, survey_units=units), rows, held)


def _sampling_step(weights: np.ndarray, size: int) -> float:
    """The weight that each sampled row stands for, once the heavier rows are all taken."""
    rising = np.sort(weights)
    heaviest = rising[::-1][:size].copy()
    steps = np.cumsum(rising, out=rising)[::-1][:size] / np.arange(size, 0, -1)
    return float(steps[np.argmax(heaviest <= steps)])

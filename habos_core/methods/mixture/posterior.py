"""The fitted model, which labels old and new rows alike. It holds no row, and needs no kernel."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from habos_core.methods.encoding.inputs import Table
from habos_core.methods.encoding.items import Items, binary_matrix, to_items
from habos_core.methods.mixture.design.columns import blanked
from habos_core.methods.mixture.normal import Normal, Standardiser
from habos_core.methods.runtime.threads import row_slices

# Parameters are multiples of this, so their sums are exact in any order of the columns.
SCORE_UNIT = 2.0**-20
CELLS_PER_BLOCK = 1_000_000


def rounded(scores: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(scores / SCORE_UNIT) * SCORE_UNIT)


class ReadRows(NamedTuple):
    """A table's categories, and what `Standardiser.read` makes of its other columns."""

    items: Items
    numbers: np.ndarray
    tails: np.ndarray
    unseen_levels: np.ndarray


class Assignment(NamedTuple):
    labels: np.ndarray
    probabilities: np.ndarray  # rows by labels
    log_likelihood: np.ndarray
    unseen: np.ndarray  # for each column, the cells whose category is new to the model


@dataclass(frozen=True)
class Posterior:
    """log p(row, component) is `bias`, the `item_scores` of its categories, and `normal`'s part."""

    column: np.ndarray
    name: np.ndarray
    item_scores: np.ndarray  # items by components
    bias: np.ndarray
    label: np.ndarray  # of each component. The first component wins a tie.
    standardiser: Standardiser | None = None
    normal: Normal | None = None

    def of_columns(self, places: np.ndarray) -> "Posterior":
        """For a table of only these columns, whose `places` rise. The others count as missing."""
        is_kept, standardiser, normal = np.isin(self.column, places), None, None
        if self.standardiser and self.normal:
            is_normal = np.isin(self.standardiser.columns, places)
            standardiser = self.standardiser.of_columns(
                {x: i for i, x in enumerate(places.tolist())}
            )
            normal = self.normal.of_columns(is_normal) if is_normal.any() else None
        items = (np.searchsorted(places, self.column[is_kept]), self.name[is_kept])
        scores = self.item_scores[is_kept]
        return Posterior(*items, scores, self.bias, self.label, standardiser, normal)

    def read(self, table: Table) -> ReadRows:
        """The same for all posteriors of one fit."""
        standardiser = self.standardiser or Standardiser({})
        return ReadRows(to_items(blanked(table, standardiser.columns)), *standardiser.read(table))

    def assign(self, table: Table | ReadRows) -> Assignment:
        """Columns are matched by position, and categories by text."""
        *by_row, unseen = zip(*self.assign_blocks(table), strict=True)
        return Assignment._make([*map(np.concatenate, by_row), sum(unseen)])

    def assign_blocks(self, table: Table | ReadRows) -> Iterator[Assignment]:
        """An unseen category favours no cluster, and fits like its column's least likely one."""
        items, numbers, tails, unseen_levels = (
            table if isinstance(table, ReadRows) else self.read(table)
        )
        place = self._find(items.column, items.name)
        is_unseen = (place < 0) & ~items.is_missing & np.isin(items.column, self.column)
        least = np.zeros(items.n_columns)
        np.minimum.at(least, self.column, self.item_scores.min(axis=1))
        known = np.vstack([self.item_scores, np.zeros(len(self.bias))])  # -1 finds the zeros
        per_item, bias = known[place] + (is_unseen * least[items.column])[:, None], self.bias
        if items.unlisted_is_zero:
            per_item -= known[self._find(items.column, np.full(len(place), "0", object))]
            bias = bias + self.item_scores[self.name == "0"].sum(axis=0)
        width = len(bias) + numbers.shape[1] + len(items.ids) // max(items.n_rows, 1)
        for piece in row_slices(items.n_rows, 1 + CELLS_PER_BLOCK // width):
            indptr, ids = items.rows(piece)
            unseen = items.column[ids[is_unseen[ids]] if is_unseen.any() else ids[:0]]
            counts = np.bincount(unseen, None, items.n_columns) + unseen_levels * (not piece.start)
            scores = binary_matrix(ids, indptr, len(place)) @ per_item + bias
            if self.normal:
                scores += rounded(self.normal.log_density(numbers[piece]))
            labels, probabilities, fit = self._normalise(scores)
            yield Assignment(labels, probabilities, fit - tails[piece], counts)

    def _normalise(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, winner = np.arange(len(scores)), scores.argmax(axis=1)
        scores[rows, winner] += SCORE_UNIT / 64  # so that it also has the highest probability
        best = scores[rows, winner]
        odds = np.exp(np.subtract(scores, best[:, None], out=scores), out=scores)
        total = np.einsum("ij->i", odds)  # far quicker than `sum` over so short an axis
        odds /= total[:, None]
        return self.label[winner], odds.take(np.argsort(self.label), axis=1), best + np.log(total)

    @cached_property
    def _places(self) -> dict[tuple[int, str], int]:
        return {item: place for place, item in enumerate(_pairs(self.column, self.name))}

    def _find(self, column: np.ndarray, name: np.ndarray) -> np.ndarray:
        return np.array([self._places.get(item, -1) for item in _pairs(column, name)], int)


def _pairs(column: np.ndarray, name: np.ndarray) -> Iterator[tuple[int, str]]:
    return zip(column.tolist(), name.tolist(), strict=True)

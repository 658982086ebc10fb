"""From the search's fit at k to a partition of all rows, and its posterior."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from habos_core.methods.encoding.items import Rows
from habos_core.methods.labels import order_by_size
from habos_core.methods.plus.em import (
    NEGLIGIBLE_NATS,
    ROUGH_TOLERANCE,
    TOLERANCE,
    Mixture,
    run_em,
    unshrunk,
)
from habos_core.methods.plus.memberships import empty_memberships, softmax
from habos_core.methods.plus.normal import Normal, Standardiser
from habos_core.methods.plus.posterior import Posterior, rounded
from habos_core.methods.plus.search import Search
from habos_core.methods.plus.sums import sum_by_row
from habos_core.methods.plus.table import EncodedTable
from habos_core.methods.runtime.threads import map_in_threads, stream_from_threads

SPIKE_SD = 1e-10  # far below the grid of standard scores


@dataclass(frozen=True)
class Scores:
    """The log-probabilities of a table's items and of the components, rounded as in `Posterior`."""

    table: EncodedTable
    items: np.ndarray  # items by components
    bias: np.ndarray
    normal: Normal | None

    @classmethod
    def of(cls, mixture: Mixture) -> Self:
        categories, measured = mixture.categories, mixture.measurements
        items = rounded(categories.log_probabilities())
        bias = rounded(np.log((mixture.sizes + 1) / (mixture.sizes + 1).sum()))
        normal = Normal(*(part.copy() for part in measured.normal)) if measured else None
        return cls(categories.table, items, bias, normal)

    def of_rows(self) -> Callable[[slice, Rows], np.ndarray]:
        constant, differences = self.table.relative_to_implied(self.items)

        def scores(piece: slice, rows: Rows) -> np.ndarray:
            sums = sum_by_row(rows, differences, constant + self.bias)
            if self.normal:
                sums += rounded(self.normal.log_density(self.table.numbers.values[piece]))
            return sums

        return scores

    def of_all_rows(self) -> np.ndarray:
        table, of_rows = self.table, self.of_rows()
        return np.concatenate([of_rows(piece, table.items.rows(piece)) for piece in table.pieces])

    def winners(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's best component, and its score there."""
        table, of_rows = self.table, self.of_rows()
        components = np.empty(len(table), np.min_scalar_type(-len(self.bias)))
        best = np.empty(len(table))

        def work(piece: slice) -> None:
            scores = of_rows(piece, table.items.rows(piece))
            components[piece] = winner = scores.argmax(axis=1)
            best[piece] = scores[np.arange(len(winner)), winner]

        map_in_threads(work, table.pieces, "Labelling the rows")
        return components, best

    def refined(
        self, founders: np.ndarray | None = None, tolerance: float = ROUGH_TOLERANCE
    ) -> "Scores":
        """After EM on all rows. The rows in `founders` start one more cluster."""
        return Scores.of(run_em(self.table, *self.memberships(founders), tolerance))

    def memberships(self, founders: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Those of all rows, and their sums."""
        table, of_rows, k = self.table, self.of_rows(), len(self.bias)
        memberships = empty_memberships(len(table), k + (founders is not None))

        def start(piece: slice) -> np.ndarray:
            rows = table.items.rows(piece)
            scores = of_rows(piece, rows)
            nothing = np.zeros_like(scores)
            members, _ = softmax(scores, nothing[0], nothing, NEGLIGIBLE_NATS, np.zeros(k, bool))
            if founders is not None:
                is_founder = np.isin(np.arange(piece.start, piece.stop), founders)[:, None]
                members = np.hstack([members * ~is_founder, is_founder])
            memberships[piece] = members
            return table.piece_sums(piece, rows, members)

        return memberships, np.asarray(sum(stream_from_threads(start, table.pieces, "Refining")))


def sample_scores(search: Search, k: int, converged: bool = False) -> tuple[Scores, bool]:
    """The fit at k on the sample, and whether EM on all rows has anything to add."""
    fit, table = search.fit_at(k), search.sample.table
    scores, has_structure = Scores.of(fit.mixture), fit.evidence > 0
    fewest = 2 if table.numbers.width else 1
    if not has_structure and np.bincount(scores.winners()[0], minlength=k).min() < fewest:
        # With nothing to find, EM fades into one cluster. The plain cut is more use.
        scores = Scores.of(unshrunk(table, search.tree_cut(k)))
    if not has_structure or k <= len(search.maxima):
        return scores, False
    return scores.refined(tolerance=TOLERANCE) if converged else scores, True


def on_all_rows(table: EncodedTable, held: np.ndarray, found: Scores) -> Scores:
    """A fit, carried from the sample to its table. An item that the sample lacks scores 0."""
    if table.numbers.is_correlated.any() and not found.table.numbers.is_correlated.any():
        table = table.uncorrelated()
    scores = Scores(table, np.zeros((len(table.column), len(found.bias))), found.bias, found.normal)
    scores.items[held] = found.items
    return scores


def to_posterior(
    scores: Scores, components: np.ndarray, best: np.ndarray, standardiser: Standardiser | None
) -> tuple[Posterior, np.ndarray]:
    """A posterior that gives each label to some row, and the labels, from `scores.winners()`."""
    _fill_empty_clusters(scores, components, best)
    items, known = scores.table.items, scores.table.is_observed
    label = np.argsort(order_by_size(components, scores.table.weights))
    categories = (items.column[known], items.name[known], scores.items[known])
    posterior = Posterior(*categories, scores.bias, label, standardiser, scores.normal)
    return posterior, label.astype(components.dtype)[components]


def _fill_empty_clusters(scores: Scores, components: np.ndarray, best: np.ndarray) -> None:
    """Rewrite a component that wins no row so that it wins just one: the row it comes closest to.

    That row then scores 1 more than it did, and every other row far below its own.
    """
    table, steep = scores.table, np.ceil(128 + 2 * np.ptp(best))
    for empty in np.flatnonzero(np.bincount(components, minlength=len(scores.bias)) == 0).tolist():
        can_leave = np.bincount(components)[components] > 1
        row = np.argmax(np.where(can_leave, _in_component(scores, empty) - best, -np.inf))
        holds = table.counts((np.arange(len(table)) == row)[:, None])[:, 0] > 0
        scores.items[:, empty] = np.where(holds, steep, -steep) * table.is_observed
        if normal := scores.normal:
            values = table.numbers.values[row]
            normal.means[:, empty], normal.sds[:, empty] = np.nan_to_num(values), SPIKE_SD
            normal.log_heights[:, empty] = np.where(np.isnan(values), -steep, steep)
        scores.bias[empty] += best[row] + 1 - _in_component(scores, empty)[row]
        components[row] = empty


def _in_component(scores: Scores, component: int) -> np.ndarray:
    normal, alone = scores.normal, [component]
    if normal:
        normal = Normal(*(part[:, alone] for part in normal[:-1]), normal.loadings)  # type: ignore[call-arg]
    return Scores(scores.table, scores.items[:, alone], scores.bias[alone], normal).of_all_rows()[
        :, 0
    ]

"""From the search's fit at k to a partition of all rows, and its posterior."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from habos_core.methods.labels import order_by_size
from habos_core.methods.mixture.design.matrix import DesignMatrix, draw_sample
from habos_core.methods.mixture.em import ROUGH_TOLERANCE, TOLERANCE, m_step, run_em
from habos_core.methods.mixture.emissions.base import Priors
from habos_core.methods.mixture.normal import Standardiser
from habos_core.methods.mixture.parameters import Parameters
from habos_core.methods.mixture.posterior import Posterior
from habos_core.methods.mixture.search import Search
from habos_core.methods.mixture.small_cluster import find_seed_rows, lowering_of_score

SPIKE_SD = 1e-10  # far below the grid of standard scores


class Partition(NamedTuple):
    parameters: Parameters
    components: np.ndarray  # each row's most probable one
    fit: np.ndarray  # each row's log-probability there

    @classmethod
    def of(cls, parameters: Parameters) -> "Partition":
        return cls(parameters, *parameters.winners())


def refined(
    parameters: Parameters, seed_rows: np.ndarray | None = None, tolerance: float = ROUGH_TOLERANCE
) -> Parameters:
    """After EM on all rows of their table. The `seed_rows` start one more cluster."""
    (run,) = run_em(parameters.table, parameters.memberships(seed_rows), tolerance)
    return run.mixture.parameters()


def on_sample(search: Search, k: int, converged: bool = False) -> tuple[Parameters, bool]:
    """The fit at k on the sample, and whether EM on all rows has anything to add."""
    fit, table = search.fit_at(k), search.sample.table
    parameters, has_structure = fit.mixture.parameters(), fit.evidence > 0
    fewest = 2 if table.numbers.width else 1
    if not has_structure and np.bincount(parameters.winners()[0], minlength=k).min() < fewest:
        # With nothing to find, EM fades into one cluster. The plain cut is more use.
        parameters = m_step(table, search.tree_cut(k), Priors.WEAK).parameters()
    if not has_structure or k <= len(search.maxima):
        return parameters, False
    return refined(parameters, tolerance=TOLERANCE) if converged else parameters, True


def carried_to(table: DesignMatrix, held: np.ndarray, found: Parameters) -> Parameters:
    """A sample's fit, for its whole table. An item that the sample has not `held` scores 0."""
    if table.numbers.is_correlated.any() and not found.table.numbers.is_correlated.any():
        table = table.uncorrelated()
    items = np.zeros((len(table.column), len(found.bias)))
    items[held] = found.items
    return Parameters(table, items, found.bias, found.normal)


def reaching(k: int, table: DesignMatrix, search: Search) -> Search:
    """The search, or one on a larger sample if that is too small for k clusters."""
    return search if k <= len(search.sample.rows) else Search(draw_sample(table, 2 * k), 1)


def on_all_rows(table: DesignMatrix, search: Search, k: int) -> Parameters:
    search = reaching(k, table, search)
    found, can_gain = on_sample(search, k, converged=True)
    parameters = carried_to(table, search.sample.held, found)
    return refined(parameters) if can_gain and len(found.table) < len(table) else parameters


def partition_at(k: int, parameters_at: Callable[[int], Parameters]) -> Partition:
    """A small cluster that the search missed replaces one of the k, if that lowers the score."""
    found = Partition.of(parameters_at(k))
    if k > 1 and (seed_rows := find_seed_rows(found.parameters.table, found.fit)) is not None:
        rival = refined(parameters_at(k - 1), seed_rows)
        if lowering_of_score(found.parameters, rival) > 0:
            return Partition.of(rival)
    return found


def with_small_clusters(parameters: Parameters, top: int) -> tuple[Partition, list[float]]:
    """Adds those that the search missed, up to `top` in all; and how each lowers the score."""
    found, lowerings = Partition.of(parameters), []
    for _ in range(len(parameters.bias), top):
        if (seed_rows := find_seed_rows(parameters.table, found.fit)) is None:
            break
        rival = refined(found.parameters, seed_rows)
        if (lowering := lowering_of_score(found.parameters, rival)) <= 0:
            break
        found = Partition.of(rival)
        lowerings.append(lowering)
    return found, lowerings


def to_posterior(
    partition: Partition, standardiser: Standardiser | None
) -> tuple[Posterior, np.ndarray]:
    """A posterior that gives each label to some row, and the labels."""
    parameters, components, best = partition
    _fill_empty_clusters(parameters, components, best)
    items, known = parameters.table.items, parameters.table.is_observed
    label = np.argsort(order_by_size(components, parameters.table.weights))
    categories = (items.column[known], items.name[known], parameters.items[known])
    posterior = Posterior(*categories, parameters.bias, label, standardiser, parameters.normal)
    return posterior, label.astype(components.dtype)[components]


def _fill_empty_clusters(parameters: Parameters, components: np.ndarray, best: np.ndarray) -> None:
    """Rewrite a component that wins no row so that it wins just one: the row it comes closest to.

    That row then scores 1 more than it did, and every other row far below its own.
    """
    table, steep = parameters.table, np.ceil(128 + 2 * np.ptp(best))
    wins = np.bincount(components, minlength=len(parameters.bias))
    for empty in np.flatnonzero(wins == 0).tolist():
        can_leave = np.bincount(components)[components] > 1
        row = np.argmax(np.where(can_leave, _in_component(parameters, empty) - best, -np.inf))
        holds = table.counts((np.arange(len(table)) == row)[:, None])[:, 0] > 0
        parameters.items[:, empty] = np.where(holds, steep, -steep) * table.is_observed
        if normal := parameters.normal:
            values = table.numbers.values[row]
            normal.means[:, empty], normal.sds[:, empty] = np.nan_to_num(values), SPIKE_SD
            normal.log_heights[:, empty] = np.where(np.isnan(values), -steep, steep)
        parameters.bias[empty] += best[row] + 1 - _in_component(parameters, empty)[row]
        components[row] = empty


def _in_component(parameters: Parameters, component: int) -> np.ndarray:
    alone = parameters.alone(component)
    return np.concatenate([alone.log_joint(piece)[:, 0] for piece in alone.table.pieces])

"""From the fit at k on a sample to the posterior of the whole table."""

import numpy as np
from scipy.special import softmax

from habos_core.cluster.labels import order_by_size
from habos_core.cluster.plus.em import m_step, run_em
from habos_core.cluster.plus.nominal import Mixture
from habos_core.cluster.plus.posterior import SCORE_UNIT, Posterior
from habos_core.cluster.plus.search import Search
from habos_core.cluster.plus.table import EncodedTable


def fit_posterior(table: EncodedTable, levels: Search, k: int) -> tuple[Posterior, np.ndarray]:
    """A posterior that gives each of k labels to some row, and the labels of the distinct rows."""
    level, sample = levels.level(k), levels.sample
    sample_scores, bias = _log_probabilities(sample, level.mixture)
    has_structure = level.evidence > 0
    if not has_structure and len(set((sample.row_sums(sample_scores) + bias).argmax(axis=1))) < k:
        # With nothing to find, refinement fades into one cluster. The plain cut is more use.
        plain = m_step(sample, levels.tree_cut(k), np.ones_like(level.mixture.strength))
        sample_scores, bias = _log_probabilities(sample, plain)
    item_scores = np.zeros((len(table.column), k))
    item_scores[levels.sampled_items] = sample_scores
    if len(sample) < len(table) and has_structure:
        _, mixture = run_em(table, softmax(table.row_sums(item_scores) + bias, axis=1))
        item_scores, bias = _log_probabilities(table, mixture)
    components = _fill_empty_clusters(table, item_scores, bias)
    label = np.argsort(order_by_size(components, table.weights))
    items, known = table.items, table.is_observed
    posterior = Posterior(items.column[known], items.name[known], item_scores[known], bias, label)
    return posterior, label[components]


def _log_probabilities(table: EncodedTable, mixture: Mixture) -> tuple[np.ndarray, np.ndarray]:
    counts = mixture.counts + mixture.pseudo_counts(table)[:, None]
    item_scores = np.log(counts) - mixture.log_totals(table)
    bias = np.log((mixture.sizes + 1) / (mixture.sizes + 1).sum())
    return np.rint(item_scores / SCORE_UNIT) * SCORE_UNIT, np.rint(bias / SCORE_UNIT) * SCORE_UNIT


def _fill_empty_clusters(
    table: EncodedTable, item_scores: np.ndarray, bias: np.ndarray
) -> np.ndarray:
    """Rewrite a component that wins no row so that it wins just one: the row it comes closest to.

    That row then scores 1, above any log-probability, and every other row far below its own.
    """
    scores = table.row_sums(item_scores) + bias
    components, best = scores.argmax(axis=1), scores.max(axis=1)
    steep = np.ceil(64 - 2 * best.min())
    for empty in np.setdiff1d(np.arange(len(bias)), components):
        can_leave = np.bincount(components)[components] > 1
        row = np.argmax(np.where(can_leave, scores[:, empty] - best, -np.inf))
        holds = table.counts((np.arange(len(table)) == row)[:, None])[:, 0] > 0
        item_scores[:, empty] = np.where(holds, steep, -steep) * table.is_observed
        bias[empty] = 1 - steep * holds.sum()
        components[row] = empty
    return components

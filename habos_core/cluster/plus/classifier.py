"""The fitted model: a score for each category and cluster. It labels old and new rows alike."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from habos_core.cluster.labels import order_by_size
from habos_core.cluster.plus.cells import Cells
from habos_core.cluster.plus.levels import Levels
from habos_core.cluster.plus.reassign import Mixture
from habos_core.cluster.plus.refine import refine, summarise
from habos_core.encoding.items import Items

# Scores are multiples of this, so their sums are exact in any order of the columns.
SCORE_UNIT = 2.0**-20


@dataclass(frozen=True)
class Classifier:
    column: np.ndarray
    name: np.ndarray
    item_scores: np.ndarray  # items by components
    bias: np.ndarray
    label: np.ndarray  # of each component. The first component wins a tie.

    def predict(self, items: Items) -> np.ndarray:
        return self.label[self._scores(items).argmax(axis=1)]

    def predict_proba(self, items: Items) -> np.ndarray:
        scores = self._scores(items)
        scores[np.arange(len(scores)), scores.argmax(axis=1)] += SCORE_UNIT / 64  # as in a tie
        return softmax(scores, axis=1)[:, np.argsort(self.label)]

    def count_unseen(self, items: Items) -> np.ndarray:
        """For each column, the cells whose category is new to the model."""
        unseen = (self._find(items.column, items.name) < 0) & ~items.is_missing
        unseen &= np.isin(items.column, self.column)
        return np.bincount(items.column, items.rows_per_item() * unseen, items.n_columns).astype(
            int
        )

    def _find(self, column: np.ndarray, name: np.ndarray) -> np.ndarray:
        known = pd.MultiIndex.from_arrays([self.column, self.name])
        return known.get_indexer(pd.MultiIndex.from_arrays([column, name]))

    def _scores(self, items: Items) -> np.ndarray:
        table = np.vstack([self.item_scores, np.zeros(len(self.bias))])  # -1 finds the zeros
        per_item, bias = table[self._find(items.column, items.name)], self.bias
        if items.unlisted_is_zero:
            per_item -= table[self._find(items.column, np.full(len(items.column), "0", object))]
            bias = bias + self.item_scores[self.name == "0"].sum(axis=0)
        return items.matrix @ per_item + bias


def fit_classifier(cells: Cells, levels: Levels, k: int) -> tuple[Classifier, np.ndarray]:
    """A classifier that gives each of k labels to some row, and the labels of the distinct rows."""
    level, sample = levels.level(k), levels.sample
    sample_scores, bias = _log_probabilities(sample, level.mixture)
    has_structure = level.evidence > 0
    if not has_structure and len(set((sample.row_sums(sample_scores) + bias).argmax(axis=1))) < k:
        # With nothing to find, refinement fades into one cluster. The plain cut is more use.
        plain = summarise(sample, levels.tree_cut(k), np.ones_like(level.mixture.strength))
        sample_scores, bias = _log_probabilities(sample, plain)
    item_scores = np.zeros((len(cells.column), k))
    item_scores[levels.sampled_items] = sample_scores
    if len(sample) < len(cells) and has_structure:
        _, mixture = refine(cells, softmax(cells.row_sums(item_scores) + bias, axis=1))
        item_scores, bias = _log_probabilities(cells, mixture)
    components = _fill_empty_clusters(cells, item_scores, bias)
    label = np.argsort(order_by_size(components, cells.weights))
    items, known = cells.items, cells.is_observed
    classifier = Classifier(items.column[known], items.name[known], item_scores[known], bias, label)
    return classifier, label[components]


def _log_probabilities(cells: Cells, mixture: Mixture) -> tuple[np.ndarray, np.ndarray]:
    counts = mixture.counts + mixture.pseudo_counts(cells)[:, None]
    item_scores = np.log(counts) - mixture.log_totals(cells)
    bias = np.log((mixture.sizes + 1) / (mixture.sizes + 1).sum())
    return np.rint(item_scores / SCORE_UNIT) * SCORE_UNIT, np.rint(bias / SCORE_UNIT) * SCORE_UNIT


def _fill_empty_clusters(cells: Cells, item_scores: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Rewrite a component that wins no row so that it wins just one: the row it comes closest to.

    That row then scores 1, above any log-probability, and every other row far below its own.
    """
    scores = cells.row_sums(item_scores) + bias
    components, best = scores.argmax(axis=1), scores.max(axis=1)
    steep = np.ceil(64 - 2 * best.min())
    for empty in np.setdiff1d(np.arange(len(bias)), components):
        can_leave = np.bincount(components)[components] > 1
        row = np.argmax(np.where(can_leave, scores[:, empty] - best, -np.inf))
        holds = cells.counts((np.arange(len(cells)) == row)[:, None])[:, 0] > 0
        item_scores[:, empty] = np.where(holds, steep, -steep) * cells.is_observed
        bias[empty] = 1 - steep * holds.sum()
        components[row] = empty
    return components

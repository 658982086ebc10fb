"""Finds a partition for every k on a sample of the rows, and scores them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import entr

from habos_core.cluster.labels import cut_tree
from habos_core.cluster.plus.em import log_evidence, m_step, merge_closest, run_em
from habos_core.cluster.plus.nominal import Mixture
from habos_core.cluster.plus.start import principal_components, ward_tree
from habos_core.cluster.plus.table import EncodedTable
from habos_core.runtime import progress
from habos_core.runtime.threads import map_in_threads

# One more cluster must raise the evidence by a factor: the ratio of the two k to this power,
PENALTY_OF_K = 1 / 3
# or, if that is less, by this share of the relative change in the entropy of the sizes.
PENALTY_OF_ENTROPY = 0.4
# In wide noise some columns agree by chance, and the search finds them. That false evidence, in
# nats, was measured on independent columns. It is taken off every k above 1.
NULL_GAIN_PER_COLUMN, SAFE_COLUMNS = 0.35, 10


class FitAtK(NamedTuple):
    memberships: np.ndarray
    mixture: Mixture
    evidence: float


class Search:
    def __init__(self, table: EncodedTable, sample_size: int) -> None:
        self.sample, self.sampled_items = table.sample(sample_size)
        self.tree = ward_tree(principal_components(self.sample), self.sample.weights)
        whole = self.tree_cut(1)
        mixture = m_step(self.sample, whole)
        self._hurdle = log_evidence(self.sample, whole, mixture) + _expected_null_gain(self.sample)
        self.found = {1: FitAtK(whole, mixture, 0.0)}

    def tree_cut(self, k: int) -> np.ndarray:
        """Memberships, each 0 or 1."""
        clusters = np.unique(cut_tree(self.tree, k), return_inverse=True)[1]
        return (clusters[:, None] == np.arange(k)).astype(float)

    def search(self, top: int) -> None:
        """Refine every cut of the tree. Then offer each level the one above it, less one merge.

        That repairs a cut which splits a large cluster and misses a small one.
        """
        ks = range(top, 1, -1)
        self.found.update(zip(ks, map_in_threads(self.level, ks, "Trying each k"), strict=True))
        for k in ks[1:]:
            above = self.found[k + 1]
            merged = self._judge(merge_closest(above.memberships, above.mixture))
            if merged.evidence > max(self.found[k].evidence, 0):
                refined = self._judge(*run_em(self.sample, merged.memberships))
                self.found[k] = max(refined, self.found[k], key=lambda level: level.evidence)
            progress.advance("Comparing neighbours", (top - k) / (top - 2))

    def level(self, k: int) -> FitAtK:
        return self.found.get(k) or self._judge(*run_em(self.sample, self.tree_cut(k)))

    def scores(self) -> pd.Series:
        """Minus the evidence gained per row over one cluster, divided by the penalty of k."""
        ks, rows = np.array(sorted(self.found)), self.sample.weights.sum()
        gains = np.array([self.found[k].evidence for k in ks]) / rows
        entropy = np.array([entr(self.found[k].mixture.sizes / rows).sum() for k in ks[1:]])
        steps = np.minimum(
            PENALTY_OF_K * np.diff(np.log(ks[1:])),
            PENALTY_OF_ENTROPY * np.abs(np.diff(entropy)) / np.maximum(entropy[:-1], 1e-12),
        )
        penalty = np.exp(np.r_[0, 0, steps].cumsum()[: len(ks)])
        return pd.Series(
            np.where(ks > 1, -gains / penalty, 0.0), pd.Index(ks, name="k"), name="score"
        )

    def _judge(self, memberships: np.ndarray, mixture: Mixture | None = None) -> FitAtK:
        mixture = mixture or m_step(self.sample, memberships)
        evidence = log_evidence(self.sample, memberships, mixture)
        return FitAtK(memberships, mixture, evidence - self._hurdle)


def _expected_null_gain(table: EncodedTable) -> float:
    return NULL_GAIN_PER_COLUMN * max(table.column.max(initial=-1) + 1 - SAFE_COLUMNS, 0)

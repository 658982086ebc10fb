"""Fits every k on a sample of the rows, and scores the fits."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import entr

from habos_core.cluster.labels import cut_tree
from habos_core.cluster.plus.em import Mixture, log_evidence, m_step, run_em
from habos_core.cluster.plus.start import principal_components, ward_tree
from habos_core.cluster.plus.table import Sample
from habos_core.runtime.threads import stream_from_threads

# One more cluster must raise the evidence by a factor: the ratio of the two k to this power,
PENALTY_OF_K = 1 / 3
# or, if that is less, by this share of the relative change in the entropy of the sizes.
PENALTY_OF_ENTROPY = 0.4
# In wide noise some columns agree by chance, and the search finds them. That expected gain under
# independence, in nats, was measured. It is taken off every k above 1.
NULL_GAIN_PER_COLUMN, SAFE_COLUMNS = 0.35, 10


class FitAtK(NamedTuple):
    memberships: np.ndarray
    mixture: Mixture
    evidence: float  # over that of one cluster


class Search:
    """Fits are made when first asked for. One at k up to `top` needs those above it."""

    def __init__(self, sample: Sample, top: int) -> None:
        table, self.top = sample.table, top
        self.tree = ward_tree(principal_components(table), table.weights)
        # In the sample of a sparse table, most columns can be all zeros.
        varies = ~table.is_implied | (np.bincount(table.column) > 1)[table.column]
        held = sample.held.copy()
        held[held] = varies
        self.sample = Sample(table.keep(varies), sample.rows, held)
        self._hurdle = 0.0
        whole = self._judge(self.tree_cut(1))
        null_gain = NULL_GAIN_PER_COLUMN * max(table.n_columns - SAFE_COLUMNS, 0)
        self._hurdle = whole.evidence + null_gain
        self._found = {1: whole._replace(evidence=0.0)}

    def tree_cut(self, k: int) -> np.ndarray:
        """Memberships, each 0 or 1."""
        return np.eye(k)[np.unique(cut_tree(self.tree, k), return_inverse=True)[1]]

    def fit_at(self, k: int) -> FitAtK:
        if k > self.top:
            return self._refine_cut(k)
        if k not in self._found:
            ks = [each for each in range(self.top, k - 1, -1) if each not in self._found]
            for fit in stream_from_threads(self._refine_cut, ks, "Trying each k"):
                each = len(fit.mixture.sizes)
                self._found[each] = fit if each == self.top else self._or_merged_from_above(fit)
        return self._found[k]

    def scores(self) -> pd.Series:
        """Minus the evidence gained per row over one cluster, divided by the penalty of k."""
        ks, rows = np.arange(1, self.top + 1), self.sample.table.weights.sum()
        fits = [self.fit_at(k) for k in range(1, self.top + 1)]
        gains = np.array([fit.evidence for fit in fits]) / rows
        entropy = np.array([entr(fit.mixture.sizes / rows).sum() for fit in fits[1:]])
        steps = np.minimum(
            PENALTY_OF_K * np.diff(np.log(ks[1:])),
            PENALTY_OF_ENTROPY * np.abs(np.diff(entropy)) / np.maximum(entropy[:-1], 1e-12),
        )
        penalty = np.exp(np.r_[0, 0, steps].cumsum()[: len(ks)])
        scores = np.where(ks > 1, -gains / penalty, 0.0)
        return pd.Series(scores, pd.Index(ks, name="k"), name="score")

    def _refine_cut(self, k: int) -> FitAtK:
        return self._refine(self.tree_cut(k))

    def _or_merged_from_above(self, fit: FitAtK) -> FitAtK:
        """That repairs a cut which splits a large cluster and misses a small one."""
        merged = self._judge(merge_closest(self._found[len(fit.mixture.sizes) + 1]))
        if merged.evidence <= max(fit.evidence, 0):
            return fit
        return max(self._refine(merged.memberships), fit, key=lambda each: each.evidence)

    def _refine(self, memberships: np.ndarray) -> FitAtK:
        return self._judge(memberships, run_em(self.sample.table, memberships))

    def _judge(self, memberships: np.ndarray, mixture: Mixture | None = None) -> FitAtK:
        table = self.sample.table
        mixture = mixture or m_step(table, table.sums(memberships))
        evidence = log_evidence(table, memberships, mixture)
        return FitAtK(memberships, mixture, evidence - self._hurdle)


def merge_closest(fit: FitAtK) -> np.ndarray:
    """The memberships after one merge, by Ward's criterion on the Hellinger distance."""
    sizes = np.maximum(fit.mixture.sizes, 1e-100)
    roots = np.ascontiguousarray(np.sqrt(fit.mixture.nominal.counts / sizes).T)
    one, other = np.triu_indices(len(sizes), 1)
    gaps = (roots[later:] - roots[later - 1] for later in range(1, len(sizes)))
    distances = np.concatenate([np.einsum("ij,ij->i", gap, gap) for gap in gaps])
    best = np.argmin(distances / (1 / sizes[one] + 1 / sizes[other]))
    merged = np.ascontiguousarray(np.delete(fit.memberships, other[best], axis=1))
    merged[:, one[best]] += fit.memberships[:, other[best]]
    return merged

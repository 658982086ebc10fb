"""Fits every k on a sample of the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from habos_core.methods.labels import cut_tree
from habos_core.methods.plus.constants import (
    CHANCE_ERRORS,
    CHANCE_OF_NOMINAL,
    CHANCE_OF_SCALE,
    FEW_ROWS,
    STRENGTHS,
    USUAL_CLUSTERS,
)
from habos_core.methods.plus.em import Mixture, log_evidence, m_step, run_em, unshrunk
from habos_core.methods.plus.evidence import without_copies
from habos_core.methods.plus.likelihood import (
    Maximum,
    count_parameters,
    count_patterns,
    highest_identified,
    maximise,
)
from habos_core.methods.plus.start import other_views, principal_components, ward_tree
from habos_core.methods.plus.table import EncodedTable, Sample
from habos_core.methods.runtime.threads import stream_from_threads


class FitAtK(NamedTuple):
    memberships: np.ndarray
    mixture: Mixture
    evidence: float  # its logarithm, over that of one cluster and what chance gains
    history: tuple[float, ...] = ()  # the mean log-likelihood of a row as EM went on


class Search:
    """Fits are made when first asked for. One at k up to `top` needs those above it.

    In a table of few patterns, whose counts leave nothing to shrink, they are those of maximum
    likelihood, and their evidence is BIC's.
    """

    def __init__(self, sample: Sample, max_clusters: int) -> None:
        table = sample.table
        self.points = principal_components(table)
        self._trees = [ward_tree(x, table.weights) for x in (self.points, *other_views(table))]
        # In the sample of a sparse table, most columns can be all zeros.
        varies = ~table.is_implied | (np.bincount(table.column) > 1)[table.column]
        held, table = sample.held.copy(), table.keep(varies)
        held[held] = varies
        self.top = highest_identified(table, min(max_clusters, len(table)))
        self._begin(Sample(table, sample.rows, held))
        self.maxima: list[Maximum] = []
        if count_patterns(table) <= 2 * table.weights.sum():
            self.maxima = maximise(table, self.top, self.tree_cut)
            self._found = {k: self._by_bic(k) for k in range(1, self.top + 1)}

    def tree_cut(self, k: int) -> np.ndarray:
        return _cut(self._trees[0], k, self.sample.table)

    def fit_at(self, k: int) -> FitAtK:
        """If correlated measurements leave no k anything to gain, they are taken as independent.

        The clusters are then slices along the correlation.
        """
        if k > 1 and self.sample.table.numbers.is_correlated.sum() > 1:
            ks = [min(k, self.top), *range(self.top, 1, -1)]
            if all(self._fit_at(each).evidence <= 0 for each in ks):
                self._begin(self.sample._replace(table=self.sample.table.uncorrelated()))
        return self._fit_at(k)

    def fits(self, ks: Sequence[int]) -> list[FitAtK]:
        self.fit_at(ks[:2][-1])  # settles the model, and makes all fits above, on every thread
        return [self._fit_at(k) for k in ks]

    def _begin(self, sample: Sample) -> None:
        self.sample = sample
        self._observations = without_copies(
            sample.table, self.tree_cut(min(USUAL_CLUSTERS, len(sample.table)))
        )
        self._of_one_cluster, whole = 0.0, np.ones((len(sample.table), 1))
        one = self._judge(whole, m_step(sample.table, whole))
        self._of_one_cluster = one.evidence
        self._found = {1: one._replace(evidence=0.0)}

    def _fit_at(self, k: int) -> FitAtK:
        if k > self.top and k not in self._found:
            self._found[k] = self._refine_cut(k)
        if k not in self._found:
            ks = [each for each in range(self.top, k - 1, -1) if each not in self._found]
            cells = len(self.sample.table) * self.sample.table.width
            for fit in stream_from_threads(self._refine_cut, ks, "Trying each k", cells):
                each = len(fit.mixture.sizes)
                self._found[each] = fit if each == self.top else self._or_merged_from_above(fit)
        return self._found[k]

    def _refine_cut(self, k: int) -> FitAtK:
        fit = self._refine(self.tree_cut(k))
        for tree in self._trees[1:]:
            fit = self._or_refined(fit, _cut(tree, k, self.sample.table))
        return fit

    def _or_merged_from_above(self, fit: FitAtK) -> FitAtK:
        """That repairs a cut which splits a large cluster and misses a small one."""
        return self._or_refined(fit, merge_closest(self._found[len(fit.mixture.sizes) + 1]))

    def _or_refined(self, fit: FitAtK, start: np.ndarray) -> FitAtK:
        """Another start is refined only if it has more evidence as it stands."""
        if self._judge(start, m_step(self.sample.table, start)).evidence <= fit.evidence:
            return fit
        return max(self._refine(start), fit, key=lambda each: each.evidence)

    def _refine(self, memberships: np.ndarray) -> FitAtK:
        history: list[float] = []
        mixture = run_em(self.sample.table, memberships, history=history)
        return self._judge(memberships, mixture)._replace(history=tuple(history))

    def _judge(self, memberships: np.ndarray, mixture: Mixture) -> FitAtK:
        """Copies shape the clusters, but are no evidence for them."""
        table, k = self._observations, len(mixture.sizes)
        judged = mixture if table is self.sample.table else m_step(table, memberships)
        gain = log_evidence(table, memberships, judged) - self._of_one_cluster
        gain -= chance_gain(table, k)
        if k > 1 and table.numbers.width and not _are_large(memberships.argmax(1), table, k).all():
            gain = min(gain, 0.0)  # a normal density gains by setting an outlier apart
        return FitAtK(memberships, mixture, gain)

    def _by_bic(self, k: int) -> FitAtK:
        table, (log_likelihood, memberships, history) = self.sample.table, self.maxima[k - 1]
        added = count_parameters(table, k) - count_parameters(table, 1)
        cost = added / 2 * np.log(max(table.weights.sum(), 2))
        gain = log_likelihood - self.maxima[0].log_likelihood - cost
        return FitAtK(memberships, unshrunk(table, memberships), gain, history)


def _cut(tree: np.ndarray, k: int, table: EncodedTable) -> np.ndarray:
    """Memberships. Outliers get no cluster: the tree is cut lower, and they are shared out."""
    for branches in range(k, min(FEW_ROWS * k, len(table)) if table.numbers.width else k):
        labels = np.unique(cut_tree(tree, branches), return_inverse=True)[1]
        if (is_large := _are_large(labels, table, branches)).sum() == k:
            return np.where(
                is_large[labels, None], labels[:, None] == np.flatnonzero(is_large), 1 / k
            )
    return np.eye(k)[np.unique(cut_tree(tree, k), return_inverse=True)[1]]


def _are_large(labels: np.ndarray, table: EncodedTable, k: int) -> np.ndarray:
    return np.bincount(labels, np.maximum(table.weights / table.units, 1), k) >= FEW_ROWS


def chance_gain(table: EncodedTable, k: int) -> float:
    """The most that k clusters were seen to gain on independent columns. It matters in wide tables.

    Empirical Bayes fits priors to each column free of charge, and each gains a multiple of log k.
    The priors are also centred on the table's own shares, which favours k clusters over one.
    A category of one row gains nothing. Small clusters gain less, and so do few columns.
    """
    if k == 1:
        return 0.0
    rows, numbers = table.weights.sum(), table.numbers
    counts = table.counts(np.ones((len(table), 1)))
    free_shares = np.maximum(table.column_sums(np.clip(counts - 1, 0, 1))[:, 0] - 1, 0)
    of_categories = np.full(table.n_columns, CHANCE_OF_NOMINAL)
    of_categories[table.levels.columns] = CHANCE_OF_SCALE
    of_priors = of_categories @ np.minimum(free_shares, 1)
    of_priors += CHANCE_OF_SCALE * (2 * numbers.width - numbers.is_rating.sum())  # mean, variance
    centring = free_shares.sum() / 2 * np.log((STRENGTHS[-1] + rows) / (STRENGTHS[-1] + rows / k))
    scatter = CHANCE_ERRORS * np.sqrt(of_priors)
    gain = of_priors * np.log(k) * rows / (rows + FEW_ROWS * k) + centring + scatter
    return float(gain * np.sqrt(table.width / (table.width + rows)))


def merge_closest(fit: FitAtK) -> np.ndarray:
    """The memberships after one merge, by Ward's criterion on the Hellinger distance."""
    sizes = np.maximum(fit.mixture.sizes, 1e-100)
    roots = np.sqrt(fit.mixture.categories.counts / sizes)
    if measured := fit.mixture.measurements:
        pooled = np.average(measured.variances, axis=1, weights=sizes)[:, None]
        roots = np.vstack([roots, measured.normal.means / np.sqrt(4 * pooled)])
    roots = np.ascontiguousarray(roots.T)
    one, other = np.triu_indices(len(sizes), 1)
    gaps = (roots[later:] - roots[later - 1] for later in range(1, len(sizes)))
    distances = np.concatenate([np.einsum("ij,ij->i", gap, gap) for gap in gaps])
    best = np.argmin(distances / (1 / sizes[one] + 1 / sizes[other]))
    merged = np.ascontiguousarray(np.delete(fit.memberships, other[best], axis=1))
    merged[:, one[best]] += fit.memberships[:, other[best]]
    return merged

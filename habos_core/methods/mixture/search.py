"""Fits every k on a sample of the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from habos_core.methods.labels import cut_tree
from habos_core.methods.mixture.constants import (
    CHANCE_ERRORS,
    CONCENTRATIONS,
    FEW_ROWS,
    USUAL_CLUSTERS,
)
from habos_core.methods.mixture.design.matrix import DesignMatrix, Sample, draw_sample
from habos_core.methods.mixture.design.weights import without_copies
from habos_core.methods.mixture.em import (
    Mixture,
    Run,
    log_evidence,
    log_evidence_of_one_cluster,
    m_step,
    run_em,
)
from habos_core.methods.mixture.emissions.base import Priors
from habos_core.methods.mixture.initialisation import other_views, principal_components
from habos_core.methods.mixture.maximum_likelihood import (
    count_parameters,
    count_patterns,
    highest_identified,
    log_likelihood,
    maximise,
)
from habos_core.methods.mixture.ward import ward_tree
from habos_core.methods.runtime.threads import map_in_threads


class FitAtK(NamedTuple):
    memberships: np.ndarray
    mixture: Mixture
    evidence: float  # its logarithm, over that of one cluster and what chance gains
    history: tuple[float, ...] = ()  # the mean log-likelihood of a row as EM went on
    has_moved: bool = True  # whether EM changed its start


class Search:
    """Fits are made when first asked for. One at k up to `top` may need those above it.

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
        self.maxima: list[Run] = []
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
        self._refine_cuts(ks)  # on every thread
        self.fit_at(ks[:2][-1])  # settles the model
        self._refine_cuts(ks)
        return [self._fit_at(k) for k in ks]

    def textbook_fits(self, answers: DesignMatrix, has_battery: bool) -> list[Run]:
        """By maximum likelihood at each k, on the sample with its ratings as categories."""
        if has_battery:  # this search saw them as numbers
            other = Search(draw_sample(answers, len(answers)), self.top)
            return other.maxima or maximise(answers, other.top, other.tree_cut)
        fits = self.fits(range(1, self.top + 1))
        return self.maxima or maximise(answers, len(fits), lambda k: fits[k - 1].memberships)

    def _begin(self, sample: Sample) -> None:
        self.sample = sample
        self._observations = without_copies(
            sample.table, self.tree_cut(min(USUAL_CLUSTERS, len(sample.table)))
        )
        self._of_one_cluster = log_evidence_of_one_cluster(self._observations)
        whole = np.ones((len(sample.table), 1))
        self._cuts: dict[int, FitAtK] = {}
        self._found = {1: FitAtK(whole, m_step(sample.table, whole), 0.0)}

    def _fit_at(self, k: int) -> FitAtK:
        self._refine_cuts([k])
        if k not in self._found and self._needs_the_fit_above(k):
            self._refine_cuts(range(k + 1, self.top + 1))
        highest = k
        while highest not in self._found and self._needs_the_fit_above(highest):
            highest += 1
        for each in range(highest, k - 1, -1):
            if each not in self._found:
                fit = self._cuts.pop(each)
                self._found[each] = fit if each == highest else self._or_merged_from_above(fit)
        return self._found[k]

    def _needs_the_fit_above(self, k: int) -> bool:
        """A cut in which EM moves no row has nothing to repair."""
        return k < self.top and self._cuts[k].has_moved

    def _refine_cuts(self, ks: Sequence[int]) -> None:
        ks = sorted(set(ks) - {*self._cuts, *self._found}, reverse=True)
        cells = len(self.sample.table) * self.sample.table.width
        fits = map_in_threads(self._refine_cut, ks, "Trying each k", cells)
        self._cuts |= dict(zip(ks, fits, strict=True))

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
        (run,) = run_em(self.sample.table, memberships)
        fit = self._judge(run.memberships, run.mixture)
        return fit._replace(history=run.history, has_moved=run.has_moved)

    def _judge(self, memberships: np.ndarray, mixture: Mixture) -> FitAtK:
        """Duplicate rows shape the clusters, but are no evidence for them."""
        table, k = self._observations, len(mixture.sizes)
        judged = mixture if table is self.sample.table else m_step(table, memberships)
        gain = log_evidence(memberships, judged) - self._of_one_cluster - chance_gain(judged)
        if k > 1 and table.numbers.width and not _are_large(memberships.argmax(1), table, k).all():
            gain = min(gain, 0.0)  # a normal density gains by setting an outlier apart
        return FitAtK(memberships, mixture, gain)

    def _by_bic(self, k: int) -> FitAtK:
        table, (memberships, _, history, _) = self.sample.table, self.maxima[k - 1]
        added = count_parameters(table, k) - count_parameters(table, 1)
        cost = added / 2 * np.log(max(table.weights.sum(), 2))
        gain = log_likelihood(self.maxima[k - 1]) - log_likelihood(self.maxima[0]) - cost
        return FitAtK(memberships, m_step(table, memberships, Priors.WEAK), gain, history)


def _cut(tree: np.ndarray, k: int, table: DesignMatrix) -> np.ndarray:
    """Memberships. Outliers get no cluster: the tree is cut lower, and they are shared out."""
    for branches in range(k, min(FEW_ROWS * k, len(table)) if table.numbers.width else k):
        labels = np.unique(cut_tree(tree, branches), return_inverse=True)[1]
        if (is_large := _are_large(labels, table, branches)).sum() == k:
            return np.where(
                is_large[labels, None], labels[:, None] == np.flatnonzero(is_large), 1 / k
            )
    return np.eye(k)[np.unique(cut_tree(tree, k), return_inverse=True)[1]]


def _are_large(labels: np.ndarray, table: DesignMatrix, k: int) -> np.ndarray:
    return np.bincount(labels, np.maximum(table.weights / table.units, 1), k) >= FEW_ROWS


def chance_gain(mixture: Mixture) -> float:
    """The most that k clusters were seen to gain on independent columns. It matters in wide tables.

    Empirical Bayes fits priors to each column free of charge, and each gains a multiple of log k.
    The priors are also centred on the table's own shares, which favours k clusters over one.
    A category of one row gains nothing. Small clusters gain less, and so do few columns.
    """
    table, k = mixture.table, len(mixture.sizes)
    if k == 1 or not mixture.emissions:
        return 0.0
    rows, firmest = table.weights.sum(), CONCENTRATIONS[-1]
    of_priors, free_shares = np.sum([each.chance_terms() for each in mixture.emissions], axis=0)
    centring = free_shares / 2 * np.log((firmest + rows) / (firmest + rows / k))
    scatter = CHANCE_ERRORS * np.sqrt(of_priors)
    gain = of_priors * np.log(k) * rows / (rows + FEW_ROWS * k) + centring + scatter
    return float(gain * np.sqrt(table.width / (table.width + rows)))


def merge_closest(fit: FitAtK) -> np.ndarray:
    """The memberships after one merge, by Ward's criterion on the Hellinger distance."""
    sizes = np.maximum(fit.mixture.sizes, 1e-100)
    centres = np.vstack([each.centres(sizes) for each in fit.mixture.emissions]).T.copy()
    one, other = np.triu_indices(len(sizes), 1)
    gaps = (centres[later:] - centres[later - 1] for later in range(1, len(sizes)))
    distances = np.concatenate([np.einsum("ij,ij->i", gap, gap) for gap in gaps])
    best = np.argmin(distances / (1 / sizes[one] + 1 / sizes[other]))
    merged = np.ascontiguousarray(np.delete(fit.memberships, other[best], axis=1))
    merged[:, one[best]] += fit.memberships[:, other[best]]
    return merged

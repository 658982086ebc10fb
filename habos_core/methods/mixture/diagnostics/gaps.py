"""What a fit has found: groups with gaps between them, slices of a gradient, or nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import xlogy

from habos_core.methods.encoding.items import binary_matrix
from habos_core.methods.mixture.constants import BINS, BLUR, MAX_DIP_SHARE, MIN_DIP_ERRORS
from habos_core.methods.mixture.design.matrix import DesignMatrix, Numbers
from habos_core.methods.mixture.em import log_evidence, log_evidence_of_one_cluster, run_em
from habos_core.methods.mixture.search import Search, chance_gain


class Cluster(NamedTuple):
    rows: np.ndarray  # of the sample
    counts: np.ndarray  # the respondents that each row stands for, whatever their survey weights

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(np.average(values[self.rows], axis=0, weights=self.counts))


def has_gaps(search: Search, k: int) -> bool:
    """Whether gaps part some of the k clusters from all the others."""
    return _falls_apart(search, k, _has_gap)


def has_structure(search: Search, k: int) -> bool:
    """A normal mixture also gains on independent columns, if they are not normal.

    So the columns must depend on one another when binned, or one of them must show a gap.
    """
    table = search.sample.table
    if not table.numbers.width:
        return True
    binned = _binned(table)
    of_one_cluster = log_evidence_of_one_cluster(binned)
    for memberships in (search.fit_at(k).memberships.copy(), search.tree_cut(2)):
        (run,) = run_em(binned, memberships)
        if log_evidence(memberships, run.mixture) - of_one_cluster > chance_gain(run.mixture):
            return True
    return _falls_apart(search, k, _has_gap_in_one_column)


def _falls_apart(
    search: Search, k: int, has_gap: Callable[[Search, Cluster, Cluster], bool]
) -> bool:
    """Whether some clusters cannot be reached from the first without crossing a gap."""
    table, labels = search.sample.table, search.fit_at(k).memberships.argmax(axis=1)
    counts = table.weights / table.units
    members = (np.flatnonzero(labels == each) for each in np.unique(labels))
    first, *apart = (Cluster(rows, counts[rows]) for rows in members)
    reached = [first]
    while reached and apart:
        one, others, apart = reached.pop(), apart, []
        for other in others:
            (apart if has_gap(search, one, other) else reached).append(other)
    return bool(apart)


def _has_gap(search: Search, one: Cluster, other: Cluster) -> bool:
    """On Fisher's discriminant axis, in the space of the principal components."""
    table, points = search.sample.table, search.points
    shift, counts = other.mean(points) - one.mean(points), np.r_[one.counts, other.counts]
    residuals = np.vstack([points[each.rows] - each.mean(points) for each in (one, other)])
    scatter, width = residuals.T @ (residuals * counts[:, None]), len(shift)
    # With few rows for each axis, some direction would part any two sets.
    ridge = np.trace(scatter) * (1 / width + 4 / len(counts)) + 1e-9 * counts.sum()
    axis = np.linalg.solve(scatter + ridge * np.eye(width), shift)
    contrast = np.zeros((len(table), 1))
    for sign, each in ((-1, one), (1, other)):
        contrast[each.rows] = sign / table.weights[each.rows].sum()
    # How far one changed answer moves a row, in the column that tells the two apart best.
    step = 2 * np.abs(table.counts(contrast)).max(initial=0) / (np.linalg.norm(shift) + 1e-100)
    along = points @ axis / (np.linalg.norm(axis) + 1e-100)
    return _dips(along, np.full(len(along), step), one, other)


def _has_gap_in_one_column(search: Search, one: Cluster, other: Cluster) -> bool:
    """In the measurement whose means differ most. Its step is that to the nearest other value.

    A value that most of a cluster shares, as the 0 of those without a plan, is a category, and one
    column's categories are no clusters.
    """
    values = np.nan_to_num(search.sample.table.numbers.values).astype(float)
    along = values[:, np.abs(other.mean(values) - one.mean(values)).argmax()]
    distinct, places = np.unique(along, return_inverse=True)
    spacing = np.diff(distinct, prepend=-np.inf, append=np.inf)
    steps = np.minimum(spacing[:-1], spacing[1:])[places]
    is_heap = any(
        2 * np.bincount(places[each.rows], each.counts).max() > each.counts.sum()
        for each in (one, other)
    )
    return not is_heap and _dips(along, steps, one, other)


def _dips(along: np.ndarray, steps: np.ndarray, one: Cluster, other: Cluster) -> bool:
    """Whether the two clusters' density dips between their medians. Both arrays go by row.

    A row is blurred by about half its step, so that discrete answers leave no gaps between their
    values. The depth is judged on the logit scale of the axis, as a trait piles up at the ends of
    its items' range. The errors are those of Poisson counts, by deviance.
    """
    low, high = (
        np.quantile(along[each.rows], 0.5, weights=each.counts, method="inverted_cdf")
        for each in (one, other)
    )
    rows, grid = np.r_[one.rows, other.rows], np.linspace(low, high, 13)
    blur = np.maximum(BLUR * steps[rows], abs(high - low) / 10 + 1e-100)
    least = blur.min()
    kernel = np.exp(-(((along[rows] - grid[:, None]) / blur) ** 2) / 2) * least / blur
    counts = np.sqrt(2) * kernel @ np.r_[one.counts, other.counts]  # with Poisson's variance
    peaks = _lower_peaks(counts)
    even = (counts + peaks) / 2 + 1e-300
    deviance = 2 * (xlogy(counts, counts / even) + xlogy(peaks, peaks / even))
    density = counts * (grid - along.min() + least) * (along.max() + least - grid)
    is_deep = density < MAX_DIP_SHARE * _lower_peaks(density)
    return bool((is_deep & (deviance > MIN_DIP_ERRORS**2)).any())


def _lower_peaks(curve: np.ndarray) -> np.ndarray:
    """At each place, the lower of the highest values on its two sides."""
    return np.minimum(np.maximum.accumulate(curve), np.maximum.accumulate(curve[::-1])[::-1])


def _binned(table: DesignMatrix) -> DesignMatrix:
    """The numbers become ordinal columns of about equal bins."""
    ranks = pd.DataFrame(table.numbers.values).rank(pct=True).to_numpy()
    (rows, width), items = ranks.shape, table.items
    codes = np.nan_to_num(np.ceil(ranks * BINS) - 1, nan=BINS).astype(int)
    ids, held = pd.factorize((codes + (BINS + 1) * np.arange(width)).ravel(), sort=True)
    bins = binary_matrix(ids, np.arange(rows + 1) * width, len(held))
    levels, (column, code) = [str(level + 1) for level in range(BINS)], np.divmod(held, BINS + 1)
    both = replace(
        items.with_matrix(sparse.hstack([items.matrix, bins], format="csr")),
        column=np.r_[items.column, items.n_columns + column],
        name=np.r_[items.name, np.array([*levels, None], object)[code]],
    )
    scales = table.scales | {items.n_columns + each: levels for each in range(width)}
    is_implied = np.r_[table.is_implied, np.zeros(len(held), bool)]
    return DesignMatrix(
        both, table.weights, is_implied, Numbers.none(len(table)), scales, table.survey_units
    )

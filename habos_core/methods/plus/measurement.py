"""The measurements of the latent class model: normal, with one correlation matrix for all clusters.

Each cluster has its own means and variances. The correlations come from a few common factors
(Tipping and Bishop's probabilistic PCA), so that the work is linear in the columns.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from habos_core.methods.plus.constants import FEW_ROWS, MIN_RATING_VARIANCE, MIN_VARIANCE
from habos_core.methods.plus.normal import Normal
from habos_core.methods.plus.start import POWER_STEPS
from habos_core.methods.plus.table import EncodedTable
from habos_core.methods.runtime.blocks import LANES, load, load_row, spread, store, store_row
from habos_core.methods.runtime.kernel import inlined, kernel
from habos_core.methods.runtime.threads import stream_from_threads

MAX_FACTORS = LANES  # `_add_scatter` holds them in one block
NEGLIGIBLE_MEMBERSHIP = 1e-4  # skipping these saves a fifth of a large mixed fit


@dataclass(frozen=True)
class Measurements:
    table: EncodedTable
    normal: Normal
    variances: np.ndarray  # columns by clusters, like the next two
    mean_leverage: np.ndarray  # one row's share of the mean
    variance_leverage: np.ndarray
    axes: np.ndarray  # where the next step's subspace iteration starts
    parameter_cost: float  # in nats, by Laplace's approximation

    @classmethod
    def m_step(cls, table: EncodedTable, memberships: np.ndarray, before: Self | None) -> Self:
        numbers, k = table.numbers, memberships[:1].shape[1]
        moments = _over_pieces(table, memberships, _add_moments, (3, k, numbers.width))
        sizes, sums, squares = moments
        rows, averages = sizes.sum(axis=0), sums / np.maximum(sizes, 1e-300)
        scatter = np.maximum(squares - sums * averages, 0)
        pooled = (scatter.sum(axis=0) + 1) / np.maximum(rows + 1 - np.minimum(sizes, 1).sum(0), 1)
        pooled = np.maximum(pooled, MIN_RATING_VARIANCE * numbers.is_rating)
        usual = pooled + numbers.floors
        excess = (scatter / np.maximum(sizes - 1, 1) - pooled) / usual
        variance_rows = np.maximum(_prior_rows(sizes, excess**2 / 2), FEW_ROWS)
        variance_rows[numbers.is_rating] = 1e6 * (1 + rows.max())
        variances = (scatter + variance_rows * pooled) / (np.maximum(sizes - 1, 0) + variance_rows)
        variances += numbers.floors
        factors = _Factors.fit(table, memberships, averages, variances, scatter, rows, before)
        mean_rows = _prior_rows(sizes, averages**2 / (usual * factors.unique))
        means, sds = sums / (sizes + mean_rows), np.sqrt(variances * factors.unique)
        costs = (
            np.log1p(sizes / mean_rows)
            + mean_rows * means**2 / (usual * factors.unique)
            + np.log1p(sizes / variance_rows)
            + variance_rows * (usual / variances - 1 - np.log(usual / variances))
        )
        heights = -numbers.freedom * np.log(sds * math.sqrt(2 * math.pi))
        sds /= np.sqrt(numbers.freedom)
        leverages = (1 / (sizes + mean_rows), 1 / (sizes + variance_rows))
        means, sds, heights, variances, of_mean, of_variance = (
            np.ascontiguousarray(each.T) for each in (means, sds, heights, variances, *leverages)
        )
        normal = Normal(means, sds, heights, factors.loadings)
        parameter_cost = float(costs.sum() / 2 + factors.parameter_cost)
        return cls(table, normal, variances, of_mean, of_variance, factors.axes, parameter_cost)

    def add_leave_one_out(self, piece: slice, left_out: np.ndarray, scores: np.ndarray) -> None:
        """Adds each row's log-density, less `left_out`, its part of the means and variances."""
        means, sds, heights, loadings = self.normal
        factors = loadings.shape[1]
        precision = np.eye(factors) + loadings.T @ loadings
        cells = (means, 1 / sds, heights, 1 / self.variances, self.mean_leverage)
        _add_log_density(
            self.table.numbers.values[piece],
            left_out,
            *cells,
            self.variance_leverage / 2,
            loadings,
            precision,
            np.empty_like(precision),
            np.empty((factors, LANES)),
            scores,
        )

    def log_evidence(self, memberships: np.ndarray) -> float:
        """Laplace's approximation."""
        fit = 0.0
        for piece in self.table.pieces:
            density = np.zeros_like(members := memberships[piece])
            self.add_leave_one_out(piece, np.zeros_like(members), density)
            fit += self.table.weights[piece] @ np.einsum("ij,ij->i", members, density)
        return float(fit - self.parameter_cost)

    @property
    def n_parameters(self) -> int:
        numbers, (width, k) = self.table.numbers, self.variances.shape
        correlated, factors = int(numbers.is_correlated.sum()), self.axes.shape[1]
        variances = int(np.where(numbers.is_rating, 1, k).sum())
        return (
            k * width
            + variances
            + min(correlated * factors - math.comb(factors, 2), math.comb(correlated, 2))
        )


def _prior_rows(sizes: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """How many rows a column's prior is worth: one over its variance, by moments.

    `squares` (clusters by columns) are deviations that chance alone would make 1 / size.
    """
    rows = sizes.sum(axis=0)
    beyond_chance = squares - (1 - 1 / len(sizes)) / np.maximum(sizes, 1e-9)
    variance = (sizes * beyond_chance).sum(axis=0) / (rows + 1e-300)
    return np.asarray(1 / np.maximum(variance, 1 / (1 + rows)))


class _Factors(NamedTuple):
    loadings: np.ndarray  # as in `Normal`
    unique: np.ndarray  # the share of each column's variance that the factors leave
    axes: np.ndarray
    parameter_cost: float

    @classmethod
    def fit(
        cls,
        table: EncodedTable,
        memberships: np.ndarray,
        means: np.ndarray,
        variances: np.ndarray,
        scatter: np.ndarray,
        rows: np.ndarray,
        before: Measurements | None,
    ) -> Self:
        """From the residuals' correlations, shrunk by rows / (rows + columns)."""
        is_correlated = table.numbers.is_correlated
        width, n = int(is_correlated.sum()), rows.max() + 1
        if width < 2:
            nothing = np.zeros((len(rows), 0))
            return cls(nothing, np.ones(len(rows)), nothing, 0.0)
        scales = is_correlated / np.sqrt(variances * (rows + 1))
        axes, values = _leading_axes(table, memberships, means, scales, before)
        # Chance alone spreads eigenvalues up to this multiple of their mean (Marchenko and Pastur).
        edge = (1 + math.sqrt(width / n)) ** 2
        rest = max((scatter * scales**2).sum() - values.sum(), 0) / max(width - len(values), 1)
        loadings = axes * np.sqrt(np.maximum(values - rest * edge, 0) * n / (n + width))
        loadings /= np.sqrt(np.maximum((loadings**2).sum(1) / (1 - MIN_VARIANCE), 1))[:, None]
        unique = 1 - (loadings**2).sum(axis=1)
        costs = (width - 1) / 2 * np.log1p(n / width * np.maximum(values - edge, 0)).sum()
        return cls(np.ascontiguousarray(loadings / np.sqrt(unique)[:, None]), unique, axes, costs)


def _leading_axes(
    table: EncodedTable,
    memberships: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
    before: Measurements | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvectors and values of the residuals' scatter, by Nyström steps of subspace iteration."""
    is_correlated = table.numbers.is_correlated
    width, correlated = len(is_correlated), int(is_correlated.sum())
    count = min(correlated, MAX_FACTORS)
    if before:
        axes = before.axes
    else:
        start = np.random.default_rng(0).standard_normal((width, count))
        axes = np.linalg.qr(start * is_correlated[:, None])[0]
    for _ in range(1 if before or count == correlated else POWER_STEPS):
        axes = np.ascontiguousarray(axes)
        image = _over_pieces(table, memberships, _add_scatter, axes.shape, means, scales, axes)
        image += 1e-9 * axes  # keeps the rank
        values, rotation = np.linalg.eigh(axes.T @ image)
        axes, roots, _ = np.linalg.svd(image @ rotation / np.sqrt(values), full_matrices=False)
    return axes, roots**2


def _over_pieces(
    table: EncodedTable,
    memberships: np.ndarray,
    add: Callable[..., None],
    shape: tuple[int, ...],
    *given: np.ndarray,
) -> np.ndarray:
    def work(piece: slice) -> np.ndarray:
        sums = np.zeros(shape)
        add(table.numbers.values[piece], table.weights[piece], memberships[piece], *given, sums)
        return sums

    return np.asarray(sum(stream_from_threads(work, table.pieces, "Refining")))


@kernel
def _add_moments(
    values: np.ndarray, weights: np.ndarray, memberships: np.ndarray, sums: np.ndarray
) -> None:
    """sums[p, cluster, column] gains weight * membership * x**p, for p = 0, 1, 2."""
    for row in range(len(values)):
        for cluster in range(memberships.shape[1]):
            if memberships[row, cluster] > NEGLIGIBLE_MEMBERSHIP:
                weight = weights[row] * memberships[row, cluster]
                for column in range(values.shape[1]):
                    x = values[row, column]
                    if not math.isnan(x):
                        sums[0, cluster, column] += weight
                        sums[1, cluster, column] += weight * x
                        sums[2, cluster, column] += weight * x * x


@kernel
def _add_scatter(
    values: np.ndarray,
    weights: np.ndarray,
    memberships: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
    axes: np.ndarray,
    image: np.ndarray,
) -> None:
    """image, columns by factors, gains weight * membership * z z' axes; z = (x - mean) scale."""
    for row in range(len(values)):
        for cluster in range(memberships.shape[1]):
            if memberships[row, cluster] > NEGLIGIBLE_MEMBERSHIP:
                along = spread(0.0)
                for column in range(values.shape[1]):
                    z = (values[row, column] - means[cluster, column]) * scales[cluster, column]
                    if not math.isnan(z):
                        along = along + load_row(axes, column, 0) * z
                along = along * (weights[row] * memberships[row, cluster])
                for column in range(values.shape[1]):
                    z = (values[row, column] - means[cluster, column]) * scales[cluster, column]
                    if not math.isnan(z):
                        store_row(image, column, 0, load_row(image, column, 0) + along * z)


@inlined
def _factorise(
    cells: np.ndarray, loadings: np.ndarray, whole: np.ndarray, root: np.ndarray
) -> float:
    """Cholesky's root of I + W'W over the observed cells' loadings W, and its log-determinant.

    The diagonal of `root` holds reciprocals.
    """
    for a in range(len(root)):
        for b in range(a + 1):
            root[a, b] = whole[a, b]
    for column in range(len(cells)):
        if math.isnan(cells[column]):
            for a in range(len(root)):
                for b in range(a + 1):
                    root[a, b] -= loadings[column, a] * loadings[column, b]
    determinant = 1.0
    for a in range(len(root)):
        for b in range(a + 1):
            rest = root[a, b]
            for c in range(b):
                rest -= root[a, c] * root[b, c]
            root[a, b] = 1 / math.sqrt(rest) if a == b else rest * root[b, b]
        determinant /= root[a, a]
    return math.log(determinant)


@kernel
def _add_log_density(
    values: np.ndarray,
    left_out: np.ndarray,
    means: np.ndarray,
    inverse_sds: np.ndarray,
    heights: np.ndarray,
    precisions: np.ndarray,
    mean_leverage: np.ndarray,
    variance_leverage: np.ndarray,
    loadings: np.ndarray,
    whole: np.ndarray,
    root: np.ndarray,
    along: np.ndarray,
    scores: np.ndarray,
) -> None:
    """`Normal.log_density`, eight clusters at a time. Parameters are columns by clusters.

    Leaving a share s out stretches a residual r by 1 / (1 - s * mean_leverage), which is exact.
    Out of the variance v it costs s * variance_leverage * (r^2 / v - 1)^2, to first order.
    """
    was_complete, volume = False, 0.0
    for row in range(len(values)):
        cells, is_complete = values[row], True
        for x in cells:
            is_complete &= not math.isnan(x)
        if not (is_complete and was_complete):
            volume = _factorise(cells, loadings, whole, root)
        was_complete = is_complete
        for lane in range(0, left_out.shape[1], LANES):
            share, score, squares = load_row(left_out, row, lane), spread(-volume), spread(0.0)
            for factor in range(len(along)):
                store(along, factor * LANES, squares)
            for column in range(len(cells)):
                if math.isnan(cells[column]):
                    continue
                residual = cells[column] - load_row(means, column, lane)
                excess = residual * residual * load_row(precisions, column, lane) - 1.0
                cost = share * load_row(variance_leverage, column, lane) * excess * excess
                score = score + (load_row(heights, column, lane) - cost)
                kept = 1.0 - share * load_row(mean_leverage, column, lane)
                z = residual * load_row(inverse_sds, column, lane) / kept
                squares = squares + z * z
                for factor in range(len(along)):
                    at = factor * LANES
                    store(along, at, load(along, at) + z * loadings[column, factor])
            for factor in range(len(along)):
                shared = load(along, factor * LANES)
                for earlier in range(factor):
                    shared = shared - load(along, earlier * LANES) * root[factor, earlier]
                shared = shared * root[factor, factor]
                store(along, factor * LANES, shared)
                squares = squares - shared * shared
            store_row(scores, row, lane, load_row(scores, row, lane) + score - 0.5 * squares)

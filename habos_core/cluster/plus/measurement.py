"""The measurements of the latent class model: normal, with one correlation matrix for all clusters.

Each cluster has its own means and variances. The correlations come from a few common factors
(Tipping and Bishop's probabilistic PCA), so that the work is linear in the columns.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from habos_core.cluster.plus.normal import Normal
from habos_core.cluster.plus.table import EncodedTable
from habos_core.runtime.blocks import LANES, load, load_row, spread, store, store_row
from habos_core.runtime.kernel import inlined, kernel
from habos_core.runtime.threads import stream_from_threads

MAX_FACTORS = LANES
# A cluster's variance is mixed with this many rows' worth of the pooled one.
POOLED_ROWS = 5.0
MIN_UNIQUE_SHARE = 0.005  # of a column's variance inside a cluster, which no factor explains
COLD_POWER_STEPS = 4
NEGLIGIBLE_MEMBERSHIP = 1e-4


@dataclass(frozen=True)
class Measurements:
    table: EncodedTable
    normal: Normal
    variances: np.ndarray  # columns by clusters, like the next two
    mean_leverage: np.ndarray  # one row's share of the mean
    variance_leverage: np.ndarray
    axes: np.ndarray  # where the next step's subspace iteration starts
    occam_factor: float  # minus its logarithm

    @classmethod
    def m_step(cls, table: EncodedTable, memberships: np.ndarray, before: Self | None) -> Self:
        """A column's means are shrunk to 0 as far as their spread, by moments, asks."""
        numbers, k = table.numbers, memberships[:1].shape[1]
        shape = (3, k, numbers.width)
        sizes, sums, squares = _over_pieces(table, memberships, _add_moments, shape)
        rows = sizes.sum(axis=0)
        between = (sums**2 / np.maximum(sizes, 1e-300)).sum(axis=0)
        within = (np.maximum(squares.sum(axis=0) - between, 0) + 1) / (rows + 1) + numbers.floors
        mean_rows = np.maximum(rows / np.maximum(between / within - (k - 1), 1), 1e-3)
        means = sums / (sizes + mean_rows)
        scatter = np.maximum(squares - means * (2 * sums - sizes * means), 0)
        pooled = (scatter.sum(axis=0) + 1) / (rows + 1)
        variance_rows = np.where(numbers.is_rating, 1e6 * (rows + 1), POOLED_ROWS)
        variances = (scatter + variance_rows * pooled) / (sizes + variance_rows) + numbers.floors
        # With these, the scatter of the residuals is their correlation matrix, shrunk towards 0.
        scales = numbers.is_correlated / np.sqrt(
            variances * (rows + numbers.is_correlated.sum() + 1)
        )
        trace = float((scatter * scales**2).sum())
        loadings, axes = _factors(table, memberships, means, scales, trace, before)
        explained = (loadings**2).sum(axis=1)
        loadings /= np.sqrt(np.maximum(explained / (1 - MIN_UNIQUE_SHARE), 1))[:, None]
        unique = 1 - (loadings**2).sum(axis=1)[:, None]
        sds = np.ascontiguousarray(np.sqrt(variances.T * unique))
        heights = -np.log(sds * math.sqrt(2 * math.pi))
        return cls(
            table,
            Normal(means.T.copy(), sds, heights, np.ascontiguousarray(loadings / np.sqrt(unique))),
            variances.T.copy(),
            (1 / (sizes + mean_rows)).T.copy(),
            (1 / (sizes + variance_rows)).T.copy(),
            axes,
            float((np.log1p(sizes / mean_rows) + np.log1p(sizes / variance_rows)).sum() / 2),
        )

    def add_leave_one_out(self, piece: slice, own: np.ndarray, scores: np.ndarray) -> None:
        """Adds each row's log-density, less `own`, its part of the means and variances."""
        means, sds, heights, loadings = self.normal
        factors = loadings.shape[1]
        precision = np.eye(factors) + loadings.T @ loadings
        cells = (means, 1 / sds, heights, 1 / self.variances, self.mean_leverage)
        _add_log_density(
            self.table.numbers.values[piece],
            own,
            *cells,
            self.variance_leverage / 2,
            loadings,
            precision,
            np.empty_like(precision),
            np.empty((factors, LANES)),
            scores,
        )

    def log_evidence(self, memberships: np.ndarray) -> float:
        """Laplace's approximation. The correlations cost the same at every k."""
        density = np.zeros_like(memberships)
        self.add_leave_one_out(slice(None), np.zeros_like(memberships), density)
        fit = self.table.weights @ np.einsum("ij,ij->i", memberships, density)
        return float(fit - self.occam_factor)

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


def _factors(
    table: EncodedTable,
    memberships: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
    trace: float,
    before: Measurements | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Loadings and axes of the residuals' scatter, by Nyström steps of subspace iteration."""
    is_correlated = table.numbers.is_correlated
    width, correlated = len(is_correlated), int(is_correlated.sum())
    if correlated < 2:
        return np.zeros((width, 0)), np.zeros((width, 0))
    count = min(correlated, MAX_FACTORS)
    if before:
        axes = before.axes
    else:
        start = np.random.default_rng(0).standard_normal((width, count))
        axes = np.linalg.qr(start * is_correlated[:, None])[0]
    for _ in range(1 if before or count == correlated else COLD_POWER_STEPS):
        axes = np.ascontiguousarray(axes)
        image = _over_pieces(table, memberships, _add_scatter, axes.shape, means, scales, axes)
        image += 1e-9 * axes  # keeps the rank
        values, rotation = np.linalg.eigh(axes.T @ image)
        axes, roots, _ = np.linalg.svd(image @ rotation / np.sqrt(values), full_matrices=False)
    rest = max(trace - (roots**2).sum(), 0) / max(correlated - count, 1)
    return axes * np.sqrt(np.maximum(roots**2 - rest, 0)), axes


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
    own: np.ndarray,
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

    Leaving `own` out stretches a residual r by 1 / (1 - own * mean_leverage), which is exact. Out
    of the variance v it costs own * variance_leverage * (r^2 / v - 1)^2, to first order.
    """
    was_complete, volume = False, 0.0
    for row in range(len(values)):
        cells, is_complete = values[row], True
        for x in cells:
            is_complete &= not math.isnan(x)
        if not (is_complete and was_complete):
            volume = _factorise(cells, loadings, whole, root)
        was_complete = is_complete
        for lane in range(0, own.shape[1], LANES):
            share, score, squares = load_row(own, row, lane), spread(-volume), spread(0.0)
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

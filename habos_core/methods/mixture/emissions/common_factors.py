"""The correlations of measurements inside the clusters, as a few common factors.

This is Tipping and Bishop's probabilistic PCA, so the work is linear in the columns.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from habos_core.methods.mixture.constants import MIN_VARIANCE, POWER_STEPS
from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.runtime.kernel import kernel
from habos_core.methods.runtime.threads import row_slices, stream_from_threads

MAX_FACTORS = 8
NEGLIGIBLE_MEMBERSHIP = 1e-4  # skipping these saves a fifth of a large mixed fit
CELLS_PER_PIECE = 100_000  # so that a piece's residuals stay in the processor's cache


class CommonFactors(NamedTuple):
    loadings: np.ndarray  # as in `Normal`
    unique: np.ndarray  # the share of each column's variance that the factors leave
    axes: np.ndarray  # where the next step's subspace iteration starts
    parameter_cost: float  # in nats

    @classmethod
    def none(cls, width: int) -> Self:
        return cls(np.zeros((width, 0)), np.ones(width), np.zeros((width, 0)), 0.0)

    @classmethod
    def fit(
        cls,
        table: DesignMatrix,
        memberships: np.ndarray,
        means: np.ndarray,
        variances: np.ndarray,
        scatter: np.ndarray,
        rows: np.ndarray,
        previous: Self | None,
    ) -> Self:
        """From the residuals' correlations, shrunk by rows / (rows + columns)."""
        is_correlated = table.numbers.is_correlated
        width, n = int(is_correlated.sum()), rows.max() + 1
        if width < 2:
            return cls.none(len(rows))
        scales = is_correlated / np.sqrt(variances * (rows + 1))
        start = previous.axes if previous else None
        axes, values = _leading_axes(table, memberships, means, scales, start)
        # Chance alone spreads eigenvalues up to this multiple of their mean (Marchenko and Pastur).
        edge = (1 + math.sqrt(width / n)) ** 2
        rest = max((scatter * scales**2).sum() - values.sum(), 0) / max(width - len(values), 1)
        loadings = axes * np.sqrt(np.maximum(values - rest * edge, 0) * n / (n + width))
        loadings /= np.sqrt(np.maximum((loadings**2).sum(1) / (1 - MIN_VARIANCE), 1))[:, None]
        unique = 1 - (loadings**2).sum(axis=1)
        costs = (width - 1) / 2 * np.log1p(n / width * np.maximum(values - edge, 0)).sum()
        return cls(np.ascontiguousarray(loadings / np.sqrt(unique)[:, None]), unique, axes, costs)


def _leading_axes(
    table: DesignMatrix,
    memberships: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
    before: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvectors and values of the residuals' scatter, by Nyström steps of subspace iteration."""
    is_correlated = table.numbers.is_correlated
    width, correlated = len(is_correlated), int(is_correlated.sum())
    count = min(correlated, MAX_FACTORS)
    if before is not None:
        axes = before
    else:
        start = np.random.default_rng(0).standard_normal((width, count))
        axes = np.linalg.qr(start * is_correlated[:, None])[0]
    for _ in range(1 if before is not None or count == correlated else POWER_STEPS):
        image = _scatter_times(axes, table, memberships, means, scales)
        image += 1e-9 * axes  # keeps the rank
        values, rotation = np.linalg.eigh(axes.T @ image)
        axes, roots, _ = np.linalg.svd(image @ rotation / np.sqrt(values), full_matrices=False)
    return axes, roots**2


def _scatter_times(
    axes: np.ndarray,
    table: DesignMatrix,
    memberships: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
) -> np.ndarray:
    """Z'Z axes, where Z has a row for each member of each cluster."""

    def work(piece: slice) -> np.ndarray:
        values, weights = table.numbers.values[piece], table.weights[piece]
        residuals = _residuals(values, weights, memberships[piece], means, scales)
        return np.asarray(residuals.T @ (residuals @ axes))

    pieces = row_slices(len(table), 1 + CELLS_PER_PIECE // len(axes))
    return np.asarray(sum(stream_from_threads(work, pieces, "Refining")))


@kernel
def _residuals(
    values: np.ndarray,
    weights: np.ndarray,
    memberships: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
) -> np.ndarray:
    """(x - mean) * scale * sqrt(weight * membership), and 0 where x is missing."""
    count = 0
    for membership in memberships.flat:
        count += membership > NEGLIGIBLE_MEMBERSHIP
    residuals, filled = np.empty((count, values.shape[1])), np.uint64(0)
    for row in range(len(values)):
        for cluster in range(memberships.shape[1]):
            if memberships[row, cluster] > NEGLIGIBLE_MEMBERSHIP:
                root = math.sqrt(weights[row] * memberships[row, cluster])
                for column in range(values.shape[1]):
                    z = (values[row, column] - means[cluster, column]) * scales[cluster, column]
                    residuals[filled, column] = 0.0 if math.isnan(z) else z * root
                filled += np.uint64(1)
    return residuals

"""Measurements and batteries of ratings: normal, with one correlation matrix for all clusters.

Each cluster has its own means and variances.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from habos_core.methods.mixture.constants import CHANCE_OF_SCALE, FEW_ROWS, MIN_RATING_VARIANCE
from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.emissions.base import Emission, Priors
from habos_core.methods.mixture.emissions.common_factors import (
    NEGLIGIBLE_MEMBERSHIP,
    CommonFactors,
)
from habos_core.methods.mixture.emissions.gaussian_density import log_density
from habos_core.methods.mixture.normal import Normal
from habos_core.methods.mixture.parameters import Parameters
from habos_core.methods.runtime.kernel import kernel
from habos_core.methods.runtime.threads import stream_from_threads

TOLERANCE_PER_COLUMN = 1e-5


@dataclass(frozen=True)
class Gaussian(Emission):
    table: DesignMatrix
    means: np.ndarray  # clusters by columns, like the next three
    variances: np.ndarray
    mean_leverage: np.ndarray  # one row's share of the mean
    variance_leverage: np.ndarray
    freedom: np.ndarray  # by column, as in `Numbers`
    factors: CommonFactors
    parameter_cost: float  # in nats, by Laplace's approximation

    @classmethod
    def has_columns(cls, table: DesignMatrix) -> bool:
        return table.numbers.width > 0

    @classmethod
    def m_step(
        cls,
        table: DesignMatrix,
        memberships: np.ndarray,
        priors: Priors,
        previous: Self | None = None,
    ) -> Self:
        """The priors come from moments, which is so cheap that every step estimates them."""
        numbers, (sizes, sums, squares) = table.numbers, _moments(table, memberships)
        rows, averages = sizes.sum(axis=0), sums / np.maximum(sizes, 1e-300)
        scatter = np.maximum(squares - sums * averages, 0)
        if priors is Priors.NONE:
            variances = np.maximum(scatter / np.maximum(sizes, 1e-300), numbers.floors)
            nothing, factors = np.zeros_like(sizes), CommonFactors.none(numbers.width)
            return cls(table, averages, variances, nothing, nothing, factors.unique, factors, 0.0)
        pooled = (scatter.sum(axis=0) + 1) / np.maximum(rows + 1 - np.minimum(sizes, 1).sum(0), 1)
        pooled = np.maximum(pooled, MIN_RATING_VARIANCE * numbers.is_rating)
        usual = pooled + numbers.floors
        excess = (scatter / np.maximum(sizes - 1, 1) - pooled) / usual
        variance_rows = np.maximum(_prior_rows(sizes, excess**2 / 2), FEW_ROWS)
        variance_rows[numbers.is_rating] = 1e6 * (1 + rows.max())
        variances = (scatter + variance_rows * pooled) / (np.maximum(sizes - 1, 0) + variance_rows)
        variances += numbers.floors
        earlier = previous.factors if previous else None
        factors = CommonFactors.fit(table, memberships, averages, variances, scatter, rows, earlier)
        mean_rows = _prior_rows(sizes, averages**2 / (usual * factors.unique))
        means = sums / (sizes + mean_rows)
        costs = (
            np.log1p(sizes / mean_rows)
            + mean_rows * means**2 / (usual * factors.unique)
            + np.log1p(sizes / variance_rows)
            + variance_rows * (usual / variances - 1 - np.log(usual / variances))
        )
        leverages = (1 / (sizes + mean_rows), 1 / (sizes + variance_rows))
        parameter_cost = float(costs.sum() / 2 + factors.parameter_cost)
        return cls(table, means, variances, *leverages, numbers.freedom, factors, parameter_cost)

    def log_likelihood(self, piece: slice, left_out: np.ndarray) -> np.ndarray:
        sds, heights = self._sds_and_heights()
        loadings = self.factors.loadings.compress(self.factors.loadings.any(axis=0), axis=1)
        return log_density(
            self.table.numbers.values[piece],
            left_out,
            *(self.means, sds, heights, self.variances),
            *(self.mean_leverage, self.variance_leverage),
            loadings,
            np.eye(loadings.shape[1]) + loadings.T @ loadings,
        )

    @property
    def tolerance_at_rest(self) -> float:
        """An M-step brings the factors only one step nearer, unless they span all columns."""
        correlated = int(self.table.numbers.is_correlated.sum())
        is_iterative = 0 < self.factors.axes.shape[1] < correlated
        return TOLERANCE_PER_COLUMN * correlated if is_iterative else math.inf

    def log_evidence(self, memberships: np.ndarray) -> float:
        """Laplace's approximation."""
        fit = 0.0
        for piece in self.table.pieces:
            density = self.log_likelihood(piece, np.zeros_like(members := memberships[piece]))
            fit += self.table.weights[piece] @ np.einsum("ij,ij->i", members, density)
        return float(fit - self.parameter_cost)

    def chance_terms(self) -> tuple[float, float]:
        """A measurement has priors for its means and its variances, and a rating for its means."""
        numbers = self.table.numbers
        return CHANCE_OF_SCALE * (2 * numbers.width - numbers.is_rating.sum()), 0.0

    def centres(self, sizes: np.ndarray) -> np.ndarray:
        pooled = np.average(self.variances, axis=0, weights=sizes)
        return np.asarray(self.means / np.sqrt(4 * pooled)).T

    def write_to(self, parameters: Parameters) -> None:
        means, sds, heights = (each.T.copy() for each in (self.means, *self._sds_and_heights()))
        parameters.normal = Normal(means, sds, heights, self.factors.loadings)

    def _sds_and_heights(self) -> tuple[np.ndarray, np.ndarray]:
        sds = np.sqrt(self.variances * self.factors.unique)
        return sds / np.sqrt(self.freedom), -self.freedom * np.log(sds * math.sqrt(2 * math.pi))


def _prior_rows(sizes: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """How many rows a column's prior is worth: one over its variance, by moments.

    `squares` (clusters by columns) are deviations that chance alone would make 1 / size.
    """
    rows = sizes.sum(axis=0)
    beyond_chance = squares - (1 - 1 / len(sizes)) / np.maximum(sizes, 1e-9)
    variance = (sizes * beyond_chance).sum(axis=0) / (rows + 1e-300)
    return np.asarray(1 / np.maximum(variance, 1 / (1 + rows)))


def _moments(table: DesignMatrix, memberships: np.ndarray) -> np.ndarray:
    """The sums of weight * membership * x**p, for p = 0, 1, 2: each clusters by columns."""

    def work(piece: slice) -> np.ndarray:
        members = memberships[piece]
        moments = np.zeros((3, members.shape[1], table.numbers.width))
        _add_moments(table.numbers.values[piece], table.weights[piece], members, *moments)
        return moments

    return np.asarray(sum(stream_from_threads(work, table.pieces, "Refining")))


@kernel
def _add_moments(
    values: np.ndarray,
    weights: np.ndarray,
    memberships: np.ndarray,
    sizes: np.ndarray,
    sums: np.ndarray,
    squares: np.ndarray,
) -> None:
    for row in range(len(values)):
        for cluster in range(memberships.shape[1]):
            if memberships[row, cluster] > NEGLIGIBLE_MEMBERSHIP:
                weight = weights[row] * memberships[row, cluster]
                for column in range(values.shape[1]):
                    is_missing = math.isnan(values[row, column])
                    x = 0.0 if is_missing else values[row, column]
                    sizes[cluster, column] += 0.0 if is_missing else weight
                    sums[cluster, column] += weight * x
                    squares[cluster, column] += weight * x * x

"""Ordinal columns: nominal ones whose prior leans along the scale.

A cluster's prior shares are the column's, times exp(tilt * score of the level): the
adjacent-category logit model. Empirical Bayes sets how firmly the clusters are held to that, so a
true scale costs about one parameter a cluster, and codes that only look like one keep their counts.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln, softmax

from habos_core.methods.mixture.constants import CHANCE_OF_SCALE, CONCENTRATIONS
from habos_core.methods.mixture.design.matrix import DesignMatrix, Levels
from habos_core.methods.mixture.emissions.dirichlet import Dirichlet
from habos_core.methods.mixture.emissions.nominal import Nominal
from habos_core.methods.runtime.kernel import kernel

UNTILTED_SHARE = 1e-3  # of the prior, which keeps every level possible in every cluster


@dataclass(frozen=True)
class Tilts:
    """Columns by clusters, but for `shares` and `leverage`, which are levels by clusters."""

    sizes: np.ndarray
    shares: np.ndarray
    leverage: np.ndarray  # the part of a level's share that one row at that level has brought about
    information: np.ndarray  # of one row, over that of the tilts' normal prior
    surprise: np.ndarray  # the tilt's square over its prior variance

    @classmethod
    def fit(cls, levels: Levels, counts: np.ndarray) -> Self:
        """The posterior mode. Each column's prior variance is estimated by moments."""
        column, scores, total = levels.column, levels.scores[:, None], levels.sums
        sizes, observed = total(counts) + 1e-300, total(counts * scores)
        between = (observed**2 / sizes).sum(axis=1, keepdims=True) - (counts.shape[1] - 1)
        precision = np.maximum(sizes.sum(axis=1, keepdims=True) / np.maximum(between, 1), 1e-3)
        tilts, variance = np.empty((2, *sizes.shape))
        shares, squares = np.empty((2, *counts.shape))
        ends = np.append(levels.starts, len(column))
        given = (ends, levels.shares, levels.scores, sizes, observed, precision)
        _find_modes(*given, tilts, variance, shares, squares)
        leverage = squares / (sizes * variance + precision)[column]
        return cls(sizes, shares, leverage, variance / precision, tilts**2 * precision)

    def costs(self, concentrations: np.ndarray) -> np.ndarray:
        """Laplace's, in nats, columns by concentrations. Under a weak prior, rows tell little."""
        sizes, concentration = self.sizes[:, None], concentrations[:, :, None]
        design_effect = (sizes + concentration) / (1 + concentration)
        cost = np.log1p(self.information[:, None] * sizes / design_effect)
        cost += self.surprise[:, None] / np.maximum(design_effect, 1)
        return np.asarray(cost.sum(axis=2) / 2)


@dataclass(frozen=True)
class Ordinal(Nominal):
    """The tilted prior enters `counts` as imagined rows. Without priors it is `Nominal`."""

    observed: np.ndarray  # the counts of real rows
    imagined: np.ndarray
    tilts: Tilts

    CHANCE = CHANCE_OF_SCALE

    @staticmethod
    def own_items(table: DesignMatrix) -> np.ndarray:
        return table.is_ordinal

    @classmethod
    def _shrunk(
        cls, table: DesignMatrix, is_own: np.ndarray, counts: np.ndarray, prior: Dirichlet | None
    ) -> Self:
        levels, imagined = table.levels, np.zeros_like(counts)
        tilts = Tilts.fit(levels, counts[levels.items])
        if prior is None:
            concentrations = _concentrations(levels, counts[levels.items], tilts)
            prior = Dirichlet.of(table, UNTILTED_SHARE * concentrations)
        rows = prior.concentrations[levels.column, None] / UNTILTED_SHARE
        imagined[levels.items] = tilts.shares * rows
        return cls(table, is_own, counts + imagined, prior, counts, imagined, tilts)

    def log_evidence(self, memberships: np.ndarray) -> float:
        of_imagined = self.prior.log_marginal_likelihood(self.table, self.imagined)
        cost = self.tilts.costs(self.prior.concentrations[:, None] / UNTILTED_SHARE).sum()
        return float(super().log_evidence(memberships) - of_imagined - cost)

    def centres(self, sizes: np.ndarray) -> np.ndarray:
        return np.asarray(np.sqrt(self.observed / sizes))

    def _linear_changes(self) -> np.ndarray:
        """A row also leaves the tilt, to first order."""
        items, changes = self.table.levels.items, super()._linear_changes()
        rest = np.maximum(self.observed[items] - 1, 0) + self.prior.pseudo_counts[items, None]
        imagined = self.imagined[items]
        changes[items] += np.log((rest + imagined / (1 + self.tilts.leverage)) / (rest + imagined))
        return changes


def _concentrations(levels: Levels, counts: np.ndarray, tilts: Tilts) -> np.ndarray:
    """Each column's posterior mean of log concentration, on a grid that grows with its levels."""
    grid = np.outer(np.bincount(levels.column) / 2, CONCENTRATIONS)[:, :, None]
    pseudo = (tilts.shares + UNTILTED_SHARE * levels.shares[:, None])[:, None] * grid[levels.column]
    gained = levels.sums((gammaln(counts[:, None] + pseudo) - gammaln(pseudo)).sum(axis=2))
    lost = (gammaln(tilts.sizes[:, None] + grid) - gammaln(grid)).sum(axis=2)
    belief = softmax(gained - lost - tilts.costs(grid[:, :, 0]), axis=1)
    return np.asarray(np.exp((belief * np.log(grid[:, :, 0])).sum(axis=1)))


@kernel
def _find_modes(
    ends: np.ndarray,
    overall: np.ndarray,
    scores: np.ndarray,
    sizes: np.ndarray,
    observed: np.ndarray,
    precision: np.ndarray,
    tilts: np.ndarray,
    variances: np.ndarray,
    shares: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Solves observed = size * E[score] + precision * tilt, by Newton's steps that must shrink.

    Column c has the levels `ends[c] : ends[c + 1]`. `tilts` and the scores' `variances` are columns
    by clusters; `shares`, and `squares` of a score less the mean, are levels by clusters.
    """
    for column in range(len(sizes)):
        for cluster in range(sizes.shape[1]):
            size, prior = sizes[column, cluster], precision[column, 0]
            tilt, step, longest = 0.0, 1.0, 1.0
            while abs(step) > 1e-4:
                total = mean = variance = 0.0
                for level in range(ends[column], ends[column + 1]):
                    odds = overall[level] * math.exp(min(tilt * scores[level], 50.0))
                    shares[level, cluster] = odds
                    total, mean = total + odds, mean + odds * scores[level]
                for level in range(ends[column], ends[column + 1]):
                    shares[level, cluster] /= total
                    squares[level, cluster] = (scores[level] - mean / total) ** 2
                    variance += shares[level, cluster] * squares[level, cluster]
                tilts[column, cluster], variances[column, cluster] = tilt, variance
                slope = observed[column, cluster] - size * mean / total - prior * tilt
                step = max(-longest, min(slope / (size * variance + prior), longest))
                tilt, longest = tilt + step, 0.9 * longest

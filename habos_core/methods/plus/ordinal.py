"""The ordinal columns of the latent class model: nominal ones, whose prior leans along the scale.

A cluster's prior shares are the column's, times exp(tilt * score of the level): the
adjacent-category logit model. Empirical Bayes sets how firmly the clusters are held to that, so a
true scale costs about one parameter a cluster, and codes that only look like one keep their counts.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln, softmax

from habos_core.methods.encoding.items import Rows
from habos_core.methods.plus.constants import STRENGTHS
from habos_core.methods.plus.nominal import Nominal, Prior
from habos_core.methods.plus.sums import sum_by_row
from habos_core.methods.plus.table import EncodedTable, Levels
from habos_core.methods.runtime.cached import cached_property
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

    def costs(self, strengths: np.ndarray) -> np.ndarray:
        """Laplace's, in nats, columns by strengths. Under a weak prior, rows tell little."""
        sizes, strength = self.sizes[:, None], strengths[:, :, None]
        design_effect = (sizes + strength) / (1 + strength)
        cost = np.log1p(self.information[:, None] * sizes / design_effect)
        cost += self.surprise[:, None] / np.maximum(design_effect, 1)
        return np.asarray(cost.sum(axis=2) / 2)


@dataclass(frozen=True)
class Ordinal:
    """All of a table's categories. The tilted prior enters the counts as imagined rows."""

    table: EncodedTable
    sums: np.ndarray  # from `table.sums`
    counts: np.ndarray  # items by clusters
    prior: Prior
    tilts: Tilts

    @classmethod
    def m_step(cls, table: EncodedTable, sums: np.ndarray, prior: Prior | None = None) -> Self:
        nominal, levels = Nominal.m_step(table, sums, prior), table.levels
        counts = nominal.counts[levels.items]
        tilts = Tilts.fit(levels, counts)
        if prior is None:
            strength = nominal.prior.strength
            strength[levels.columns] = UNTILTED_SHARE * _strengths(levels, counts, tilts)
            prior = Prior.of(table, strength, sums[-1].sum() + strength.max() / UNTILTED_SHARE)
        return cls(table, sums, nominal.counts, prior, tilts)

    def log_probabilities(self) -> np.ndarray:
        return self._smoothed.log_probabilities()

    def leave_one_out(self, rows: Rows, left_out: np.ndarray) -> np.ndarray:
        """A row leaves the counts exactly, and the tilt to first order."""
        constant, differences = self._tilt_losses
        return self._smoothed.leave_one_out(rows, left_out) + left_out * sum_by_row(
            rows, differences, constant
        )

    def log_evidence(self) -> float:
        imagined = Nominal(self.table, self.sums, self._imagined, self.prior)
        cost = self.tilts.costs(self._strength[:, None]).sum()
        return float(self._smoothed.log_evidence() - imagined.log_evidence() - cost)

    @cached_property
    def _strength(self) -> np.ndarray:
        return np.asarray(self.prior.strength[self.table.levels.columns] / UNTILTED_SHARE)

    @cached_property
    def _imagined(self) -> np.ndarray:
        levels, imagined = self.table.levels, np.zeros_like(self.counts)
        imagined[levels.items] = self.tilts.shares * self._strength[levels.column, None]
        return imagined

    @cached_property
    def _smoothed(self) -> Nominal:
        return Nominal(self.table, self.sums, self.counts + self._imagined, self.prior)

    @cached_property
    def _tilt_losses(self) -> tuple[np.ndarray, np.ndarray]:
        items, losses = self.table.levels.items, np.zeros_like(self.counts)
        rest = np.maximum(self.counts[items] - 1, 0) + self.prior.pseudo_counts[items, None]
        imagined = self._imagined[items]
        losses[items] = np.log((rest + imagined / (1 + self.tilts.leverage)) / (rest + imagined))
        return self.table.relative_to_implied(losses)


def _strengths(levels: Levels, counts: np.ndarray, tilts: Tilts) -> np.ndarray:
    """The posterior mean of each column's log strength, on a grid that grows with its levels."""
    grid = np.outer(np.bincount(levels.column) / 2, STRENGTHS)[:, :, None]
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

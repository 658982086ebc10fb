"""Nominal columns: independent inside a cluster, each with a Dirichlet prior."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from habos_core.methods.mixture.constants import (
    CHANCE_OF_NOMINAL,
    CONCENTRATIONS,
    USUAL_CATEGORIES,
)
from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.design.products import sum_by_row
from habos_core.methods.mixture.emissions.base import Emission, Priors
from habos_core.methods.mixture.emissions.dirichlet import Dirichlet, log_marginal_likelihoods
from habos_core.methods.mixture.parameters import Parameters
from habos_core.methods.mixture.posterior import rounded
from habos_core.methods.runtime.cached import cached_property
from habos_core.methods.runtime.kernel import kernel

FIXED_CONCENTRATIONS = {Priors.WEAK: 1.0, Priors.NONE: 1e-6}  # the last only avoids log 0


@dataclass(frozen=True)
class Nominal(Emission):
    """p(category | cluster) = (count + pseudo count) / (column's total + concentration)."""

    table: DesignMatrix  # of these columns alone
    is_own: np.ndarray  # for each item of the whole table
    counts: np.ndarray  # items by clusters
    prior: Dirichlet

    CHANCE = CHANCE_OF_NOMINAL

    @staticmethod
    def own_items(table: DesignMatrix) -> np.ndarray:
        return ~table.is_ordinal

    @classmethod
    def has_columns(cls, table: DesignMatrix) -> bool:
        return bool(cls.own_items(table).any())

    @classmethod
    def m_step(
        cls,
        table: DesignMatrix,
        memberships: np.ndarray,
        priors: Priors,
        previous: Self | None = None,
    ) -> "Nominal":
        table = table.part(is_own := cls.own_items(table))
        counts = np.maximum(table.counts(memberships), 0)
        if priors in FIXED_CONCENTRATIONS:
            prior = Dirichlet.of(table, np.full(table.n_columns, FIXED_CONCENTRATIONS[priors]))
            return Nominal(table, is_own, counts, prior)
        kept = previous.prior if previous and priors is Priors.KEPT else None
        return cls._shrunk(table, is_own, counts, kept)

    @classmethod
    def _shrunk(
        cls, table: DesignMatrix, is_own: np.ndarray, counts: np.ndarray, prior: Dirichlet | None
    ) -> "Nominal":
        """Without a prior, its concentrations are estimated by empirical Bayes."""
        prior = prior or Dirichlet.of(table, _concentrations(table, counts))
        return cls(table, is_own, counts, prior)

    def log_likelihood(self, piece: slice, left_out: np.ndarray) -> np.ndarray:
        """Leaving out is exact for the counts of stored items, and linear for the large others."""
        rows, (constant, differences) = self.table.items.rows(piece), self._relative_to_implied
        scores = sum_by_row(rows, differences, constant)
        if left_out.any():
            pseudo_counts = self.prior.pseudo_counts
            _leave_out(*rows, left_out, self._smoothed, pseudo_counts, *self._slopes, scores)
        return scores

    def log_evidence(self, memberships: np.ndarray) -> float:
        return self.prior.log_marginal_likelihood(self.table, self.counts)

    def chance_terms(self) -> tuple[float, float]:
        """A category of one row frees nothing."""
        categories = self.table.column_sums(np.clip(self.table.frequencies - 1, 0, 1))
        free_shares = np.maximum(categories - 1, 0)
        return self.CHANCE * np.minimum(free_shares, 1).sum(), free_shares.sum()

    def centres(self, sizes: np.ndarray) -> np.ndarray:
        return np.asarray(np.sqrt(self.counts / sizes))

    def write_to(self, parameters: Parameters) -> None:
        parameters.items[self.is_own] = rounded(self.log_probabilities())

    def log_probabilities(self) -> np.ndarray:
        """Items by clusters; 0 for the missing item."""
        totals = np.log(self._totals + self.prior.concentrations[:, None])
        logs = np.log(self._smoothed)
        logs -= totals.take(self.table.column, axis=0)
        logs[~self.table.is_observed] = 0
        return np.asarray(logs)

    @cached_property
    def _smoothed(self) -> np.ndarray:
        return np.asarray(self.counts + self.prior.pseudo_counts[:, None])

    @cached_property
    def _totals(self) -> np.ndarray:
        """Columns by clusters: the weight of the observed cells."""
        return self.table.column_sums(self.counts)

    @cached_property
    def _relative_to_implied(self) -> tuple[np.ndarray, np.ndarray]:
        return self.table.relative_to_implied(self.log_probabilities())

    @cached_property
    def _slopes(self) -> tuple[np.ndarray, np.ndarray]:
        return self.table.relative_to_implied(self._linear_changes())

    def _linear_changes(self) -> np.ndarray:
        """Items by clusters: what a log-probability gains as one row leaves the large counts."""
        table, (concentrations, pseudo_counts) = self.table, self.prior
        changes = (-_loss_of_a_row(self._totals, concentrations)).take(table.column, axis=0)
        implied = table.implied
        changes[implied] += _loss_of_a_row(self.counts[implied], pseudo_counts[implied])
        changes[~table.is_observed] = 0
        return changes


def _loss_of_a_row(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    prior = prior[:, None]
    return np.asarray(np.log((np.maximum(counts - 1, 0) + prior) / (counts + prior)))


def _concentrations(table: DesignMatrix, counts: np.ndarray) -> np.ndarray:
    """The posterior mean of each column's log concentration, under an even prior on the grid."""
    excess = np.log2(np.maximum(table.n_categories / USUAL_CATEGORIES, 1))
    stretch = 1 + excess / len(CONCENTRATIONS)
    evidence = log_marginal_likelihoods(table, counts, CONCENTRATIONS ** stretch[:, None])
    belief = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    return np.exp(belief @ np.log(CONCENTRATIONS) / belief.sum(axis=1) * stretch)


@kernel
def _leave_out(
    indptr: np.ndarray,
    ids: np.ndarray,
    left_out: np.ndarray,
    smoothed: np.ndarray,
    pseudo_counts: np.ndarray,
    slope: np.ndarray,
    slopes: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Adds log((smoothed - left_out) / smoothed) + left_out * slopes, over each row's items.

    Few clusters hold any part of a row, and the others need no change.
    """
    of_item = np.empty((len(smoothed), 3))  # side by side, as they are read together
    for cluster in range(left_out.shape[1]):
        for item in range(len(smoothed)):
            of_item[item, 0] = inverse = 1 / smoothed[item, cluster]
            of_item[item, 1] = pseudo_counts[item] * inverse
            of_item[item, 2] = slopes[item, cluster]
        for row in range(len(left_out)):
            share = left_out[row, cluster]
            if share != 0:
                product, linear = 1.0, slope[cluster]
                for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                    item = ids[cell]
                    product *= max(1 - share * of_item[item, 0], of_item[item, 1])
                    linear += of_item[item, 2]
                    if product < 1e-200:  # logarithms are dear, so many factors share one
                        scores[row, cluster] += math.log(product)
                        product = 1.0
                scores[row, cluster] += math.log(product) + share * linear

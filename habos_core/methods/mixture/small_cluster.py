"""Offers a start for a small and very distinct cluster, which the sample or the tree can miss."""

import numpy as np

from habos_core.methods.mixture.constants import (
    DECISIVE_NATS,
    FEW_ROWS,
    MISFIT_PER_COLUMN,
    SAMPLE_ROWS,
)
from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.em import log_evidence, log_evidence_of_one_cluster, m_step
from habos_core.methods.mixture.emissions.base import Priors
from habos_core.methods.mixture.emissions.dirichlet import Dirichlet
from habos_core.methods.mixture.emissions.gaussian import Gaussian
from habos_core.methods.mixture.emissions.nominal import Nominal
from habos_core.methods.mixture.model_selection import penalty
from habos_core.methods.mixture.parameters import Parameters


def find_seed_rows(table: DesignMatrix, fit: np.ndarray) -> np.ndarray | None:
    """Rows that fit badly, by their log-likelihood `fit`, but predict one another well.

    The worse half of the misfits is peeled off until all that remain win back half of the bar.
    """
    total, misfit = table.weights.sum(), _misfit(table)
    rows = np.flatnonzero(fit < _mean(table, fit) - misfit)
    rows = np.sort(rows[np.argsort(fit[rows], kind="stable")[:SAMPLE_ROWS]])
    while (size := table.weights[rows].sum()) >= FEW_ROWS:
        gains = _likelihood_among(table, rows) + np.log(size / total) - fit[rows]
        if (is_enough := gains >= misfit / 2).all():
            return rows
        rows = rows[is_enough | (gains > np.median(gains))]
    return None


def lowering_of_score(before: Parameters, after: Parameters) -> float:
    """By how much the score of `after` is lower than that of `before`, on all rows.

    The penalty on k would rule out any small cluster, so an added one is spared it. In return its
    members must each gain decisively, which those in the tail of a gradient do not.
    """
    table, k = before.table, len(before.bias)
    of_one_cluster = log_evidence_of_one_cluster(table)
    gains, penalties = [], []
    for parameters in (before, after):
        mixture = m_step(table, memberships := parameters.memberships())
        gains.append(log_evidence(memberships, mixture) - of_one_cluster)
        penalties.append(penalty(table, memberships, k))
    least = mixture.sizes[-1] * max(_misfit(table) / 2, DECISIVE_NATS)
    if len(after.bias) > k and gains[1] - gains[0] < least:
        return 0.0
    return float((gains[1] / penalties[1] - gains[0] / penalties[0]) / table.weights.sum())


def _misfit(table: DesignMatrix) -> float:
    return max(MISFIT_PER_COLUMN * table.width, DECISIVE_NATS)


def _mean(table: DesignMatrix, fit: np.ndarray) -> float:
    return float(np.einsum("i,i", table.weights, fit) / table.weights.sum())


def _likelihood_among(table: DesignMatrix, rows: np.ndarray) -> np.ndarray:
    """Each row's leave-one-out log-likelihood in a cluster of these rows."""
    part, held = table.take(rows)
    pseudo_counts = np.where(table.is_observed, table.shares, 1.0)[held]
    prior, members = Dirichlet(np.ones(part.n_columns), pseudo_counts), np.ones((len(rows), 1))
    every, left_out = slice(0, len(rows)), np.array(part.units[:, None])
    categories = Nominal(part, held, np.maximum(part.frequencies, 0), prior)
    scores = categories.log_likelihood(every, left_out)
    if Gaussian.has_columns(part):
        measured = Gaussian.m_step(part.uncorrelated(), members, Priors.ESTIMATED)
        scores += measured.log_likelihood(every, left_out)
    return scores[:, 0]

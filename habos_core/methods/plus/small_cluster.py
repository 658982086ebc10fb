"""Offers a start for a small and very distinct cluster, which the sample or the tree can miss."""

import numpy as np

from habos_core.methods.plus.choice import penalty
from habos_core.methods.plus.constants import (
    DECISIVE_NATS,
    FEW_ROWS,
    MISFIT_PER_COLUMN,
    SAMPLE_ROWS,
)
from habos_core.methods.plus.em import log_evidence, m_step
from habos_core.methods.plus.final import Scores
from habos_core.methods.plus.measurement import Measurements
from habos_core.methods.plus.nominal import Nominal, Prior
from habos_core.methods.plus.table import EncodedTable


def find_founders(table: EncodedTable, fit: np.ndarray) -> np.ndarray | None:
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


def lowering_of_score(before: Scores, after: Scores) -> float:
    """By how much the score of `after` is lower than that of `before`, on all rows.

    The penalty on k would rule out any small cluster, so an added one is spared it. In return its
    members must each gain decisively, which those in the tail of a gradient do not.
    """
    table, k, whole = before.table, len(before.bias), np.ones((len(before.table), 1))
    of_one_cluster = log_evidence(table, whole, m_step(table, whole))
    gains, penalties = [], []
    for scores in (before, after):
        memberships, sums = scores.memberships()
        mixture = m_step(table, memberships, sums)
        gains.append(log_evidence(table, memberships, mixture) - of_one_cluster)
        penalties.append(penalty(table, memberships, k))
    least = mixture.sizes[-1] * max(_misfit(table) / 2, DECISIVE_NATS)
    if len(after.bias) > k and gains[1] - gains[0] < least:
        return 0.0
    return float((gains[1] / penalties[1] - gains[0] / penalties[0]) / table.weights.sum())


def _misfit(table: EncodedTable) -> float:
    return max(MISFIT_PER_COLUMN * table.width, DECISIVE_NATS)


def _mean(table: EncodedTable, fit: np.ndarray) -> float:
    return float(np.einsum("i,i", table.weights, fit) / table.weights.sum())


def _likelihood_among(table: EncodedTable, rows: np.ndarray) -> np.ndarray:
    """Each row's leave-one-out log-likelihood in a cluster of these rows."""
    part, held = table.take(rows)
    pseudo_counts = np.where(table.is_observed, table.shares, 1.0)[held]
    prior = Prior(np.ones(part.n_columns), pseudo_counts, run=1)
    members, left_out, every = (
        np.ones((len(rows), 1)),
        part.units[:, None],
        slice(0, len(rows)),
    )
    scores = Nominal.m_step(part, part.sums(members), prior).leave_one_out(
        part.items.rows(every), left_out
    )
    if part.numbers.width:
        Measurements.m_step(part.uncorrelated(), members, None).add_leave_one_out(
            every, left_out, scores
        )
    return scores[:, 0]

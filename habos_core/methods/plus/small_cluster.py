"""Finds a small and very distinct cluster, which the sample or the tree can miss."""

import numpy as np

from habos_core.methods.plus.constants import (
    DECISIVE_NATS,
    FEW_ROWS,
    MISFIT_PER_COLUMN,
    SAMPLE_ROWS,
)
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


def is_distinct(table: EncodedTable, fit: np.ndarray, is_member: np.ndarray) -> bool:
    """Whether most of a founded cluster were misfits. A tail draws in its ordinary neighbours."""
    weights = table.weights[is_member]
    is_misfit = fit[is_member] < _mean(table, fit) - _misfit(table) / 2
    return bool(weights @ is_misfit > weights.sum() / 2)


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

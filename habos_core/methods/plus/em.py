"""EM for the latent class model, with a leave-one-out E-step."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import gammaln

from habos_core.methods.plus.measurement import Measurements
from habos_core.methods.plus.memberships import softmax
from habos_core.methods.plus.nominal import Nominal, Prior
from habos_core.methods.plus.ordinal import Ordinal
from habos_core.methods.plus.table import EncodedTable
from habos_core.methods.runtime.threads import stream_from_threads

# In log-likelihood a row. The rough one is enough to compare the k, and for a fit that has
# converged on a sample to settle on all rows.
TOLERANCE, ROUGH_TOLERANCE = 1e-5, 1e-3
# A cluster this many nats below a row's best gets none of it, which saves counting.
NEGLIGIBLE_NATS = 16.0


class Mixture(NamedTuple):
    sizes: np.ndarray
    categories: Nominal | Ordinal
    measurements: Measurements | None


def m_step(
    table: EncodedTable,
    memberships: np.ndarray,
    sums: np.ndarray | None = None,
    prior: Prior | None = None,
    before: Mixture | None = None,
) -> Mixture:
    """`sums` are `table.sums(memberships)`. They, and the step `before`, only save work."""
    sums = table.sums(memberships) if sums is None else sums
    categories = (Ordinal if len(table.levels.items) else Nominal).m_step(table, sums, prior)
    if not table.numbers.width:
        return Mixture(sums[-1], categories, None)
    earlier = before.measurements if before else None
    return Mixture(sums[-1], categories, Measurements.m_step(table, memberships, earlier))


def unshrunk(table: EncodedTable, memberships: np.ndarray) -> Mixture:
    """Each cluster's own frequencies, but for one imagined row that keeps every answer possible."""
    weakest = Prior.of(table, np.ones(table.n_columns), table.weights.sum())
    sums = table.sums(memberships)
    measured = Measurements.m_step(table, memberships, None) if table.numbers.width else None
    return Mixture(sums[-1], Nominal.m_step(table, sums, weakest), measured)


def e_step(
    table: EncodedTable, memberships: np.ndarray, mixture: Mixture
) -> tuple[np.ndarray, float]:
    """Updates the memberships in place, each row being left out of the counts that judge it.

    Returns the new memberships' sums, and the mean log-likelihood.
    """
    sizes, wins, earlier = mixture.sizes, np.zeros(len(mixture.sizes), bool), {}

    def update(piece: slice) -> tuple[Any, float]:
        rows, weights, before = table.items.rows(piece), table.weights[piece], memberships[piece]
        itself = table.units[piece]
        left_out = before if (itself == 1).all() else before * itself[:, None]
        scores = mixture.categories.leave_one_out(rows, left_out)
        if mixture.measurements:
            mixture.measurements.add_leave_one_out(piece, left_out, scores)
        after, fit = softmax(scores, sizes, left_out, NEGLIGIBLE_NATS, wins)
        if table.counts_changes or not wins.all():
            earlier[piece.start] = before.copy()
        memberships[piece] = after
        fit -= np.log(sizes.sum() + len(sizes) - itself)
        counted = 0.0 if table.counts_changes else table.piece_sums(piece, rows, after)
        return counted, (fit * weights).sum()

    updates = stream_from_threads(update, table.pieces, "Refining")
    sums, likelihood = next(updates)
    for piece_sums, piece_likelihood in updates:
        sums += piece_sums
        likelihood += piece_likelihood
    if not wins.all():
        before = np.concatenate([earlier[piece.start] for piece in table.pieces])
        memberships[:] = _keep_every_cluster(before, memberships[:])
    if table.counts_changes:
        sums = mixture.categories.sums + table.sums(memberships[:] - earlier[0])
    elif not wins.all():
        sums = table.sums(memberships)
    return sums, likelihood / sizes.sum()


def run_em(
    table: EncodedTable,
    memberships: np.ndarray,
    sums: np.ndarray | None = None,
    tolerance: float = ROUGH_TOLERANCE,
    history: list[float] | None = None,
) -> Mixture:
    """Refines the memberships in place, until a step under a new prior changes little.

    Their `sums`, if known, save a pass. `history` gains each step's mean log-likelihood.
    """
    history = [] if history is None else history
    mixture, is_prior_new = m_step(table, memberships, sums), True
    for _ in range(round(tolerance**-0.5)):  # a bound that few fits reach
        sums, likelihood = e_step(table, memberships, mixture)
        # Leaving rows out is no ascent, and can end in a cycle.
        is_settled = any(abs(likelihood - each) < tolerance for each in history)
        history.append(likelihood)
        if is_settled and is_prior_new:
            return m_step(table, memberships, sums, mixture.categories.prior, mixture)
        is_prior_new = is_settled
        prior = None if is_prior_new else mixture.categories.prior
        mixture = m_step(table, memberships, sums, prior, mixture)
    return mixture


def _keep_every_cluster(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Where a cluster would lose its last rows, they stay as they were."""
    was, now = before.argmax(axis=1), after.argmax(axis=1)
    while (staying := (np.bincount(now, minlength=after.shape[1]) == 0)[was]).any():
        after[staying], now[staying] = before[staying], was[staying]
    return after


def log_evidence(table: EncodedTable, memberships: np.ndarray, mixture: Mixture) -> float:
    """The collapsed variational estimate of the log marginal likelihood."""
    sizes, k = mixture.sizes, len(mixture.sizes)
    return float(
        mixture.categories.log_evidence()
        + (mixture.measurements.log_evidence(memberships) if mixture.measurements else 0)
        + gammaln(sizes + 1).sum()
        + gammaln(k)
        - gammaln(sizes.sum() + k)
        + entropy(table, memberships)
    )


def entropy(table: EncodedTable, memberships: np.ndarray) -> float:
    """Of the rows' memberships, summed over the rows."""
    total = 0.0
    for piece in table.pieces:
        logs = np.log(np.maximum(members := memberships[piece], 1e-300))
        total -= (table.weights[piece] * np.einsum("ij,ij->i", members, logs)).sum()
    return total

"""Expectation-maximisation for the latent class model.

Under priors, the E-step leaves each row out of the fit that judges it. Without, it is the
textbook's, and several models may run side by side as the columns of one matrix of memberships.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.emissions import EMISSIONS
from habos_core.methods.mixture.emissions.base import Emission, Priors
from habos_core.methods.mixture.memberships import softmax
from habos_core.methods.mixture.parameters import Parameters
from habos_core.methods.mixture.posterior import rounded
from habos_core.methods.runtime.threads import map_in_threads, row_slices

# In log-likelihood a row. The rough one is enough to compare the k, and for a fit that has
# converged on a sample to settle on all rows.
TOLERANCE, ROUGH_TOLERANCE = 1e-5, 1e-3
AT_REST = 1e-9  # a mean change of the rows' memberships that is only rounding
MEMBERSHIPS_PER_PIECE = 40_000  # so that many clusters on few rows also use every thread
LONGEST_CYCLE = 32  # in steps. Leaving rows out is no ascent, and can end in a cycle


class Mixture(NamedTuple):
    table: DesignMatrix
    sizes: np.ndarray  # the weight of each cluster's rows
    emissions: list[Emission]
    has_priors: bool

    def parameters(self) -> Parameters:
        bias = rounded(np.log((self.sizes + 1) / (self.sizes + 1).sum()))
        parameters = Parameters(self.table, np.zeros((len(self.table.column), len(bias))), bias)
        for emission in self.emissions:
            emission.write_to(parameters)
        return parameters


class Run(NamedTuple):
    """Where EM ended for one model."""

    memberships: np.ndarray  # rows by clusters
    mixture: Mixture
    history: tuple[float, ...]  # the mean log-likelihood of a row at each step
    has_moved: bool  # whether any row's memberships changed


def run_em(
    table: DesignMatrix,
    memberships: np.ndarray,
    tolerance: float = ROUGH_TOLERANCE,
    priors: Priors = Priors.ESTIMATED,
    ks: Sequence[int] = (),
    max_steps: np.ndarray | None = None,
    accelerate: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None,
) -> list[Run]:
    """Refines the memberships in place, until a step under newly estimated priors changes little.

    `ks` and `max_steps` are those of models that run side by side; by default there is one.
    `accelerate(memberships, running)` may leap ahead after each step but the first.
    """
    all_ks = np.array(ks or [memberships[:1].shape[1]])
    limits = np.full(len(all_ks), round(tolerance**-0.5)) if max_steps is None else max_steps
    running, history, runs = np.arange(len(all_ks)), list[np.ndarray](), dict[int, Run]()
    mixture, are_priors_new, has_moved = m_step(table, memberships, priors), True, False
    while True:
        likelihoods = np.full(len(all_ks), np.nan)
        likelihoods[running], change = e_step(table, memberships, mixture, all_ks[running])
        gaps = np.abs(likelihoods - np.reshape(history[-LONGEST_CYCLE:], (-1, len(all_ks))))
        gap, bound = gaps.min(axis=0, initial=np.inf)[running], tolerance
        if change < AT_REST:
            at_rest = (emission.tolerance_at_rest for emission in mixture.emissions)
            bound = max(tolerance, min(at_rest, default=np.inf))
        is_settled, has_moved = gap <= bound, has_moved or change >= AT_REST
        history.append(likelihoods)
        has_ended = (is_settled & are_priors_new) | (len(history) >= limits[running])
        kept = Priors.KEPT if priors is Priors.ESTIMATED else priors
        owners = np.repeat(running, all_ks[running])
        for model in running[has_ended].tolist():
            own = memberships if len(running) == 1 else memberships.compress(owners == model, 1)
            steps = tuple(float(step[model]) for step in history)
            runs[model] = Run(own, m_step(table, own, kept, mixture), steps, has_moved)
        if has_ended.all():
            return [runs[model] for model in sorted(runs)]
        if has_ended.any():
            running = running[~has_ended]
            memberships = memberships.compress(np.isin(owners, running), 1)
        if accelerate and len(history) > 1:
            memberships = accelerate(memberships, running)
        are_priors_new = kept is priors or bool(is_settled.all())
        mixture = m_step(table, memberships, priors if are_priors_new else kept, mixture)


def m_step(
    table: DesignMatrix,
    memberships: np.ndarray,
    priors: Priors = Priors.ESTIMATED,
    previous: Mixture | None = None,
) -> Mixture:
    kinds = [kind for kind in EMISSIONS if kind.has_columns(table)]
    earlier = previous.emissions if previous else [None] * len(kinds)
    emissions = [
        kind.m_step(table, memberships, priors, each)
        for kind, each in zip(kinds, earlier, strict=True)
    ]
    return Mixture(table, table.sizes(memberships), emissions, priors is not Priors.NONE)


def e_step(
    table: DesignMatrix, memberships: np.ndarray, mixture: Mixture, ks: np.ndarray
) -> tuple[np.ndarray, float]:
    """Updates the memberships in place.

    Returns each model's mean log-likelihood, and the mean change of a row's memberships.
    """
    has_priors = mixture.has_priors
    sizes = mixture.sizes + (1.0 if has_priors else 1e-100)  # the prior is one row in each cluster
    wins, earlier, pieces = np.zeros(len(sizes), bool), {}, table.pieces
    if len(pieces) == 1:  # each piece also reads the parameters of all items
        length = max(1 + MEMBERSHIPS_PER_PIECE // len(sizes), len(table.column))
        pieces = row_slices(len(table), length)

    def update(piece: slice) -> np.ndarray:
        before, weights = memberships[piece], table.weights[piece]
        left_out = before * table.units[piece, None] if has_priors else np.zeros_like(before)
        scores = np.zeros_like(before)
        for emission in mixture.emissions:
            scores += emission.log_likelihood(piece, left_out)
        likelihoods = softmax(scores, sizes, left_out, ks, weights, wins)
        if has_priors and not wins.all():
            earlier[piece.start] = before.copy()
        change = np.abs(scores - before).sum()
        memberships[piece] = scores
        return np.append(likelihoods, change)

    *likelihoods, change = np.sum(map_in_threads(update, pieces, "Refining"), axis=0)
    if has_priors and not wins.all():
        was = np.concatenate([earlier[piece.start].argmax(axis=1) for piece in pieces])
        now = np.concatenate([memberships[piece].argmax(axis=1) for piece in pieces])
        is_staying = _last_rows(was, now, len(sizes))
        for piece in pieces:
            before, after, rows = earlier[piece.start], memberships[piece], is_staying[piece]
            change -= np.abs(after[rows] - before[rows]).sum()
            after[rows] = before[rows]
            memberships[piece] = after
    return np.array(likelihoods) / table.weights.sum(), change / len(table)


def _last_rows(was: np.ndarray, now: np.ndarray, k: int) -> np.ndarray:
    """Those that must stay as they were, or a cluster would be no row's best."""
    is_staying = np.zeros(len(was), bool)
    while (more := (np.bincount(now, minlength=k) == 0)[was]).any():
        is_staying, now = is_staying | more, np.where(more, was, now)
    return is_staying


def log_evidence(memberships: np.ndarray, mixture: Mixture) -> float:
    """The collapsed variational estimate of the log marginal likelihood."""
    sizes, k = mixture.sizes, len(mixture.sizes)
    return float(
        sum(emission.log_evidence(memberships) for emission in mixture.emissions)
        + gammaln(sizes + 1).sum()
        + gammaln(k)
        - gammaln(sizes.sum() + k)
        + entropy(mixture.table, memberships)
    )


def log_evidence_of_one_cluster(table: DesignMatrix) -> float:
    whole = np.ones((len(table), 1))
    return log_evidence(whole, m_step(table, whole))


def entropy(table: DesignMatrix, memberships: np.ndarray) -> float:
    """Of the rows' memberships, summed over the rows."""
    total = 0.0
    for piece in table.pieces:
        logs = np.log(np.maximum(members := memberships[piece], 1e-300))
        total -= (table.weights[piece] * np.einsum("ij,ij->i", members, logs)).sum()
    return total

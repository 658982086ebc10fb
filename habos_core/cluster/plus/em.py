"""EM for the latent class model, with each column's shrinkage set by empirical Bayes."""

import math

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import entr, gammaln

from habos_core.cluster.plus.nominal import Mixture, e_step
from habos_core.cluster.plus.table import EncodedTable
from habos_core.runtime.kernel import kernel

# How many rows' worth of a column's overall frequencies may be mixed into each cluster's.
STRENGTHS = 2.0 ** np.arange(10)
# Past this many categories the highest strength grows with them, or rare ones pass for clusters.
USUAL_CATEGORIES = 16
# The strengths are estimated anew before each round.
STEPS_PER_ROUND = (8, 8, 30)
SETTLED_GAIN = 1e-3  # in log-likelihood per row


def m_step(
    table: EncodedTable, memberships: np.ndarray, strength: np.ndarray | None = None
) -> Mixture:
    counts = np.maximum(table.counts(memberships), 0)
    if strength is None:
        categories = table.column_sums(table.is_observed.astype(float))
        stretch = 1 + np.log2(np.maximum(categories / USUAL_CATEGORIES, 1)) / len(STRENGTHS)
        evidence = _column_evidence(table, counts, STRENGTHS ** stretch[:, None])
        belief = np.exp(evidence - evidence.max(axis=1, keepdims=True))
        strength = np.exp(belief @ np.log(STRENGTHS) / belief.sum(axis=1) * stretch)
    return Mixture(table.weights @ memberships, counts, strength)


def run_em(table: EncodedTable, memberships: np.ndarray) -> tuple[np.ndarray, Mixture]:
    for steps in STEPS_PER_ROUND:
        mixture, before = m_step(table, memberships), -np.inf
        for _ in range(steps):
            updated, likelihood = e_step(table, memberships, mixture)
            _keep_every_cluster(memberships, updated)
            memberships, mixture = updated, m_step(table, updated, mixture.strength)
            if abs(likelihood - before) < SETTLED_GAIN:
                break
            before = likelihood
    return memberships, mixture


def _keep_every_cluster(before: np.ndarray, after: np.ndarray) -> None:
    """Where a cluster would lose its last rows, they stay as they were."""
    k = before.shape[1]
    while (lost := np.bincount(after.argmax(axis=1), minlength=k) == 0).any():
        staying = lost[before.argmax(axis=1)]
        if not staying.any():
            return
        after[staying] = before[staying]


def log_evidence(table: EncodedTable, memberships: np.ndarray, mixture: Mixture) -> float:
    """The collapsed variational estimate of the log marginal likelihood."""
    prior, strength = mixture.pseudo_counts(table)[:, None], mixture.strength[:, None]
    k, totals = len(mixture.sizes), table.column_sums(mixture.counts)
    return float(
        (gammaln(mixture.counts + prior) - gammaln(prior)).sum()
        - (gammaln(totals + strength) - gammaln(strength)).sum()
        + gammaln(mixture.sizes + 1).sum()
        + gammaln(k)
        - gammaln(mixture.sizes.sum() + k)
        + table.weights @ entr(memberships).sum(axis=1)
    )


def merge_closest(memberships: np.ndarray, mixture: Mixture) -> np.ndarray:
    """The memberships after one merge, by Ward's criterion on the Hellinger distance."""
    sizes = np.maximum(mixture.sizes, 1e-100)
    distances = pdist(np.ascontiguousarray(np.sqrt(mixture.counts / sizes).T), "sqeuclidean")
    one, other = np.triu_indices(len(sizes), 1)
    best = np.argmin(distances / (1 / sizes[one] + 1 / sizes[other]))
    merged = memberships.copy()
    merged[:, one[best]] += merged[:, other[best]]
    return np.delete(merged, other[best], axis=1)


def _column_evidence(table: EncodedTable, counts: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """Columns by strengths: the Dirichlet-multinomial log-likelihood of the counts."""
    totals = table.column_sums(counts)
    evidence, columns = np.zeros_like(strengths), np.arange(len(totals))
    _add_log_rising(counts, table.shares, table.column, strengths, 1.0, evidence)
    _add_log_rising(totals, np.ones(len(totals)), columns, strengths, -1.0, evidence)
    return evidence


@kernel
def _add_log_rising(
    counts: np.ndarray,
    shares: np.ndarray,
    column: np.ndarray,
    strengths: np.ndarray,
    sign: float,
    evidence: np.ndarray,
) -> None:
    for item in range(len(counts)):
        for option in range(strengths.shape[1]):
            prior = max(strengths[column[item], option] * shares[item], 1e-12)
            base = math.lgamma(prior)
            for count in counts[item]:
                if count > 1e-4 * prior:
                    evidence[column[item], option] += sign * (math.lgamma(count + prior) - base)

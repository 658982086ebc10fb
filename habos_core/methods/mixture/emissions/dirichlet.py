"""The Dirichlet prior of a column's frequencies, and the marginal likelihood of counts under it."""

from typing import NamedTuple, Self

import numpy as np

from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.runtime.kernel import inlined, kernel
from habos_core.methods.runtime.threads import row_slices

MIN_PSEUDO_COUNT = 1e-12
SHIFT = 8.0
DIVISORS_PER_LOG = 16  # each is below 1e16, so their product cannot overflow
VALUES_PER_PIECE = 30_000  # which stay in the processor's cache


class Dirichlet(NamedTuple):
    """In each cluster, a column's frequencies are Dirichlet(concentration * its overall shares)."""

    concentrations: np.ndarray  # by column
    pseudo_counts: np.ndarray  # by item; 1 for the missing item, which so multiplies by 1

    @classmethod
    def of(cls, table: DesignMatrix, concentrations: np.ndarray) -> Self:
        pseudo = np.maximum(concentrations[table.column] * table.shares, MIN_PSEUDO_COUNT)
        return cls(concentrations, np.where(table.is_observed, pseudo, 1.0))

    def log_marginal_likelihood(self, table: DesignMatrix, counts: np.ndarray) -> float:
        return float(log_marginal_likelihoods(table, counts, self.concentrations[:, None]).sum())


def log_marginal_likelihoods(
    table: DesignMatrix, counts: np.ndarray, concentrations: np.ndarray
) -> np.ndarray:
    """The Dirichlet-multinomial's, for `concentrations`, which are columns by candidates."""
    pseudo = np.maximum(concentrations[table.column] * table.shares[:, None], MIN_PSEUDO_COUNT)
    gained = table.column_sums(log_rising_factorials(counts, pseudo))
    return np.asarray(gained - log_rising_factorials(table.column_sums(counts), concentrations))


def log_rising_factorials(counts: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """For each row and each of its `priors` a, the sum of log Gamma(count + a) - log Gamma(a).

    A wide table needs one for every category, cluster and candidate, and with SciPy's `gammaln`
    they would be most of its fit. Stirling's series vectorises, and is good to 12 digits.
    """
    sums, k = np.empty(priors.shape), counts.shape[1]
    by_cluster = np.zeros((k + 1, len(counts)))  # the first count, 0, gives log Gamma(a)
    by_cluster[1:] = counts.T
    for piece in row_slices(len(counts), 1 + VALUES_PER_PIECE // (k * priors.shape[1])):
        x = (by_cluster[:, None, piece] + priors[piece].T.copy()).reshape(k + 1, -1)
        totals, divisors = _stirling(x, np.log(x + SHIFT))
        sums[piece] = (totals - np.log(divisors).sum(axis=0)).reshape(priors.shape[1], -1).T
    return sums


@kernel
def _stirling(x: np.ndarray, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sums of log Gamma(x[1:]) - log Gamma(x[0]), as totals less the logs of some divisors."""
    k, n = len(x) - 1, x.shape[1]
    totals, divisors = np.zeros(n), np.ones((1 + (k - 1) // DIVISORS_PER_LOG, n))
    base, inverse = np.empty(n), np.empty(n)
    for i in range(n):
        base[i], divisor = _log_gamma_parts(x[0, i], logs[0, i])
        inverse[i] = 1 / divisor
    for cluster in range(k):
        group = cluster // DIVISORS_PER_LOG
        for i in range(n):
            term, divisor = _log_gamma_parts(x[cluster + 1, i], logs[cluster + 1, i])
            totals[i] += term - base[i]
            divisors[group, i] *= divisor * inverse[i]
    return totals, divisors


@inlined
def _log_gamma_parts(x: float, log_of_shifted: float) -> tuple[float, float]:
    """a and b of log Gamma(x) = a - log b + a constant, by the series at x + 8."""
    y, ends = 1.0 / (x + SHIFT), x * (x + 7.0)
    y2 = y * y
    divisor = (ends * y2 * ((ends + 6.0) * y2)) * ((ends + 10.0) * y2 * ((ends + 12.0) * y2))
    series = y * (1 / 12 - y2 * (1 / 360 - y2 * (1 / 1260 - y2 * (1 / 1680 - y2 * (1 / 1188)))))
    return (x - 0.5) * log_of_shifted - x + series, divisor

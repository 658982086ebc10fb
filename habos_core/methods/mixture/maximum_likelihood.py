"""The latent class model of the textbooks, fitted by maximum likelihood.

Every category is nominal, and inside a class the measurements are independent and normal.
All starts run side by side, and SQUAREM accelerates them (Varadhan and Roland, Scandinavian Journal
of Statistics 35, 2008).
"""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.em import Run, e_step, m_step, run_em
from habos_core.methods.mixture.emissions.base import Priors

TOLERANCE = 2e-7  # in log-likelihood a row, gained in one cycle of four EM steps
# The cycles at k are limited to this over (k^2 times the table's size): high k, which overfit and
# so converge slowest, would otherwise take far longer than the clustering.
WORK = 75_000_000
CYCLES_PER_START, MAX_STARTS = 75, 20


def log_likelihood(run: Run) -> float:
    return float(run.history[-1] * run.mixture.table.weights.sum())


def fit_table(maxima: list[Run]) -> pd.DataFrame:
    """By k, the `log_likelihood`, `parameters`, `aic` and `bic`, and the `rows` they are of."""
    table, ks = maxima[0].mixture.table, pd.RangeIndex(1, len(maxima) + 1, name="k")
    # A model with one more class can leave it empty, so it fits at least as well.
    fit, rows = np.maximum.accumulate([*map(log_likelihood, maxima)]), table.weights.sum()
    parameters = np.array([count_parameters(table, k) for k in ks])
    criteria = {"aic": 2 * parameters - 2 * fit, "bic": np.log(rows) * parameters - 2 * fit}
    return pd.DataFrame(
        {"log_likelihood": fit, "parameters": parameters, **criteria, "rows": rows}, ks
    )


def count_parameters(table: DesignMatrix, k: int) -> int:
    free = int(table.is_observed.sum()) - table.n_columns + 2 * table.numbers.width
    return k * (free + 1) - 1


def count_patterns(table: DesignMatrix) -> float:
    """How many different complete rows the columns allow."""
    categories = np.maximum(table.n_categories, 1)
    return math.inf if table.numbers.width else math.prod(categories.tolist())


def highest_identified(table: DesignMatrix, limit: int) -> int:
    """The highest k up to `limit` with fewer parameters than there are patterns.

    Sets of rows that share no category are identified whatever that count, and two classes are
    always tried, as they are the test for any dependence.
    """
    counted = count_patterns(table) / (count_parameters(table, 1) + 1)
    if counted >= limit:
        return limit
    codes = table.written_out()
    rows, items = np.nonzero(codes >= 0)[0], codes[codes >= 0]
    holds = sparse.csr_array((np.ones(len(rows)), (rows, items)))
    blocks = connected_components((holds.T @ holds)[np.unique(items)][:, np.unique(items)])[0]
    return min(max(int(counted), blocks, 2), limit)


def maximise(table: DesignMatrix, top: int, start: Callable[[int], np.ndarray]) -> list[Run]:
    """At k = 1 to `top`, the best of `start(k)` and of as many random starts as work allows."""
    size = len(table.items.ids) + table.numbers.values.size + 20 * (len(table) + len(table.column))
    starts, cycles = [], []
    for k in range(1, top + 1):
        allowed, rng = WORK // (size * k * k), np.random.default_rng(k)
        count = int(np.clip(allowed // CYCLES_PER_START, 1, MAX_STARTS)) if k > 1 else 1
        starts += [start(k), *rng.dirichlet(np.ones(k), (count - 1, len(table)))]
        cycles += [max(allowed // count + 2, 4)] * count
    ks = [each.shape[1] for each in starts]
    memberships = np.hstack(starts) + 1e-3  # EM could never leave a probability of 0
    squarem = _Squarem(table, np.array(ks))
    runs = run_em(table, memberships, TOLERANCE, Priors.NONE, ks, np.array(cycles), squarem.leap)
    by_k = ([run for run, each in zip(runs, ks, strict=True) if each == k] for k in sorted({*ks}))
    return [max(own, key=log_likelihood) for own in by_k]


class _Squarem:
    """Extrapolates the roots of the memberships, as any point on such a line is a model again."""

    def __init__(self, table: DesignMatrix, ks: np.ndarray) -> None:
        self._table, self._ks, self._longest = table, ks, np.full(len(ks), 4.0)

    def leap(self, memberships: np.ndarray, running: np.ndarray) -> np.ndarray:
        """Two steps of EM, and a leap along them for the models that it gains."""
        ks, longest = self._ks[running], self._longest[running]
        firsts = np.cumsum(ks) - ks
        start = np.sqrt(memberships)
        self._step(memberships, ks)
        step = np.sqrt(memberships) - start
        plain = self._step(memberships, ks)
        bend = np.sqrt(memberships) - start - 2 * step
        moved, bent = (np.add.reduceat(self._table.sizes(x * x), firsts) for x in (step, bend))
        length = np.repeat(np.clip(np.sqrt(moved / (bent + 1e-100)), 1, longest), ks)
        leapt = (start + length * (2 * step + length * bend)) ** 2
        leapt /= np.repeat(np.add.reduceat(leapt, firsts, axis=1), ks, axis=1)
        gains = self._step(leapt, ks) >= plain
        self._longest[running] = np.clip(np.where(gains, longest * 4, longest / 4), 1, 4096)
        return np.where(np.repeat(gains, ks), leapt, memberships)

    def _step(self, memberships: np.ndarray, ks: np.ndarray) -> np.ndarray:
        mixture = m_step(self._table, memberships, Priors.NONE)
        return e_step(self._table, memberships, mixture, ks)[0]

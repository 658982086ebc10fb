"""The latent class model of the textbooks, fitted by maximum likelihood.

Every category is nominal, and inside a class the measurements are independent and normal.
EM is accelerated by SQUAREM (Varadhan and Roland, Scandinavian Journal of Statistics 35, 2008).
All starts run side by side, as the columns of one matrix of classes.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from habos_core.methods.plus.table import EncodedTable

TOLERANCE = 1e-7  # of the log-likelihood's size, gained in one cycle of three EM steps
# The cycles at k are limited to this over (k^2 times the table's size): high k, which overfit and
# so converge slowest, would otherwise take far longer than the clustering.
WORK = 100_000_000
CYCLES_PER_START, MAX_STARTS = 100, 20
TINY = 1e-100


class Maximum(NamedTuple):
    log_likelihood: float
    memberships: np.ndarray  # rows by classes
    history: tuple[float, ...]  # the mean log-likelihood of a row after each cycle


def count_parameters(table: EncodedTable, k: int) -> int:
    free = int(table.is_observed.sum()) - table.n_columns + 2 * table.numbers.width
    return k * (free + 1) - 1


def count_patterns(table: EncodedTable) -> float:
    """How many different complete rows the columns allow."""
    categories = np.maximum(table.n_categories, 1)
    return math.inf if table.numbers.width else math.prod(categories.tolist())


def highest_identified(table: EncodedTable, limit: int) -> int:
    """The highest k up to `limit` with fewer parameters than there are patterns.

    Sets of rows that share no category are identified whatever that count, and two classes are
    always tried, as they are the test for any dependence.
    """
    counted = count_patterns(table) / (count_parameters(table, 1) + 1)
    if counted >= limit:
        return limit
    from scipy.sparse.csgraph import connected_components  # slow to import, and seldom needed

    codes = table.written_out()
    rows, items = np.nonzero(codes >= 0)[0], codes[codes >= 0]
    holds = sparse.csr_array((np.ones(len(rows)), (rows, items)))
    blocks = connected_components((holds.T @ holds)[np.unique(items)][:, np.unique(items)])[0]
    return min(max(int(counted), blocks, 2), limit)


def maximise(table: EncodedTable, top: int, start: Callable[[int], np.ndarray]) -> list[Maximum]:
    """At k = 1 to `top`, the best of `start(k)` and of as many random starts as work allows."""
    size = len(table.items.ids) + table.numbers.values.size + 20 * (len(table) + len(table.column))
    starts, cycles = [], []
    for k in range(1, top + 1):
        allowed, rng = WORK // (size * k * k), np.random.default_rng(k)
        count = int(np.clip(allowed // CYCLES_PER_START, 1, MAX_STARTS)) if k > 1 else 1
        starts += [start(k), *rng.dirichlet(np.ones(k), (count - 1, len(table)))]
        cycles += [max(allowed // count, 3)] * count
    best: dict[int, Maximum] = {}
    for found in _climb(table, starts, np.array(cycles)):
        k = found.memberships.shape[1]
        best[k] = max(best.get(k, found), found, key=lambda each: each.log_likelihood)
    return [best[k] for k in sorted(best)]


def _climb(table: EncodedTable, starts: list[np.ndarray], cycles: np.ndarray) -> list[Maximum]:
    ks = np.array([start.shape[1] for start in starts])
    point = _m_step(table, np.hstack(starts) + 1e-3)  # EM could never leave a probability of 0
    live, longest, before = np.arange(len(ks)), np.full(len(ks), 4.0), np.full(len(ks), -np.inf)
    found: dict[int, Maximum] = {}
    histories: list[list[float]] = [[] for _ in starts]
    while len(live):
        widths, first = ks[live], np.cumsum(ks[live]) - ks[live]
        memberships, reached = _e_step(table, point, widths)
        for each, value in zip(live.tolist(), reached / table.weights.sum(), strict=True):
            histories[each].append(float(value))
        has_ended = (reached - before[live] <= TOLERANCE * np.abs(reached)) | (cycles[live] == 0)
        for place in np.flatnonzero(has_ended):
            classes = memberships[:, first[place] : first[place] + widths[place]].copy()
            found[live[place]] = Maximum(reached[place], classes, tuple(histories[live[place]]))
        before[live], cycles = reached, cycles - 1
        if len(live := live[~has_ended]):
            goes_on = np.repeat(~has_ended, widths)
            once = _m_step(table, memberships[:, goes_on])
            point, longest[live] = _leap(table, point[:, goes_on], once, ks[live], longest[live])
    return [found[each] for each in sorted(found)]


def _leap(
    table: EncodedTable, point: np.ndarray, once: np.ndarray, ks: np.ndarray, longest: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Extrapolates two steps of EM, where that gains. Also returns each start's next bound."""
    memberships, plain = _e_step(table, once, ks)
    twice = _m_step(table, memberships)
    step, bend = once - point, twice - 2 * once + point
    moved, bent = (np.add.reduceat((x**2).sum(axis=0), np.cumsum(ks) - ks) for x in (step, bend))
    length = np.repeat(np.clip(np.sqrt(moved / (bent + TINY)), 1, longest), ks)
    memberships, leapt = _e_step(table, point + 2 * length * step + length**2 * bend, ks)
    gains = leapt >= plain
    point = np.where(np.repeat(gains, ks), _m_step(table, memberships), twice)
    return point, np.clip(np.where(gains, longest * 4, longest / 4), 1, 4096)


def _m_step(table: EncodedTable, memberships: np.ndarray) -> np.ndarray:
    """Parameters by classes: the roots of the size and of the counts, then means and sds.

    Any point on a line through such roots is a model again.
    """
    sums = table.sums(memberships)
    parts = [np.sqrt(sums[-1:]), np.sqrt(table.counts_from(sums, least=0))]
    if table.numbers.width:
        sizes, totals, squares = _powers(table).transpose(0, 2, 1) * table.weights @ memberships
        means = totals / (sizes + TINY)
        parts += [means, np.sqrt(np.maximum(squares / (sizes + TINY) - means**2, 0))]
    return np.vstack(parts)


def _e_step(
    table: EncodedTable, point: np.ndarray, ks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The memberships, rows by classes, and each start's log-likelihood."""
    first, items = np.cumsum(ks) - ks, len(table.column)
    sizes, counts = point[0] ** 2 + TINY, point[1 : 1 + items] ** 2 + TINY
    shares = counts / table.column_sums(counts)[table.column]
    scores = table.row_sums(np.log(shares) * table.is_observed[:, None])
    if table.numbers.width:
        means, sds = np.split(point[1 + items :], 2)
        variances = np.maximum(sds**2, table.numbers.floors[:, None])
        constants = -(np.log(2 * np.pi * variances) + means**2 / variances) / 2
        terms = np.vstack([constants, means / variances, -0.5 / variances])
        scores += np.hstack(list(_powers(table))) @ terms
    scores += np.log(sizes / np.repeat(np.add.reduceat(sizes, first), ks))
    return _normalised(scores, ks, table.weights)


def _normalised(
    scores: np.ndarray, ks: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    odds, likelihoods, first = np.ascontiguousarray(scores.T), [], 0
    for k, count in zip(*np.unique(ks, return_counts=True), strict=True):  # `ks` rise
        starts = odds[first : first + k * count].reshape(count, k, -1)
        starts -= (best := starts.max(axis=1, keepdims=True))
        np.exp(np.maximum(starts, np.log(TINY), out=starts), out=starts)
        starts /= (total := starts.sum(axis=1, keepdims=True))
        likelihoods.append((best + np.log(total))[:, 0] @ weights)
        first += k * count
    return np.ascontiguousarray(odds.T), np.concatenate(likelihoods)


def _powers(table: EncodedTable) -> np.ndarray:
    """x^0, x^1 and x^2 of the measurements, each rows by columns, and 0 where x is missing."""
    values = np.nan_to_num(table.numbers.values).astype(float)
    return np.stack([np.isfinite(table.numbers.values), values, values**2])

"""Each row's probability of belonging to each cluster."""

import math
from typing import Any

import numpy as np

from habos_core.methods.runtime.kernel import kernel

MAX_EXACT_VALUES = 2**25
# A cluster this many nats below a row's best gets none of it, which saves counting.
NEGLIGIBLE_NATS = 16.0


class CompactMemberships:
    """Two bytes a value, in place of an array. Slices of rows are read and written as floats.

    The counts are those of the rounded values, so a row is still left out of them exactly.
    """

    STEPS = 2**16 - 1

    def __init__(self, rows: int, k: int) -> None:
        self._steps = np.empty((rows, k), np.uint16)

    def __getitem__(self, rows: slice) -> np.ndarray:
        return self._steps[rows] / self.STEPS

    def __setitem__(self, rows: slice, memberships: np.ndarray) -> None:
        self._steps[rows] = np.rint(memberships * self.STEPS)


def empty_memberships(rows: int, k: int) -> Any:
    return np.empty((rows, k)) if rows * k <= MAX_EXACT_VALUES else CompactMemberships(rows, k)


@kernel
def softmax(
    scores: np.ndarray,
    sizes: np.ndarray,
    left_out: np.ndarray,
    ks: np.ndarray,
    weights: np.ndarray,
    wins: np.ndarray,
) -> np.ndarray:
    """Turns `scores` into memberships, in proportion to (size - left_out) exp(score).

    The matrices are rows by the clusters of all models, which have `ks` clusters each. `wins` is
    set at each row's best cluster. Returns each model's log-likelihood, summed with `weights`.
    """
    likelihoods, least, first = np.zeros(len(ks)), math.exp(-NEGLIGIBLE_NATS), np.uint64(0)
    for model in range(len(ks)):
        stop, rows, smallest, largest = first + np.uint64(ks[model]), 0.0, 1.0, 1.0
        for size in sizes[first:stop]:
            rows, smallest, largest = rows + size, min(smallest, size), max(largest, size)
        reach = NEGLIGIBLE_NATS + math.log(largest / smallest)  # no size lifts a score from further
        for row in range(len(scores)):
            top, others, best, winner, total = -np.inf, rows, 0.0, np.int64(0), 0.0
            for cluster in range(first, stop):
                top, others = max(top, scores[row, cluster]), others - left_out[row, cluster]
            for cluster in range(first, stop):
                below = scores[row, cluster] - top
                odds = math.exp(below) if below > -reach else 0.0
                scores[row, cluster] = odds = odds * (sizes[cluster] - left_out[row, cluster])
                if odds > best:
                    best, winner = odds, np.int64(cluster)
            for cluster in range(first, stop):
                scores[row, cluster] *= scores[row, cluster] > least * best
                total += scores[row, cluster]
            for cluster in range(first, stop):
                scores[row, cluster] *= 1 / total
            likelihoods[model] += weights[row] * (top + math.log(total / others))
            if not wins[winner]:
                wins[winner] = True
        first = stop
    return likelihoods

"""The leave-one-out E-step of the latent class model."""

import math
from dataclasses import dataclass

import numpy as np

from habos_core.cluster.plus.table import EncodedTable
from habos_core.runtime.blocks import LANES, load, maximum, store, zero_blocks
from habos_core.runtime.kernel import kernel
from habos_core.runtime.threads import map_in_threads, row_ranges

WORK_PER_PIECE = 10_000_000
COUNT, PRIOR, LINEAR, SLOPE = range(4)


@dataclass(frozen=True)
class Mixture:
    sizes: np.ndarray
    counts: np.ndarray  # items by clusters
    strength: np.ndarray  # by column

    def pseudo_counts(self, table: EncodedTable) -> np.ndarray:
        """1 for the missing item, whose count is 0: it multiplies every likelihood by 1."""
        prior = np.maximum(self.strength[table.column] * table.shares, 1e-12)
        return np.where(table.is_observed, prior, 1.0)

    def log_totals(self, table: EncodedTable, left_out: float = 0) -> np.ndarray:
        """Items by clusters: the logarithm of the denominator of a category's probability."""
        totals = np.maximum(table.column_sums(self.counts) - left_out, 0) + self.strength[:, None]
        return np.log(totals)[table.column] * table.is_observed[:, None]


def e_step(
    table: EncodedTable, memberships: np.ndarray, mixture: Mixture
) -> tuple[np.ndarray, float]:
    """New memberships and the mean log-likelihood, each row left out of the counts.

    A row's share is taken out exactly from the counts of its stored items. Column totals and
    implied items are large, so their logarithms are interpolated between none and one left out.
    """
    matrix, prior = table.items.matrix, mixture.pseudo_counts(table)[:, None]
    k, implied, ends = len(mixture.sizes), table.is_implied, []
    for left_out in (0, 1):
        logs = -mixture.log_totals(table, left_out)
        logs[implied] += np.log(np.maximum(mixture.counts[implied] - left_out, 0) + prior[implied])
        ends.append(table.relative_to_implied(logs))
    (constant, linear), (constant_less_one, linear_less_one) = ends
    blocks = -(-k // LANES)
    terms = zero_blocks(4 * len(prior), blocks, float).reshape(len(prior), 4, -1)
    terms[:, COUNT, :k], terms[:, PRIOR] = mixture.counts, prior
    terms[:, LINEAR, :k], terms[:, SLOPE, :k] = linear, linear_less_one - linear
    common = np.stack([mixture.sizes, constant, constant_less_one - constant])
    # Logarithms are dear, so as many factors are multiplied up as a float can safely hold.
    run = int(250 / np.log10(max(mixture.sizes.sum() + prior.max() + 2, 1 / prior.min())))
    updated, fit = np.empty_like(memberships), np.empty(len(table))
    given = (matrix.indptr, matrix.indices, table.weights, terms, common, run, memberships)
    map_in_threads(
        lambda piece: _e_step(*given, *piece, zero_blocks(3, blocks, float), updated, fit),
        row_ranges(len(table), 1 + WORK_PER_PIECE // (k * (20 + matrix.nnz // len(table)))),
        "Refining",
    )
    return updated, float(np.average(fit, weights=table.weights))


@kernel
def _e_step(
    indptr: np.ndarray,
    ids: np.ndarray,
    weights: np.ndarray,
    terms: np.ndarray,
    common: np.ndarray,
    run: int,
    memberships: np.ndarray,
    first: int,
    last: int,
    scratch: np.ndarray,
    updated: np.ndarray,
    fit: np.ndarray,
) -> None:
    own, product, score = scratch[0], scratch[1], scratch[2]
    k, width = common.shape[1], len(own)
    everyone = common[0].sum() + k
    for row in range(first, last):
        itself = min(weights[row], 1.0)
        for c in range(k):
            own[c] = memberships[row, c] * itself
            product[c] = (common[0, c] - own[c] + 1) / (everyone - itself)
            score[c] = common[1, c] + own[c] * common[2, c]
        for start in range(indptr[row], max(indptr[row + 1], indptr[row] + 1), run):
            for lane in range(0, width, LANES):
                share, factors, logs = load(own, lane), load(product, lane), load(score, lane)
                for item in ids[start : min(start + run, indptr[row + 1])]:
                    at = item * 4 * width + lane
                    prior = load(terms, at + PRIOR * width)
                    factors = factors * maximum(load(terms, at) - share + prior, prior)
                    slope = load(terms, at + SLOPE * width)
                    logs = logs + (load(terms, at + LINEAR * width) + share * slope)
                store(product, lane, factors)
                store(score, lane, logs)
            for c in range(k):
                score[c], product[c] = score[c] + math.log(product[c]), 1.0
        top, total = -np.inf, 0.0
        for c in range(k):
            top = max(top, score[c])
        for c in range(k):
            score[c] = math.exp(score[c] - top) if score[c] > top - 16 else 0.0
            total += score[c]
        for c in range(k):
            updated[row, c] = score[c] / total
        fit[row] = top + math.log(total)

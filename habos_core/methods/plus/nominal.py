"""The nominal columns of the latent class model: independent, each with a Dirichlet prior."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from habos_core.methods.encoding.items import Rows
from habos_core.methods.plus.constants import STRENGTHS, USUAL_CATEGORIES
from habos_core.methods.plus.sums import Columns
from habos_core.methods.plus.table import EncodedTable
from habos_core.methods.runtime.block_maths import log, log_gamma_parts
from habos_core.methods.runtime.blocks import (
    LANES,
    Block,
    empty_blocks,
    if_above,
    load,
    load_row,
    maximum,
    spread,
    store,
    store_row,
)
from habos_core.methods.runtime.cached import cached_property
from habos_core.methods.runtime.kernel import inlined, kernel

MIN_PSEUDO_COUNT = 1e-12
DIVISORS_PER_LOG = 16  # each is above 1e-16, so their product cannot underflow


class Prior(NamedTuple):
    """In each cluster, a column's frequencies are Dirichlet(strength * its overall shares)."""

    strength: np.ndarray  # by column
    pseudo_counts: np.ndarray  # by item; 1 for the missing item, which so multiplies by 1
    run: int  # how many smoothed counts can be multiplied up without overflow

    @classmethod
    def of(cls, table: EncodedTable, strength: np.ndarray, rows: float) -> Self:
        pseudo = np.maximum(strength[table.column] * table.shares, MIN_PSEUDO_COUNT)
        pseudo = np.where(table.is_observed, pseudo, 1.0)
        widest = max(rows + pseudo.max(initial=0) + 2, 1 / pseudo.min(initial=1))
        return cls(strength, pseudo, int(250 / np.log10(widest)))


@dataclass(frozen=True)
class Nominal:
    """p(category | cluster) = (count + pseudo count) / (column's total + strength)."""

    table: EncodedTable
    sums: np.ndarray  # from `table.sums`
    counts: np.ndarray  # items by clusters
    prior: Prior

    @classmethod
    def m_step(cls, table: EncodedTable, sums: np.ndarray, prior: Prior | None = None) -> Self:
        """From `table.sums`. Without a prior, its strengths are estimated by empirical Bayes."""
        counts = table.counts_from(sums, least=0)
        return cls(
            table, sums, counts, prior or Prior.of(table, _strengths(table, counts), sums[-1].sum())
        )

    @cached_property
    def totals(self) -> np.ndarray:
        """Columns by clusters: the weight of the observed cells."""
        return self.table.column_sums(self.counts)

    def log_probabilities(self) -> np.ndarray:
        """Items by clusters; 0 for the missing item."""
        totals = np.log(self.totals + self.prior.strength[:, None])[self.table.column]
        counts = np.log(self.counts + self.prior.pseudo_counts[:, None])
        return counts - totals * self.table.is_observed[:, None]

    def leave_one_out(self, rows: Rows, left_out: np.ndarray) -> np.ndarray:
        """Rows by clusters: each row's log-likelihood, less `left_out`, its part of the counts."""
        table, scores = self.table, np.empty_like(left_out)
        is_plain = not len(table.implied) and table.is_observed.all()
        staged = empty_blocks(len(self.counts), 1 if is_plain else 3, float)
        _leave_one_out(
            rows, left_out, self.counts, self.totals, self.prior, table.columns, staged, scores
        )
        return scores

    def log_evidence(self) -> float:
        """The Dirichlet-multinomial log-likelihood of the counts."""
        return float(_evidence(self.table, self.counts, self.prior.strength[:, None], 0.0).sum())


def _strengths(table: EncodedTable, counts: np.ndarray) -> np.ndarray:
    """The posterior mean of each column's log strength, under an even prior on the grid."""
    stretch = 1 + np.log2(np.maximum(table.n_categories / USUAL_CATEGORIES, 1)) / len(STRENGTHS)
    evidence = _evidence(table, counts, STRENGTHS ** stretch[:, None], 1e-4)
    belief = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    return np.exp(belief @ np.log(STRENGTHS) / belief.sum(axis=1) * stretch)


def _evidence(
    table: EncodedTable, counts: np.ndarray, strengths: np.ndarray, negligible: float
) -> np.ndarray:
    """Columns by strengths. Counts up to `negligible` times their pseudo count are skipped."""
    strengths, totals = np.ascontiguousarray(strengths), table.column_sums(counts)
    gained, lost = np.zeros((2, *strengths.shape))
    staged, priors = (empty_blocks(1, array.shape[1], float)[0] for array in (counts, strengths))
    _add_log_rising(
        counts, table.shares, table.column, strengths, negligible, staged, priors, gained
    )
    whole, columns = np.ones(table.n_columns), np.arange(table.n_columns)
    _add_log_rising(totals, whole, columns, strengths, negligible, staged, priors, lost)
    return gained - lost


@kernel
def _add_log_rising(
    counts: np.ndarray,
    shares: np.ndarray,
    column: np.ndarray,
    strengths: np.ndarray,
    negligible: float,
    staged: np.ndarray,
    priors: np.ndarray,
    evidence: np.ndarray,
) -> None:
    """Adds log Gamma(count + a) - log Gamma(a) over the clusters, for a = strength * share.

    The lanes are eight items, whose counts and priors are first copied to `staged` and `priors`.
    """
    (n, k), options, zero = counts.shape, strengths.shape[1], spread(0.0)
    for first in range(0, n, LANES):
        for lane in range(LANES):
            item = min(first + lane, n - 1)
            for cluster in range(k):
                staged[cluster * LANES + lane] = counts[item, cluster]
            for option in range(options):
                priors[option * LANES + lane] = strengths[column[item], option] * shares[item]
        for option in range(options):
            prior = maximum(load(priors, option * LANES), spread(MIN_PSEUDO_COUNT))
            base, base_divisor = log_gamma_parts(prior)
            rise, divisor = zero, spread(1.0)
            for cluster in range(k):
                count = load(staged, cluster * LANES)
                count = if_above(count, negligible * prior, count, zero)
                term, factor = log_gamma_parts(count + prior)
                rise, divisor = rise + (term - base), divisor * factor
                if cluster % DIVISORS_PER_LOG == DIVISORS_PER_LOG - 1:
                    rise, divisor = rise - log(divisor), spread(1.0)
            store(priors, option * LANES, rise - log(divisor) + float(k) * log(base_divisor))
        for lane in range(min(LANES, n - first)):
            for option in range(options):
                evidence[column[first + lane], option] += priors[option * LANES + lane]


@inlined
def _log_and_slope(counts: Block, prior: float) -> tuple[Block, Block]:
    """log(counts + prior), and what leaving out one whole row adds to it."""
    whole = log(counts + prior)
    return whole, log(maximum(counts - 1.0, spread(0.0)) + prior) - whole


@inlined
def _rest(item: int, staged: np.ndarray, pseudo: np.ndarray, share: Block) -> Block:
    return maximum(load(staged, item * staged.shape[1]) - share, spread(pseudo[item]))


@inlined
def _product(
    ids: np.ndarray, start: int, stop: int, staged: np.ndarray, pseudo: np.ndarray, share: Block
) -> Block:
    """Of the smoothed counts less `share`, four at a time, so that few products wait on another."""
    product = spread(1.0)
    while start + 4 <= stop:
        a = _rest(ids[np.uint64(start)], staged, pseudo, share)
        b = _rest(ids[np.uint64(start + 1)], staged, pseudo, share)
        c = _rest(ids[np.uint64(start + 2)], staged, pseudo, share)
        d = _rest(ids[np.uint64(start + 3)], staged, pseudo, share)
        product, start = product * ((a * b) * (c * d)), start + 4
    for cell in range(np.uint64(start), np.uint64(stop)):
        product = product * _rest(ids[cell], staged, pseudo, share)
    return product


@inlined
def _stage(
    counts: np.ndarray,
    totals: np.ndarray,
    prior: Prior,
    columns: Columns,
    lane: int,
    staged: np.ndarray,
) -> tuple[Block, Block]:
    """The constant and the slope that all rows share, for eight clusters.

    An item's row of `staged` gets its smoothed counts. If there is room, there follow the constant
    and the slope that a missing cell, or an item in an implied one's place, takes back.
    """
    (strength, pseudo, _), zero = prior, spread(0.0)
    constant = slope = zero
    for column, implied in enumerate(columns.implied):
        total, total_step = _log_and_slope(load_row(totals, column, lane), strength[column])
        usual = usual_step = zero
        if implied >= 0:
            usual, usual_step = _log_and_slope(load_row(counts, implied, lane), pseudo[implied])
        constant, slope = constant + (usual - total), slope + (usual_step - total_step)
        for item in columns.stored[columns.indptr[column] : columns.indptr[column + 1]]:
            at, is_missing = item * staged.shape[1], 1.0 - columns.is_observed[item]
            store(staged, at, load_row(counts, item, lane) + pseudo[item])
            if staged.shape[1] > LANES:
                store(staged, at + LANES, is_missing * total - usual)
                store(staged, at + 2 * LANES, is_missing * total_step - usual_step)
    return constant, slope


@kernel
def _leave_one_out(
    rows: Rows,
    left_out: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    prior: Prior,
    columns: Columns,
    staged: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Sums log((count - left_out + pseudo count) / (total - left_out + strength)) over columns.

    That is exact for the counts of stored items. Totals and implied counts are large, so their
    logarithms are taken as linear in `left_out`.
    """
    (indptr, ids), (_, pseudo, run) = rows, prior
    for lane in range(0, left_out.shape[1], LANES):
        constant, slope = _stage(counts, totals, prior, columns, lane, staged)
        for row in range(len(left_out)):
            share, start, stop = load_row(left_out, row, lane), indptr[row], indptr[row + 1]
            score, tilt = constant, slope
            if staged.shape[1] > LANES:
                for cell in range(np.uint64(start), np.uint64(stop)):
                    at = ids[cell] * staged.shape[1] + LANES
                    score, tilt = score + load(staged, at), tilt + load(staged, at + LANES)
            while start < stop:  # logarithms are dear, so a run of factors shares one
                product = _product(ids, start, min(start + run, stop), staged, pseudo, share)
                score, start = score + log(product), start + run
            store_row(scores, row, lane, score + share * tilt)

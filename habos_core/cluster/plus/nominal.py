"""The nominal columns of the latent class model: independent, each with a Dirichlet prior."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from habos_core.cluster.plus.table import EncodedTable
from habos_core.encoding.items import Rows
from habos_core.runtime.block_maths import Block, log, log_gamma, maximum, total
from habos_core.runtime.blocks import (
    LANES,
    if_above,
    lane_of,
    load,
    load_row,
    spread,
    store,
    store_row,
    zero_blocks,
)
from habos_core.runtime.kernel import inlined, kernel

# How many rows' worth of a column's overall frequencies may be mixed into each cluster's.
STRENGTHS = 2.0 ** np.arange(10)
# Past this many categories the highest strength grows with them, or rare ones pass for clusters.
USUAL_CATEGORIES = 16
MIN_PSEUDO_COUNT = 1e-12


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
        counts = np.maximum(table.counts_from(sums), 0)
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

    def leave_one_out(self, rows: Rows, own: np.ndarray) -> np.ndarray:
        """Rows by clusters: each row's log-likelihood, less `own`, its part of the counts."""
        table, scores = self.table, np.empty_like(own)
        model = (self.counts, self.totals, self.prior, table.column, table.is_observed)
        staged = zero_blocks(len(self.counts), 1, float)
        is_plain = not len(table.implied) and table.is_observed.all()
        terms = zero_blocks(0 if is_plain else len(self.counts) + table.n_columns, 2, float)
        _leave_one_out(rows, own, *model, table.implied, staged, terms, scores)
        return scores

    def log_evidence(self) -> float:
        """The Dirichlet-multinomial log-likelihood of the counts."""
        return float(_evidence(self.table, self.counts, self.prior.strength[:, None], 0.0).sum())


def _strengths(table: EncodedTable, counts: np.ndarray) -> np.ndarray:
    """The posterior mean of each column's log strength, under an even prior on the grid."""
    categories = np.bincount(table.column, table.is_observed)
    stretch = 1 + np.log2(np.maximum(categories / USUAL_CATEGORIES, 1)) / len(STRENGTHS)
    evidence = _evidence(table, counts, STRENGTHS ** stretch[:, None], 1e-4)
    belief = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    return np.exp(belief @ np.log(STRENGTHS) / belief.sum(axis=1) * stretch)


def _evidence(
    table: EncodedTable, counts: np.ndarray, strengths: np.ndarray, negligible: float
) -> np.ndarray:
    """Columns by strengths. Counts up to `negligible` times their pseudo count are skipped."""
    strengths, columns = np.ascontiguousarray(strengths), np.arange(table.n_columns)
    gained, lost = np.zeros((2, *strengths.shape))
    _add_log_rising(counts, table.shares, table.column, strengths, negligible, gained)
    totals, whole = table.column_sums(counts), np.ones(len(columns))
    _add_log_rising(totals, whole, columns, strengths, negligible, lost)
    return gained - lost


@kernel
def _add_log_rising(
    counts: np.ndarray,
    shares: np.ndarray,
    column: np.ndarray,
    strengths: np.ndarray,
    negligible: float,
    evidence: np.ndarray,
) -> None:
    """Adds log Gamma(count + a) - log Gamma(a) over the clusters, for a = strength * share."""
    for item in range(len(counts)):
        for first in range(0, strengths.shape[1], LANES):
            priors = load_row(strengths, column[item], first) * shares[item]
            priors = maximum(priors, spread(MIN_PSEUDO_COUNT))
            bases = log_gamma(priors)
            for option in range(min(LANES, strengths.shape[1] - first)):
                prior, sums = lane_of(priors, option), spread(0.0)
                for lane in range(0, counts.shape[1], LANES):
                    own = load_row(counts, item, lane)
                    rise = log_gamma(own + prior) - lane_of(bases, option)
                    sums = sums + if_above(own, spread(negligible * prior), rise, spread(0.0))
                evidence[column[item], first + option] += lane_of(total(sums), 0)


@inlined
def _log_and_slope(counts: Block, prior: float) -> tuple[Block, Block]:
    """log(counts + prior), and what leaving out one whole row adds to it."""
    whole = log(counts + prior)
    return whole, log(maximum(counts - 1.0, spread(0.0)) + prior) - whole


@inlined
def _add_term(terms: np.ndarray, place: int, constant: Block, slope: Block) -> None:
    at = 2 * LANES * place
    store(terms, at, load(terms, at) + constant)
    store(terms, at + LANES, load(terms, at + LANES) + slope)


@inlined
def _product(
    ids: np.ndarray, start: int, stop: int, smoothed: np.ndarray, pseudo: np.ndarray, share: Block
) -> Block:
    """Of the smoothed counts less `share`, four at a time, so that few products wait on another."""
    product, fours = spread(1.0), start + ((stop - start) & -4)
    for cell in range(start, fours, 4):
        a, b = (
            _rest(ids, cell, smoothed, pseudo, share),
            _rest(ids, cell + 1, smoothed, pseudo, share),
        )
        c, d = (
            _rest(ids, cell + 2, smoothed, pseudo, share),
            _rest(ids, cell + 3, smoothed, pseudo, share),
        )
        product = product * ((a * b) * (c * d))
    for cell in range(fours, stop):
        product = product * _rest(ids, cell, smoothed, pseudo, share)
    return product


@inlined
def _rest(
    ids: np.ndarray, cell: int, smoothed: np.ndarray, pseudo: np.ndarray, share: Block
) -> Block:
    item = ids[np.uint64(cell)]
    return maximum(load(smoothed, item * LANES) - share, spread(pseudo[item]))


@kernel
def _leave_one_out(
    rows: Rows,
    own: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    prior: Prior,
    column: np.ndarray,
    is_observed: np.ndarray,
    implied: np.ndarray,
    staged: np.ndarray,
    terms: np.ndarray,
    scores: np.ndarray,
) -> None:
    """The sum over columns of log((count - own + pseudo count) / (total - own + strength)).

    That is exact for the counts of stored items. Totals and implied counts are large, so their
    logarithms are taken as linear in `own`. All rows share their sum, and `terms`, by item and
    then by column, takes back what a missing cell, or an item in an implied one's place, lacks.
    """
    (indptr, ids), (strength, pseudo, run), n_items = rows, prior, len(counts)
    for lane in range(0, own.shape[1], LANES):
        constant = slope = spread(0.0)
        for at in range(0, terms.size, LANES):
            store(terms, at, spread(0.0))
        for each in range(len(totals)):
            whole, step = _log_and_slope(load_row(totals, each, lane), strength[each])
            constant, slope = constant - whole, slope - step
        for item in implied:
            whole, step = _log_and_slope(load_row(counts, item, lane), pseudo[item])
            constant, slope = constant + whole, slope + step
            _add_term(terms, n_items + column[item], 0.0 - whole, 0.0 - step)
        for item in range(n_items):
            store(staged, item * LANES, load_row(counts, item, lane) + pseudo[item])
            if len(implied):
                at = 2 * LANES * (n_items + column[item])
                _add_term(terms, item, load(terms, at), load(terms, at + LANES))
            if not is_observed[item]:
                each = column[item]
                whole, step = _log_and_slope(load_row(totals, each, lane), strength[each])
                _add_term(terms, item, whole, step)
        for row in range(len(own)):
            share, start, stop = load_row(own, row, lane), indptr[row], indptr[row + 1]
            score, tilt = constant, slope
            if len(terms):
                for cell in range(np.uint64(start), np.uint64(stop)):
                    at = 2 * LANES * ids[cell]
                    score, tilt = score + load(terms, at), tilt + load(terms, at + LANES)
            while start < stop:  # logarithms are dear, so a run of factors shares one
                product = _product(ids, start, min(start + run, stop), staged, pseudo, share)
                score, start = score + log(product), start + run
            store_row(scores, row, lane, score + share * tilt)

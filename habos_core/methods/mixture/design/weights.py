"""How many observations the rows are worth: survey weights have no unit, and copies add none."""

from dataclasses import replace

import numpy as np

from habos_core.methods.encoding.distinct import sum_by_group
from habos_core.methods.mixture.constants import RARE_DUPLICATES, USUAL_CLUSTERS
from habos_core.methods.mixture.design.matrix import DesignMatrix


def weigh_distinct_rows(
    totals: np.ndarray, position: np.ndarray, survey_weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray | None]:
    """Each distinct row's weight, and in a survey the part of it that one respondent has.

    A table in which every row's count is a multiple of m is one table entered m times.
    """
    counts, units = totals, None
    if survey_weights is not None:
        counts = np.bincount(position)
        units = sum_by_group(position, survey_weights**2, len(totals)) / totals
    if len(counts) > USUAL_CLUSTERS and counts.min() > 1 and counts.max() < 2**53:
        totals = totals / np.gcd.reduce(counts.astype(np.int64))
    return totals, units


def on_kish_scale(table: DesignMatrix) -> DesignMatrix:
    """The weights then sum to Kish's effective number of rows, (sum w)^2 / sum w^2."""
    scale = table.weights.sum() / (table.weights * table.units).sum()
    return replace(table, weights=table.weights * scale, survey_units=table.units * scale)


def without_copies(table: DesignMatrix, memberships: np.ndarray | None = None) -> DesignMatrix:
    """Each distinct row once, if so many patterns are possible that respondents would differ.

    Columns are taken as independent, inside the clusters of `memberships` if there are any.
    """
    if len(table) <= USUAL_CLUSTERS or np.array_equal(table.weights, table.units):
        return table
    once = on_kish_scale(replace(table, weights=np.array(table.units)))
    memberships = np.ones((len(table), 1)) if memberships is None else memberships
    sizes, counts = once.sizes(memberships), once.counts(memberships)
    matches = once.column_sums(counts**2) / np.maximum(once.column_sums(counts) ** 2, 1e-100)
    same_numbers = np.prod([*map(_match, table.numbers.values.T)])
    duplicates = len(table) * (sizes / sizes.sum()) ** 2 @ matches.prod(axis=0) * same_numbers
    return once if duplicates < RARE_DUPLICATES else table


def _match(values: np.ndarray) -> float:
    """The chance that two rows hold the same value."""
    return float(((np.unique(values, return_counts=True)[1] / len(values)) ** 2).sum())

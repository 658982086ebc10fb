"""Scores each k. The evidence alone would slice any correlation that the model leaves out."""

import numpy as np
import pandas as pd
from scipy.special import entr, logsumexp

from habos_core.cluster.plus.final import Scores
from habos_core.cluster.plus.search import FitAtK, Search
from habos_core.cluster.plus.structure import are_all_apart, has_structure

# The gain is divided by k to this power, so each further cluster must earn a share of it.
PENALTY_OF_K = 0.3
# It is also multiplied by exp(-weight * the memberships' mean entropy), as slices have blurred
# borders. So have true clusters in a table with little to gain: there the weight is gain squared.
MAX_PENALTY_OF_DOUBT = 2.0
# Clusters that have this share of the highest gain, and gaps between all of them, are no slices.
NEAR_PEAK = 0.95


def score_levels(search: Search) -> pd.Series:
    """Minus the evidence gained per row over one cluster, divided by the penalty of k."""
    fits, weights = search.fits(), search.sample.table.weights
    ks, gains = (
        np.arange(1, len(fits) + 1),
        np.array([fit.evidence for fit in fits]) / weights.sum(),
    )
    doubt = np.array([weights @ entr(fit.memberships).sum(axis=1) for fit in fits]) / weights.sum()
    weight = min(gains.max() ** 2, MAX_PENALTY_OF_DOUBT)
    penalty = (ks / 2) ** PENALTY_OF_K * np.exp(weight * doubt)
    peak, best = gains.argmax() + 1, (gains / penalty).argmax() + 1
    if peak < len(ks) - 1:  # otherwise the evidence has not been seen to turn
        for k in range(peak, best, -1):
            if gains[k - 1] >= NEAR_PEAK * gains.max() and are_all_apart(search, k):
                penalty[k - 1] = 1
                break
    scores = 0.0 - gains / penalty
    if scores.min() < 0 and not has_structure(search, int(scores.argmin()) + 1):
        scores = np.abs(scores)
    return pd.Series(scores, pd.Index(ks, name="k"), name="score")


def likelihoods(search: Search) -> pd.DataFrame:
    """What BIC needs, for each k."""
    fits, weights = search.fits(), search.sample.table.weights
    joint = (Scores.of(fit.mixture).of_all_rows() for fit in fits)
    columns = {
        "log_likelihood": [weights @ logsumexp(scores, axis=1) for scores in joint],
        "parameters": [*map(_count_parameters, fits)],
        "rows": weights.sum(),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, len(fits) + 1, name="k"))


def _count_parameters(fit: FitAtK) -> int:
    """Shrunk parameters count in full, and so does every level of an ordinal column."""
    sizes, categories, measured = fit.mixture
    free = int(categories.table.is_observed.sum()) - categories.table.n_columns
    return len(sizes) * (free + 1) - 1 + (measured.n_parameters if measured else 0)

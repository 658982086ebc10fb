"""Scores each k."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import entr

from habos_core.methods.plus.association import Crosstabs
from habos_core.methods.plus.constants import (
    MAX_RESIDUAL,
    MAX_RESIDUAL_OF_FEW_PATTERNS,
    POWER_OF_K,
    WEIGHT_OF_ENTROPY,
)
from habos_core.methods.plus.search import Search
from habos_core.methods.plus.structure import has_structure


def score_levels(search: Search, ks: Sequence[int]) -> pd.Series:
    """Minus the evidence gained per row over one cluster, penalised if the model does not fit.

    The evidence alone would then slice whatever correlation is left. So each further cluster must
    earn a share of the gain, and blurred borders count against it.
    """
    fits, weights = search.fits(ks), search.sample.table.weights
    gains = np.array([fit.evidence for fit in fits]) / weights.sum()
    if gains.max() > 0 and not _model_fits(search, ks[gains.argmax()]):
        entropy = np.array([weights @ entr(fit.memberships).sum(axis=1) for fit in fits])
        gains /= np.power(ks, POWER_OF_K) * np.exp(WEIGHT_OF_ENTROPY * entropy / weights.sum())
    if gains.max() > 0 and not has_structure(search, ks[gains.argmax()]):
        gains = -np.abs(gains)
    return pd.Series(0.0 - gains, pd.Index(list(ks), name="k"), name="score")


def _model_fits(search: Search, k: int) -> bool:
    """Whether the clusters explain all pairs of columns, where a chi-square test can tell.

    It cannot for numbers, nor if two categories are so rare that no row should have both.
    """
    table, memberships = search.sample.table, search.fit_at(k).memberships
    rarest = table.shares[table.is_observed].min(initial=1)
    if table.numbers.width or not (search.maxima or rarest**2 * table.weights.sum() >= 1):
        return False
    most = MAX_RESIDUAL_OF_FEW_PATTERNS if search.maxima else MAX_RESIDUAL
    return Crosstabs.of(table).residual_dependence(memberships) < most

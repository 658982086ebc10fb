"""Parameters each k, and says what the best one has found."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from habos_core.methods.mixture.constants import (
    COMPONENTS,
    MAX_RESIDUAL,
    MAX_RESIDUAL_OF_FEW_PATTERNS,
    POWER_OF_K,
    WEIGHT_OF_ENTROPY,
)
from habos_core.methods.mixture.design.association import Crosstabs
from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.diagnostics.gaps import has_gaps, has_structure
from habos_core.methods.mixture.em import entropy
from habos_core.methods.mixture.maximum_likelihood import highest_identified
from habos_core.methods.mixture.search import Search


def score_each_k(search: Search, ks: Sequence[int]) -> pd.Series:
    """Minus the evidence gained per row over one cluster, penalised if the model does not fit.

    The evidence alone would then slice whatever correlation is left. So each further cluster must
    earn a share of the gain, and blurred borders count against it.
    """
    fits, table = search.fits(ks), search.sample.table
    gains = np.array([fit.evidence for fit in fits]) / table.weights.sum()
    if gains.max() > 0 and not _model_fits(search, ks[gains.argmax()]):
        gains /= [penalty(table, fit.memberships, k) for fit, k in zip(fits, ks, strict=True)]
    if gains.max() > 0 and not has_structure(search, ks[gains.argmax()]):
        gains = -np.abs(gains)
    return pd.Series(0.0 - gains, pd.Index(list(ks), name="k"), name="score")


def verdict(search: Search, best: int) -> str:
    """What the table holds, given the k of least score.

    At one k alone, a diffuse cluster can bridge every gap, so all lower k are tried. Under too low
    a bound on k, each cluster mixes several groups, so k is doubled while the score improves.
    """
    if best == 1:
        return "none"
    if any(has_gaps(search, k) for k in range(2, best + 1)):
        return "groups"
    table = search.sample.table
    while best <= COMPONENTS:
        further = highest_identified(table, min(2 * best, len(table)))
        is_new = further > max(best, search.top)
        if not is_new or score_each_k(search, [best, further]).idxmin() == best:
            return "continuum"
        if has_gaps(search, best := further):
            return "groups"
    return "undecided"  # gaps are sought among the principal components, which are too few


def penalty(table: DesignMatrix, memberships: np.ndarray, k: int) -> float:
    """What the gain of k clusters is divided by."""
    mean_entropy = entropy(table, memberships) / table.weights.sum()
    return float(k**POWER_OF_K * np.exp(WEIGHT_OF_ENTROPY * mean_entropy))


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

"""Whether the way in which people use a rating scale, whatever the question, shows in a table."""

import numpy as np
import pandas as pd

from habos_core.methods.encoding.inputs import Table
from habos_core.methods.mixture import notices
from habos_core.methods.mixture.constants import MIN_HABIT, MIN_SHIFT, SAMPLE_ROWS
from habos_core.methods.mixture.design.association import MAX_COLUMNS
from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.design.ratings import Ratings, correlations, rating_scales
from habos_core.notices import Notice


def style_warnings(
    X: Table, table: DesignMatrix, position: np.ndarray, labels: np.ndarray, is_long: bool
) -> list[Notice]:
    """From the table's first distinct rows and their `labels`. A long battery was evened out."""
    if not (scales := rating_scales(table.scales)):
        return []
    rows = np.flatnonzero((position >= 0) & (position < SAMPLE_ROWS))
    rows = rows[np.unique(position[rows], return_index=True)[1]]
    answers = Ratings(scales, False).read(X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows])[
        0
    ]
    weights = table.weights[:SAMPLE_ROWS]
    if _clusters_follow_style(answers, weights, labels[:SAMPLE_ROWS], is_long):
        return [notices.ClustersOfResponseStyle()]
    is_evened = is_long and _shows_extreme_responding(answers, weights)
    return [notices.ExtremeResponding()] if is_evened else []


def _clusters_follow_style(
    answers: np.ndarray, weights: np.ndarray, labels: np.ndarray, is_long: bool
) -> bool:
    """Whether most of what sets the clusters apart is the same shift in every rating.

    That is a shift towards the ends or away from them, or up or down. In a short battery the
    last is the opinion itself: without it nothing would be left.
    """

    def shifts(values: np.ndarray) -> np.ndarray:
        sums = pd.DataFrame(values * weights[:, None]).groupby(labels).sum()
        rows = pd.DataFrame(np.isfinite(values) * weights[:, None]).groupby(labels).sum()
        return np.nan_to_num((sums / rows - sums.sum() / rows.sum()).to_numpy())

    shares = pd.Series(weights / weights.sum()).groupby(labels).sum().to_numpy()
    by_item, extremity = shifts(answers), shifts(np.abs(answers)).mean(axis=1)
    style = shares @ (extremity**2 + is_long * by_item.mean(axis=1) ** 2)
    total = shares @ (extremity**2 + (by_item**2).mean(axis=1))
    return bool(style > max(total / 2, MIN_SHIFT**2))


def _shows_extreme_responding(answers: np.ndarray, weights: np.ndarray) -> bool:
    """Whether answers agree in how far they go, beyond what agreeing in direction brings about."""
    answers = answers[:, :MAX_COLUMNS]
    pairs = np.triu_indices(answers.shape[1], 1)
    opinion, habit = (correlations(x, weights)[pairs] for x in (answers, np.abs(answers)))
    return bool(habit.mean() - np.abs(opinion).mean() / 2 > MIN_HABIT)

"""Decides, at the fit, which columns become standard scores, and how."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from habos_core.methods.encoding.hashes import mix
from habos_core.methods.encoding.inputs import Table
from habos_core.methods.mixture.constants import (
    CHANCE_ERRORS,
    MAX_SKEWNESS,
    MIN_BATTERY,
    MIN_ORDERED_SHARE,
    MIN_VARIANCE,
    SAMPLE_ROWS,
)
from habos_core.methods.mixture.design.association import Crosstabs
from habos_core.methods.mixture.design.columns import as_numbers, columns_of
from habos_core.methods.mixture.design.matrix import DesignMatrix, Numbers
from habos_core.methods.mixture.design.ratings import (
    Ratings,
    correlations,
    positions,
    rating_scales,
    skewness,
)
from habos_core.methods.mixture.design.scaling import Scaling
from habos_core.methods.mixture.design.weights import without_copies
from habos_core.methods.mixture.normal import GRID, Standardiser
from habos_core.methods.runtime.threads import map_in_threads


def fit_measurements(table: Table, places: list[int], weights: np.ndarray) -> dict[int, Scaling]:
    """The columns that vary, in an order that depends on their content alone."""

    def fit(cells: pd.Series) -> tuple[int, Scaling | None]:
        values = as_numbers(cells)
        if (scaling := Scaling.fit(values, weights)) is None:
            return 0, None
        return int(_hashes(scaling.apply(values[weights > 0])[0]).max()), scaling

    columns = list(columns_of(table, places))
    fits = map_in_threads(fit, columns, "Scaling the measurements", cells=len(weights))
    ranked = sorted(zip(fits, places, strict=True), key=lambda each: each[0][0])
    return {place: scaling for (_, scaling), place in ranked if scaling}


def fit_ratings(sample: DesignMatrix, removes_style: bool) -> Ratings | None:
    """The battery of ratings, if its style is to be removed, or it is long, ordered and not skewed.

    As numbers, the rare high answers of a symptom scale would each look like a cluster.
    """
    column = {place: each for each, place in enumerate(pd.unique(sample.items.column).tolist())}
    scales = rating_scales(
        {place: sample.scales[place] for place in column if place in sample.scales}
    )
    if len(scales) < (1 if removes_style else MIN_BATTERY):
        return None
    respondents, sample = sample.weights, without_copies(sample)
    sample = sample.keep(np.isin(sample.items.column, list(scales)))
    sample = replace(sample, numbers=Numbers.none(len(sample)))
    position = np.full(len(sample.column) + 1, np.nan, np.float32)  # -1 finds the last
    for place, levels in scales.items():
        items = np.flatnonzero(sample.items.column == place)
        position[items] = positions(sample.items.name[items], levels)
    answers = position[sample.written_out()]
    if not removes_style and (
        np.median(np.abs(skewness(answers, respondents))) > MAX_SKEWNESS
        or _ordered_share(Crosstabs.of(sample), position) < MIN_ORDERED_SHARE
    ):
        return None
    return Ratings.fit(scales, answers, sample.weights, removes_style)


def _ordered_share(crosstabs: Crosstabs, position: np.ndarray) -> float:
    """How much of the ratings' mutual information their order accounts for.

    That is their correlations, and the habit of going far or not, which all pairs have alike.
    """
    answers, rows = position[crosstabs.codes], crosstabs.rows
    pairs = np.triu_indices(len(rows), 1)
    linear, habit = (correlations(x, crosstabs.weights)[pairs] for x in (answers, np.abs(answers)))
    information = -rows[pairs] * np.log1p(-np.minimum(linear**2, 0.99)) / 2 - 0.5
    information += rows[pairs] * habit.mean() ** 2 / 2
    if information.sum() < CHANCE_ERRORS * np.sqrt(len(information) / 2):
        return 0.0  # the ratings may be independent, and the share would be one of noise in noise
    return float(information.sum() / max(crosstabs.beyond_chance[pairs].sum(), 1))


def row_hashes(scores: np.ndarray) -> np.ndarray:
    hashes = np.zeros(len(scores), np.uint64)
    for column in scores.T:
        hashes = mix(hashes + _hashes(column))
    return hashes


def to_numbers(values: np.ndarray, weights: np.ndarray, standardiser: Standardiser) -> Numbers:
    """Rows are in the order of their hashes, so the first ones are a fair sample."""
    first = slice(SAMPLE_ROWS)
    lost = np.array([_variance_in_ties(column, weights[first]) for column in values[first].T])
    is_rating = np.arange(len(lost)) >= len(standardiser.measurements)
    freedom = np.ones(len(lost))
    if (ratings := standardiser.ratings) and ratings.is_centred:  # the row's mean has used up one
        freedom[is_rating] -= 1 / len(ratings.scales)
    return Numbers(values, MIN_VARIANCE + lost * ~is_rating, freedom, is_rating, ~is_rating)


def _variance_in_ties(values: np.ndarray, weights: np.ndarray) -> float:
    """What a normal variable would lose by being rounded into ties of these sizes.

    As a floor, it stops a cluster from collapsing onto one value: a column of two even halves can
    then gain about as much as a nominal one.
    """
    is_observed = np.isfinite(values)
    mass = np.bincount(np.unique(values[is_observed], return_inverse=True)[1], weights[is_observed])
    shares = mass / max(mass.sum(), 1e-300)
    edges = ndtri(np.r_[0, np.minimum(np.cumsum(shares), 1)])
    steps = np.diff(np.exp(-(edges**2) / 2)) ** 2 / (2 * np.pi)
    return max(1 - float((steps / np.maximum(shares, 1e-12)).sum()), 0.0)


def _hashes(scores: np.ndarray) -> np.ndarray:
    steps = np.rint(np.nan_to_num(scores, nan=2.0**20) / GRID)
    return mix(steps.astype(np.int64).view(np.uint64))

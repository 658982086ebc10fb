"""What a model records of its fit, for new rows to be compared with. None of it is a row."""

from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict
from scipy.special import softmax

from habos_core.methods.mixture.posterior import Posterior
from habos_core.segment.describe.key_questions import labels_from, question_of_each_feature
from habos_core.segment.describe.sample import Sample
from habos_core.segment.predict.shares import Share, Shares, Tally
from habos_core.segment.predict.units import Magnitudes
from habos_core.segment.weights import Weights
from habos_core.tables.schema.schema import Schema

SIMULATED_ROWS, SIMULATED_COLUMNS = 10_000, 300  # of categorical columns, the most telling
# A share that is estimated from the model's parameters is trusted like one of so many rows.
ROWS_OF_AN_ESTIMATE = 300


class ShortForm(Shares):
    """The first few key questions: the shares by these alone, and how often they are right."""

    columns: list[str]
    accuracy: Share


class Baseline(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    full_form: Shares
    short_forms: list[ShortForm] = []
    unweighted_shares: list[Share] = []  # of a fit with survey weights
    magnitudes: dict[str, Magnitudes] = {}  # by measurement

    @classmethod
    def of(
        cls,
        schema: Schema,
        posterior: Posterior,
        labels: np.ndarray,
        weights: Weights,
        sample: Sample,
        key_questions: dict[str, Any] | None,
    ) -> Self:
        def shares(labels: np.ndarray, rows: np.ndarray | slice) -> Shares:
            given = weights.values[rows] if weights.decision else None
            return Tally(len(posterior.label)).add(labels, given).shares(weights.are_counts)

        steps = key_questions["steps"] if key_questions else []
        questions, short_forms = pd.Index(question_of_each_feature(schema)), []
        for count, step in enumerate(steps, 1):
            columns = [each["column"] for each in steps[:count]]
            found = labels_from(questions.isin(columns), sample.features, posterior)
            short = dict(shares(found, sample.rows))
            short_forms.append(ShortForm(**short, columns=columns, accuracy=step["accuracy"]))
        numbers = pd.DataFrame() if schema.items else sample.features.select_dtypes(float)
        unweighted = Tally(len(posterior.label)).add(labels).shares()
        return cls(
            full_form=shares(labels, slice(None)),
            short_forms=short_forms,
            unweighted_shares=[] if weights.are_counts else unweighted.shares,
            magnitudes=Magnitudes.by_column(numbers, labels[sample.rows]),
        )

    def lengths(self) -> set[int]:
        """Of the lists that have an entry for each cluster."""
        forms = [self.full_form, *self.short_forms]
        lists = [each for form in forms for each in (form.shares, form.effective_rows)]
        return {len(each) for each in (*lists, self.unweighted_shares or lists[0])}


class Expectation(NamedTuple):
    """What the fit's rows give when only some of their columns are read."""

    shares: Shares
    accuracy: float  # how often that is the cluster that all columns give
    is_measured: bool  # on rows of the fit, and not estimated from the model's parameters


def expectation(
    baseline: Baseline | None, schema: Schema, posterior: Posterior, absent: list[str]
) -> Expectation:
    """A model need not have a baseline, and no baseline has every set of columns."""
    questions = pd.Index(question_of_each_feature(schema))
    if baseline and not absent:
        return Expectation(baseline.full_form, 1, True)
    asked = set(questions.difference(absent))
    for form in baseline.short_forms if baseline else []:
        if set(form.columns) == asked:
            return Expectation(form, form.accuracy, True)
    k = len(posterior.label)
    full, short = _simulated_labels(posterior, ~questions.isin(absent))
    joint = np.bincount(full * k + short, minlength=k * k).reshape(k, k) / SIMULATED_ROWS
    rows = np.full(k, ROWS_OF_AN_ESTIMATE)
    if baseline:
        rows = np.minimum(rows, baseline.full_form.effective_rows)
        joint += np.eye(k) * 1e-9  # for a cluster that was never drawn
        joint *= (baseline.full_form.shares / joint.sum(axis=1))[:, None]
    shares = Shares(shares=joint.sum(axis=0).round(6), effective_rows=rows.tolist())
    return Expectation(shares, float(np.trace(joint)), False)


def _simulated_labels(posterior: Posterior, is_asked: np.ndarray) -> np.ndarray:
    """Of rows that are drawn from the model: the labels by all features, and by those asked."""
    rng, column = np.random.default_rng(0), posterior.column
    # Each column's scores, summed over its categories, and so each component's over all rows.
    masses = np.full((len(is_asked), len(posterior.label)), -np.inf)
    np.logaddexp.at(masses, column, posterior.item_scores)
    chances = np.exp(posterior.item_scores - masses[column])
    mass = posterior.bias + masses[np.unique(column)].sum(axis=0)
    if normal := posterior.normal:
        mass += (normal.log_heights + np.log(normal.sds)).sum(axis=0)
    sizes = np.diff(np.rint(softmax(mass).cumsum() * SIMULATED_ROWS), prepend=0).astype(int)
    scores = np.tile(posterior.bias, (2, SIMULATED_ROWS, 1))
    telling = pd.Series(np.ptp(chances, axis=1)).groupby(column).sum().sort_values().index
    for place in {*telling[-SIMULATED_COLUMNS:], *telling[is_asked[telling]][-SIMULATED_COLUMNS:]}:
        items = np.flatnonzero(column == place)
        drawn = [rng.choice(items, size, p=chances[items, c]) for c, size in enumerate(sizes)]
        scores[: 1 + int(is_asked[place])] += posterior.item_scores[np.concatenate(drawn)]
    if normal and posterior.standardiser:
        shared = rng.standard_normal((SIMULATED_ROWS, normal.loadings.shape[1])) @ normal.loadings.T
        noise = shared + rng.standard_normal(shared.shape)
        numbers = normal.means.T.repeat(sizes, axis=0) + normal.sds.T.repeat(sizes, axis=0) * noise
        scores[0] += normal.log_density(numbers)
        numbers[:, ~is_asked[posterior.standardiser.columns]] = np.nan
        scores[1] += normal.log_density(numbers)
    return np.asarray(posterior.label[scores.argmax(axis=2)])

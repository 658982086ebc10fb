"""Finds the few questions that recover the clusters best, by forward selection."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import log_softmax

from habos_core.methods.encoding.inputs import Table
from habos_core.methods.encoding.items import to_items
from habos_core.methods.mixture.posterior import Posterior
from habos_core.segment.describe.sample import Sample, take
from habos_core.tables.schema.schema import Schema

MAX_QUESTIONS, ENOUGH_ACCURACY = 8, 0.98
MIN_ROWS, MAX_ROWS, HELD_OUT_SHARE = 30, 4500, 1 / 3
MAX_CANDIDATES, MAX_CLUSTERS, BINS = 40, 30, 6
PSEUDO_COUNT = 0.5


def key_questions(
    sample: Sample, schema: Schema, labels: np.ndarray, posterior: Posterior | None = None
) -> dict[str, Any] | None:
    """Each next question, with the accuracy so far on rows that had no part in choosing them.

    Naive Bayes chooses. The accuracy is that of the `posterior`, if there is one, since that is
    what labels new rows. `labels` are the sample's. None if there is nothing to tell apart, or
    too few rows.
    """
    n, k = min(len(labels), MAX_ROWS), int(labels.max()) + 1
    if n < MIN_ROWS or not 1 < k <= MAX_CLUSTERS:
        return None
    labels, weights = labels[:n], sample.weights[:n] / sample.weights[:n].mean()
    table, is_held_out = take(sample.features, np.arange(n)), np.arange(n) < HELD_OUT_SHARE * n
    members = np.eye(k)[labels] * (weights * ~is_held_out)[:, None]
    questions = np.array(question_of_each_feature(schema), object)
    evidence = _evidence(table, members, questions, _scored_features(posterior, len(questions)))

    def accuracy(guesses: np.ndarray, rows: np.ndarray) -> float:
        return float(np.average((guesses == labels)[rows], weights=weights[rows]))

    def loss(scores: np.ndarray) -> float:
        by_cluster = np.ascontiguousarray(scores.T)  # a sum over a short last axis is slow
        return -float((log_softmax(by_cluster, axis=0) * members.T).sum())

    scores = np.tile(np.log(members.sum(axis=0) + PSEUDO_COUNT), (n, 1))
    guessing = accuracy(scores.argmax(axis=1), is_held_out)
    steps, is_asked = list[dict[str, Any]](), np.zeros(len(questions), bool)
    while evidence and len(steps) < MAX_QUESTIONS:
        best = min(evidence, key=lambda question: loss(scores + evidence[question]))
        if loss(scores + evidence[best]) >= loss(scores):
            break
        scores += evidence.pop(best)
        is_asked |= questions == best
        guesses = labels_from(is_asked, table, posterior) if posterior else scores.argmax(axis=1)
        steps.append({"column": best, "accuracy": accuracy(guesses, is_held_out)})
        if accuracy(guesses, ~is_held_out) >= ENOUGH_ACCURACY:
            break
    return {
        "held_out_rows": int(is_held_out.sum()),
        "steps": steps,
        "accuracy_of_guessing": guessing,
        "classifier": "model" if posterior else "naive Bayes",
    }


def question_of_each_feature(schema: Schema) -> list[str]:
    """A question is a column of the file, so a multi-select is one, with all its options."""
    columns = schema.in_role("clustered")
    return schema.items or [column.name for column in columns for _ in column.features]


def _scored_features(posterior: Posterior | None, count: int) -> np.ndarray:
    """A model may pass over a feature that repeats another. Asking that would tell it nothing."""
    if not posterior:
        return np.ones(count, bool)
    numeric = posterior.standardiser.columns if posterior.standardiser else []
    return np.isin(np.arange(count), [*posterior.column, *numeric])


def labels_from(is_asked: np.ndarray, table: Table, posterior: Posterior) -> np.ndarray:
    """As `habos predict` labels a file of these features alone."""
    places = np.flatnonzero(is_asked)
    posterior = posterior.of_columns(places)
    if not isinstance(table, pd.DataFrame):
        return posterior.assign(table[:, places]).labels
    asked = table.iloc[:, places]
    return np.where(asked.notna().any(axis=1), posterior.assign(asked).labels, -1)


def _evidence(
    table: Table, members: np.ndarray, questions: np.ndarray, is_usable: np.ndarray
) -> dict[str, np.ndarray]:
    """Rows by clusters, for the questions whose chi-squared most exceeds its degrees of freedom."""
    if isinstance(table, pd.DataFrame):
        table = table.copy(deep=False)
        for name in table.select_dtypes(float):
            table[name] = np.ceil(table[name].rank(pct=True) * BINS)
    items = to_items(table)
    matrix, sizes = sparse.csc_array(items.matrix), members.sum(axis=0)
    counts = matrix.T @ members
    expected = np.maximum(np.outer(counts.sum(axis=1), sizes / sizes.sum()), 1e-12)
    excess = ((counts - expected) ** 2 / expected).sum(axis=1) - (len(sizes) - 1)
    by_feature = pd.Series(np.bincount(items.column, excess, len(questions)), questions)[is_usable]

    def of_feature(place: np.intp) -> np.ndarray:
        ids = np.flatnonzero(items.column == place)
        return _log_likelihoods(matrix[:, ids] @ np.arange(1, len(ids) + 1), members)

    return {
        name: np.sum([of_feature(p) for p in np.flatnonzero((questions == name) & is_usable)], 0)
        for name in by_feature.groupby(level=0, sort=False).sum().nlargest(MAX_CANDIDATES).index
    }


def _log_likelihoods(codes: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Rows by clusters: log p(the row's value | cluster), counted without the row itself."""
    values, codes = np.unique(codes, return_inverse=True)
    counts = np.zeros((len(values), members.shape[1]))
    np.add.at(counts, codes, members)
    others = members.sum(axis=0) - members + PSEUDO_COUNT * len(values)
    return np.asarray(np.log((counts[codes] - members + PSEUDO_COUNT) / others))

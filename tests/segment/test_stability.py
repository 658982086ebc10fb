"""Stability draws respondents, weighs them, and is not claimed for a k that the refits miss."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from habos_core.segment.describe.sample import Sample
from habos_core.segment.describe.stability import subsample_stability


def stability_of(labels, refitted, weights):
    """Of an answer whose refits always give `refitted`. Also each refit's rows and weights."""
    table, seen = pd.DataFrame({"row": range(len(labels))}), []

    def fit(X, sample_weight):
        seen.append((X.row.to_numpy(), sample_weight))
        return SimpleNamespace(labels_=refitted[X.row], n_clusters_=len({*refitted[X.row]}))

    sample, k = Sample(np.arange(len(table)), table, table[[]], weights), labels.max() + 1
    return subsample_stability(
        SimpleNamespace(n_clusters_=k), sample, {k: labels}, [], partial(fit)
    )[0], seen


def test_an_answer_whose_k_does_not_come_back_is_not_stable():
    labels = np.repeat([0, 1, 2], [100, 100, 8])
    found, _ = stability_of(labels, np.minimum(labels, 1), np.ones(208))
    assert found["mean_ari"] > 0.9 and found["same_k"] == 0
    assert found["verdict"] == "not firm"
    assert found["refits"] == 10
    found, _ = stability_of(labels, labels, np.ones(208))
    assert (found["verdict"], found["refits"]) == ("firm", 5)


def test_a_frequency_table_loses_respondents_and_not_whole_patterns():
    rng = np.random.default_rng(0)
    labels, refitted = rng.integers(3, size=(2, 16))
    counts = rng.integers(20, 90, 16).astype(float)
    found, seen = stability_of(labels, refitted, counts)
    assert all(len(rows) == 16 and (kept <= counts).all() for rows, kept in seen)
    assert found["rows_per_refit"] == pytest.approx(0.8 * counts.sum(), rel=0.02)
    written_out = (
        adjusted_rand_score(*(each.repeat(kept.astype(int)) for each in (labels, refitted)))
        for _, kept in seen
    )
    assert found["mean_ari"] == pytest.approx(np.mean([*written_out]))


def test_rows_count_by_their_survey_weights_in_any_unit():
    labels = np.arange(200) % 2
    is_light = np.arange(200) < 100
    refitted, weights = np.where(is_light, 1 - labels, labels), np.where(is_light, 0.001, 0.7)
    found, other_unit = (stability_of(labels, refitted, unit * weights)[0] for unit in (1, 1e-3))
    assert found["verdict"] == "firm" and min(found["cluster_jaccard"]) > 0.99
    assert other_unit["mean_ari"] == pytest.approx(found["mean_ari"])
    assert stability_of(labels, refitted, np.ones(200))[0]["verdict"] == "not firm"

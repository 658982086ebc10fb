"""Groups have gaps between them. One trait behind discrete answers has none."""

import numpy as np
import pandas as pd
import pytest
from samples import planted
from scipy.special import expit

from habos_core import HABOSPlus, cluster_table
from habos_core.methods.mixture.design import standardise
from habos_core.methods.mixture.model_selection import score_each_k
from habos_core.methods.mixture.refinement import on_all_rows
from habos_core.methods.mixture.small_cluster import find_seed_rows
from habos_core.study.datasets.catalogue import bundled_file


def one_trait(rng, items, slope, spread):
    trait = rng.normal(size=(1200, 1)) - spread * rng.uniform(-1, 1, items)
    return rng.random(trait.shape) < expit(rng.choice([1, 1, -1], items) * slope * trait)


def classes(rng, items, k, flipped):
    centres = np.array([[0] * items, [1] * items, np.arange(items) % 2], bool)
    return centres[rng.integers(k, size=600)] ^ (rng.random((600, items)) < flipped)


def verdicts(table, rng):
    """Without weights, and with mild ones."""
    weights = (None, rng.lognormal(0, 0.25, len(table)))
    return [HABOSPlus(max_clusters=6).fit(table, sample_weight=w).structure_ for w in weights]


@pytest.mark.parametrize(
    ("items", "slope", "spread"), [(4, 1.2, 1), (5, 3, 1), (7, 2, 1), (7, 3, 0.2)]
)
def test_one_trait_behind_binary_items_is_a_continuum(items, slope, spread):
    rng = np.random.default_rng(items)
    assert verdicts(one_trait(rng, items, slope, spread), rng) == ["continuum"] * 2


def test_a_pile_up_at_the_ends_of_a_long_steep_scale_is_seldom_taken_for_groups():
    tables = (one_trait(np.random.default_rng(seed), 20, 3, 0.2) for seed in range(16, 22))
    found = [HABOSPlus(max_clusters=5).fit(table).structure_ for table in tables]
    assert found.count("continuum") >= 5


@pytest.mark.parametrize(
    ("items", "k", "flipped"), [(4, 2, 0.05), (7, 2, 0.1), (7, 3, 0.1), (12, 2, 0.2)]
)
def test_classes_behind_binary_items_are_groups(items, k, flipped):
    rng = np.random.default_rng(items)
    assert verdicts(classes(rng, items, k, flipped), rng) == ["groups"] * 2


def test_two_parties_are_groups_though_they_lie_along_one_axis():
    votes = pd.read_csv(bundled_file("votes"), dtype="category").drop(columns="class")
    assert verdicts(votes, np.random.default_rng(0)) == ["groups"] * 2


@pytest.mark.filterwarnings("ignore:The best k")
@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ({"columns": 12, "noise": 0.05}, {}),
        ({"columns": 20, "noise": 0.2}, {}),
        ({"columns": 10, "noise": 0.1, "categories": 20}, {"n_clusters": 100}),
        ({"columns": 20, "noise": 0.2}, {"max_clusters": 4}),
    ],
)
def test_a_hundred_groups_are_no_continuum(recipe, settings):
    table = planted(rows=5000, k=100, **recipe)[0]
    assert HABOSPlus(**settings).fit(table).structure_ in ("groups", "undecided")


@pytest.mark.filterwarnings("ignore:The best k")
def test_an_open_question_is_called_so():
    result = cluster_table(planted(rows=5000, k=100, columns=20, noise=0.2)[0].map("v{}".format))
    assert result.summary["structure"] == "undecided"
    assert "open question" in repr(result) and "gradient" not in repr(result)


def test_a_given_k_above_all_scored_ones_is_not_said_to_be_worse():
    table = planted(rows=600, k=12, noise=0.1)[0].map("v{}".format)
    assert "best score" not in repr(cluster_table(table, k=12, max_clusters=4))
    assert "The best score is that of k = 4." in repr(cluster_table(table, k=3, max_clusters=4))


def symptom_scale(rows, items, loading, threshold):
    """Ratings from 0 to 3 of one trait, on which most people answer 0."""
    rng = np.random.default_rng(rows + items)
    latent = loading * rng.normal(size=(rows, 1))
    latent = latent + np.sqrt(1 - loading**2) * rng.normal(size=(rows, items))
    thresholds = threshold + rng.uniform(-0.4, 0.4, (items, 1)) + 0.65 * np.arange(3)
    return (latent[..., None] > thresholds).sum(axis=2)


@pytest.mark.parametrize(
    "recipe",
    [(300, 20, 0.75, 1.1), (1500, 10, 0.75, 0.5), (1500, 14, 0.6, 0.8), (6000, 21, 0.6, 0.8)],
)
def test_skewed_ratings_of_one_trait_are_a_few_slices(recipe):
    model = HABOSPlus(kinds="ordinal").fit(symptom_scale(*recipe))
    assert model.structure_ == "continuum" and model.n_clusters_ == model.scores_.idxmin() <= 4


def test_the_tail_of_a_gradient_is_not_added_as_a_small_cluster(monkeypatch):
    """As numbers, the highest answers of a symptom scale fit badly, and offer such a start."""
    monkeypatch.setattr(standardise, "MAX_SKEWNESS", np.inf)
    fit = HABOSPlus(kinds="ordinal").fit(symptom_scale(6000, 20, 0.75, 0.5))
    found = on_all_rows(fit._table, fit._search, fit.n_clusters_)
    assert find_seed_rows(fit._table, found.winners()[1]) is not None
    assert fit.n_clusters_ == score_each_k(fit._search, range(1, 21)).idxmin()
    assert fit.structure_ == "continuum"

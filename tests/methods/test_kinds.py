"""HABOS+ on ordinal columns and measurements, as a user meets it."""

import warnings

import numpy as np
import pandas as pd
import pytest
from samples import groups, planted
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as ari

from habos_core import HABOSPlus, InputError
from habos_core.study.datasets.planted import Planted

seeds = pytest.mark.parametrize("seed", range(3))


def fit(table, **options):
    return HABOSPlus(**{"max_clusters": 6} | options).fit(table)


def mixed(seed, **recipe):
    recipe = {"rows": 300, "k": 3, "missing": 0.1, "seed": seed} | recipe
    table = Planted(columns=6, measurements=4, correlation=0.5, ordinal=True, **recipe).typed()
    table[["c1", "c2"]] = table[["c1", "c2"]].apply(lambda cells: cells.cat.as_unordered())
    return table.drop(columns="class"), table["class"]


@seeds
def test_a_mixed_table_keeps_the_promises(seed):
    table, _ = mixed(seed)
    model, rng = fit(table), np.random.default_rng(seed)
    assert model.n_clusters_ > 1 and (model.predict(table) == model.labels_).all()
    assert (model.predict(table[:1]) == model.labels_[:1]).all()
    order = rng.permutation(len(table))
    assert (fit(table.iloc[order]).labels_ == model.labels_[order]).all()
    assert groups(fit(table.iloc[:, ::-1]).labels_) == groups(model.labels_)


@seeds
def test_a_unit_changes_nothing(seed):
    table, _ = mixed(seed)
    table["m4"] = np.exp(2 * table["m4"])
    converted = table.assign(m1=table["m1"] * 1.8 + 32, m2=table["m2"] / 1e6, m4=table["m4"] * 25.4)
    one, other = fit(table), fit(converted)
    assert (one.labels_ == other.labels_).all()
    assert np.allclose(one.score_samples(table), other.score_samples(converted), atol=1e-2)


def test_a_weight_counts_as_copies():
    table, _ = mixed(0, rows=150)
    weights = np.random.default_rng(0).integers(1, 4, len(table))
    copies = fit(table.loc[table.index.repeat(weights)])
    weighted = HABOSPlus(max_clusters=6).fit(table, sample_weight=weights)
    assert (np.repeat(weighted.labels_, weights) == copies.labels_).all()


def test_long_clusters_side_by_side_are_not_sliced():
    rng = np.random.default_rng(0)
    side, along = rng.integers(2, size=600), rng.normal(0, 4, (600, 1))
    table = along + rng.normal(0, 0.3, (600, 4)) + side[:, None] * [1, -1, 1, -1]
    assert ari(side, fit(table).labels_) > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_groups_in_skewed_measurements_are_found(seed):
    rng, truth = np.random.default_rng(seed), np.arange(600) % 2
    model = fit(np.exp(0.6 * (rng.normal(size=(600, 4)) + truth[:, None] * [2, -2, 2, -2])))
    assert model.n_clusters_ == 2 and ari(truth, model.labels_) > 0.85


SPOILED = {
    "a constant": lambda x, rng: np.c_[x, np.full(len(x), 2.5)],
    "an empty column": lambda x, rng: np.c_[x, np.full(len(x), np.nan)],
    "heavy ties": lambda x, rng: np.c_[
        x, rng.exponential(size=len(x)) * (rng.random(len(x)) < 0.1)
    ],
    "a far outlier": lambda x, rng: x + 1e12 * (np.arange(len(x)) == 0)[:, None],
    "more columns than rows": lambda x, rng: np.tile(x, 50) + rng.normal(0, 1, (len(x), 200)),
}


@pytest.mark.parametrize("fault", SPOILED)
def test_awkward_measurements(fault):
    rng, truth = np.random.default_rng(0), np.arange(120) % 2
    table = SPOILED[fault](rng.normal(size=(120, 4)) + truth[:, None] * [4, -4, 4, 0], rng)
    model = fit(table, kinds="measurement")
    assert ari(truth, model.labels_) > 0.9 and np.bincount(model.labels_).min() > 1
    assert np.isfinite(model.predict_proba(table)).all()
    assert np.isfinite(model.score_samples(table)).all()


@pytest.mark.parametrize("shape", [(40, 60), (2000, 2), (500, 8)])
@pytest.mark.parametrize(
    ("kind", "draw", "parameter"),
    [
        ("ordinal", "poisson", 1),
        ("measurement", "poisson", 1.5),
        ("measurement", "normal", 0),
        ("measurement", "lognormal", 0),
        ("measurement", "standard_t", 2),
    ],
)
def test_noise_is_one_cluster(shape, kind, draw, parameter):
    model = fit(getattr(np.random.default_rng(0), draw)(parameter, size=shape), kinds=kind)
    assert (model.n_clusters_, model.structure_) == (1, "none")


def test_whole_numbers_that_look_measured_warn_until_told():
    rng, truth = np.random.default_rng(0), np.arange(300) % 2
    table = pd.DataFrame(
        rng.normal(1000 + 900 * truth, 100, (2, 300)).T.astype(int), columns=[*"ab"]
    )
    with pytest.warns(UserWarning, match="measurement"):
        fit(table)
    with warnings.catch_warnings(action="error"):
        assert ari(truth, fit(table, kinds="measurement").labels_) == 1


@pytest.mark.parametrize(("kinds", "cause"), [("interval", "interval"), ({"c9": "ordinal"}, "c9")])
def test_wrong_kinds_are_named(kinds, cause):
    with pytest.raises(InputError, match=cause):
        fit(mixed(0)[0], kinds=kinds)


@seeds
def test_codes_that_only_look_like_a_scale_lose_little(seed):
    table, truth = planted(rows=400, columns=10, noise=0.55, seed=seed)
    as_scale, as_codes = (ari(truth, fit(table, kinds=k).labels_) for k in ("ordinal", "nominal"))
    assert as_scale > as_codes - 0.05


@pytest.mark.parametrize(
    ("survey", "items"), [("plain", 20), ("styles", 20), ("halo", 20), ("camps", 20), ("halo", 10)]
)
def test_surveys_come_near_a_k_means_that_is_told_k(survey, items):
    ours, theirs, is_halo = 0, 0, survey == "halo"
    for seed in range(3):
        table, truth = planted(survey=survey, rows=1200, columns=items, seed=seed)
        answers = table.to_numpy(float)
        rival = KMeans(truth.max() + 1, n_init=10, random_state=0)
        theirs += ari(truth, rival.fit_predict(answers - is_halo * answers.mean(1, keepdims=True)))
        model = fit(table, response_style="remove" if is_halo else "keep")
        assert model.n_clusters_ <= truth.max() + 1
        ours += ari(truth, model.labels_)
    assert ours > (0.9 if items == 20 else 0.7) * theirs


@seeds
@pytest.mark.parametrize(
    ("recipe", "structure"),
    [
        ({"survey": "continuum"}, "continuum"),
        ({"survey": "continuum", "traits": 2}, "continuum"),
        ({"rows": 3000, "columns": 0, "measurements": 6, "k": 1, "correlation": 0.7}, "continuum"),
        ({"survey": "camps"}, "groups"),
        ({"columns": 0, "measurements": 6, "correlation": 0.7}, "groups"),
    ],
)
def test_structure(recipe, structure, seed):
    model = fit(planted(**recipe, seed=seed)[0])
    assert model.structure_ == structure and model.n_clusters_ > 1


def test_two_groups_that_overlap_are_told_apart_among_groups_that_do_not():
    rng = np.random.default_rng(0)
    centres = rng.integers(4, size=(8, 20))
    centres[1, 5:] = centres[0, 5:]
    centres[1, :5] = (centres[0, :5] + 1) % 4
    groups = np.arange(3000) % 8
    cells = np.where(
        rng.random((3000, 20)) < 0.5, centres[groups], rng.integers(4, size=(3000, 20))
    )
    assert HABOSPlus().fit(cells).n_clusters_ == 8

import itertools

import numpy as np
import pandas as pd
import pytest
from samples import bundled, disguised, groups, planted, random_rows
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from habos_core import HABOSPlus


@pytest.mark.parametrize("name", ["zoo", "votes", "soybean-large"])
def test_order_and_names_change_nothing(name):
    table, _ = bundled(name)
    labels = HABOSPlus().fit_predict(table)
    order = np.random.default_rng(0).permutation(len(table))
    assert (HABOSPlus().fit_predict(table.iloc[order]) == labels[order]).all()
    assert groups(HABOSPlus().fit_predict(disguised(table, 1))) == groups(labels)


def test_a_sampled_table_is_order_free_too():
    table, truth = planted(rows=9000, columns=12, k=3, missing=0.05)
    model = HABOSPlus(max_clusters=6).fit(table)
    order = np.random.default_rng(0).permutation(len(table))
    assert (HABOSPlus(max_clusters=6).fit_predict(table.iloc[order]) == model.labels_[order]).all()
    assert (model.predict(table) == model.labels_).all()
    assert adjusted_rand_score(truth, model.labels_) > 0.98


@pytest.mark.parametrize("seed", range(16))
def test_exactly_k_clusters_that_predict_repeats(seed):
    rows = random_rows(seed)
    table = pd.DataFrame(rows, dtype=object)
    distinct = (
        len(table.loc[:, table.nunique() > 1].drop_duplicates()) if table.nunique().max() > 1 else 1
    )
    for k in {1, min(3, distinct), distinct}:
        model = HABOSPlus(k, max_clusters=4).fit(rows)
        sizes = np.bincount(model.labels_)
        assert len(sizes) == k == model.n_clusters_ and sizes.all()
        assert (np.diff(sizes) <= 0).all()
        assert (model.predict(rows) == model.labels_).all()
        memberships = model.predict_proba(rows)
        assert np.allclose(memberships.sum(axis=1), 1)
        assert (memberships.argmax(axis=1) == model.labels_).all()


@pytest.mark.parametrize("seed", range(8))
def test_sparse_input_equals_dense(seed):
    dense = np.array([[cell or 0 for cell in row] for row in random_rows(seed)])
    model = HABOSPlus(max_clusters=5).fit(sparse.csr_array(dense))
    assert groups(model.labels_) == groups(HABOSPlus(max_clusters=5).fit_predict(dense))
    assert (model.predict(dense) == model.labels_).all()


@pytest.mark.parametrize(
    ("rows", "columns", "categories"),
    [(50, 10, 3), (200, 30, 2), (500, 12, 5), (300, 150, 4), (100, 400, 2), (1000, 10, 1000)],
)
def test_noise_is_one_cluster(rows, columns, categories):
    table, _ = planted(rows=rows, columns=columns, categories=categories, noise=1)
    assert HABOSPlus().fit(table).n_clusters_ == 1


def genotypes(rng, populations, rows, markers, divergence):
    """The Balding-Nichols model."""
    shares, spread = rng.uniform(0.05, 0.5, markers), 1 / divergence - 1
    by_population = rng.beta(shares * spread, (1 - shares) * spread, (populations, markers))
    return rng.binomial(2, by_population[truth := np.arange(rows) % populations]), truth


@pytest.mark.parametrize(
    ("rows", "columns", "categories"), [(200, 1000, 2), (100, 2000, 4), (500, 1000, 2)]
)
def test_wide_noise_is_one_cluster(rows, columns, categories):
    model = HABOSPlus().fit(np.random.default_rng(0).integers(categories, size=(rows, columns)))
    assert (model.n_clusters_, model.structure_) == (1, "none")


@pytest.mark.parametrize("rows", [80, 200])
def test_many_independent_rare_variants_are_one_cluster(rows):
    table = np.random.default_rng(0).random((rows, 3000)) < 0.03
    assert HABOSPlus(max_clusters=8).fit(table).n_clusters_ == 1


@pytest.mark.parametrize("kind", ["nominal", "ordinal"])
@pytest.mark.parametrize("populations", [1, 2, 4])
def test_the_populations_of_a_genotype_table_are_found_and_not_split(populations, kind):
    table, truth = genotypes(np.random.default_rng(0), populations, 200, 1000, 0.025)
    labels = HABOSPlus(max_clusters=12, kinds=kind).fit_predict(table)
    assert groups(labels) == groups(truth)


@pytest.mark.parametrize(("k", "noise"), [(3, 0.85), (6, 0.85), (10, 0.8)])
def test_faint_groups_in_a_wide_table_are_found(k, noise):
    table, truth = planted(rows=100, columns=2000, categories=4, k=k, noise=noise)
    assert groups(HABOSPlus(max_clusters=12).fit_predict(table)) == groups(truth)


@pytest.mark.parametrize("seed", range(6))
def test_independent_ratings_are_no_battery_and_one_cluster(seed):
    table, _ = genotypes(np.random.default_rng(seed), 1, 300, 20, 0.001)
    assert HABOSPlus(max_clusters=4, kinds="ordinal").fit(table).n_clusters_ == 1


def test_groups_in_a_few_of_many_columns_are_not_split_along_the_others():
    table, truth = planted(rows=200, columns=40, categories=2, k=2, noise=0.2)
    coins = np.random.default_rng(0).integers(2, size=(200, 960))
    assert groups(HABOSPlus().fit_predict(np.c_[table, coins])) == groups(truth)


def test_rare_categories_show_clusters_among_common_noise():
    table, truth = planted(rows=600, columns=10, categories=30, noise=0.6, k=5)
    coins = np.random.default_rng(1).integers(2, size=(600, 30))
    labels = HABOSPlus(kinds="nominal").fit_predict(np.c_[table, coins])
    assert adjusted_rand_score(truth, labels) > 0.8


def test_every_combination_once_is_one_cluster():
    table = list(itertools.product(range(4), range(4), range(4), range(3), range(3), range(3)))
    assert HABOSPlus().fit(table).n_clusters_ == 1


def test_threads_change_nothing(monkeypatch):
    table, _ = bundled("soybean-large")
    scores = HABOSPlus().fit(table).scores_
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert HABOSPlus().fit(table).scores_.equals(scores)


def test_an_unseen_category_fits_worst_and_favours_no_cluster():
    table, _ = bundled("votes")
    model, row = HABOSPlus().fit(table), table.iloc[[0]]
    blank, new = row.assign(**{table.columns[0]: None}), row.assign(**{table.columns[0]: "new"})
    with pytest.warns(UserWarning, match="never seen"):
        assert np.allclose(model.predict_proba(new), model.predict_proba(blank))
        assert model.score_samples(new) <= model.score_samples(row) < model.score_samples(blank)


def test_the_likelihoods_of_all_possible_rows_sum_to_one():
    model = HABOSPlus(3).fit(planted(rows=300, columns=4, categories=3, k=3)[0].to_numpy())
    every_row = list(itertools.product(range(3), repeat=4))
    assert np.exp(model.score_samples(every_row)).sum() == pytest.approx(1, abs=1e-4)


def test_with_k_given_the_lower_k_wait_and_change_nothing():
    table, _ = bundled("zoo")
    given, chosen = HABOSPlus(7).fit(table), HABOSPlus().fit(table)
    assert not set(range(2, 7)) & set(given._search._found)
    assert given.scores_.equals(chosen.scores_) and (given.cut(3) == chosen.cut(3)).all()
    assert not given.fit(bundled("votes")[0]).scores_.equals(chosen.scores_)


@pytest.mark.parametrize("shops", [12, 30, 100])
def test_columns_that_determine_one_another_count_once(shops):
    table, _ = bundled("votes")
    shop = np.random.default_rng(0).integers(shops, size=len(table))
    region = shop * 6 // shops
    with pytest.warns(UserWarning, match="count once.*'country'"):
        model = HABOSPlus().fit(table.assign(shop=shop, region=region, country=region // 2))
    assert model.n_clusters_ == 2
    assert adjusted_rand_score(HABOSPlus().fit_predict(table), model.labels_) > 0.9


@pytest.mark.filterwarnings("error")
def test_groups_without_noise_are_no_repeated_columns():
    table, truth = planted(rows=300, columns=8, k=3, noise=0)
    assert groups(HABOSPlus(3).fit_predict(table)) == groups(truth)


@pytest.mark.filterwarnings("error")
def test_only_a_best_k_that_is_the_highest_tried_warns():
    table, _ = planted(rows=1500, k=30, noise=0.1)
    with pytest.warns(UserWarning, match="highest k"):
        assert HABOSPlus().fit(table).n_clusters_ == 20
    assert HABOSPlus(max_clusters=35).fit(table).n_clusters_ == 30
    assert HABOSPlus(20).fit(table).scores_.idxmin() == 20


@pytest.mark.parametrize(("k", "spellings"), [(1, 1), (3, 1), (3, 3)])
def test_a_small_distinct_cluster_is_found(k, spellings):
    table = planted(rows=60_000, columns=12, k=k)[0].to_numpy(copy=True)
    table[:12] = 10 + np.random.default_rng(0).integers(spellings, size=(12, 12))
    for model in (HABOSPlus(max_clusters=6), HABOSPlus(k + 1, max_clusters=6)):
        labels = model.fit_predict(table)
        assert model.n_clusters_ == k + 1 and np.flatnonzero(labels == k).tolist() == [*range(12)]
        assert (model.predict(table[:100]) == labels[:100]).all()


@pytest.mark.parametrize("recipe", [{"correlation": 0.5}, {"measurements": 4}])
def test_a_small_distinct_cluster_has_the_least_score_also_where_the_model_does_not_fit(recipe):
    table = planted(rows=30_000, columns=12, k=3, **recipe)[0].astype(float)
    table.iloc[:12, :12] = 10.0
    model = HABOSPlus(max_clusters=6).fit(table)
    assert model.n_clusters_ == model.scores_.idxmin() and model.structure_ == "groups"
    assert np.flatnonzero(model.labels_ == model.n_clusters_ - 1).tolist() == [*range(12)]


def test_unrelated_outliers_make_no_cluster_and_fit_worst():
    table = planted(rows=60_000, columns=12, k=3)[0].to_numpy(copy=True)
    table[:12] = 10 + np.arange(12)[:, None]
    model = HABOSPlus(max_clusters=6).fit(table)
    assert model.n_clusters_ == 3
    assert set(np.argsort(model.score_samples(table))[:12]) == set(range(12))

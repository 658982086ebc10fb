import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from tables import bundled, disguised, groups, planted, random_rows

from habos_core import HABOSPlus
from habos_core.cluster.plus.cells import to_cells
from habos_core.cluster.plus.reassign import reassign
from habos_core.cluster.plus.refine import summarise
from habos_core.cluster.plus.start import ward_tree
from habos_core.encoding.items import to_items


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
    distinct = len(to_cells(to_items(pd.DataFrame(rows, dtype=object)), np.ones(len(rows)))[0])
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
    [(50, 10, 3), (200, 30, 2), (500, 12, 5), (300, 150, 4), (1000, 10, 1000)],
)
def test_noise_is_one_cluster(rows, columns, categories):
    table, _ = planted(rows=rows, columns=columns, categories=categories, noise=1)
    assert HABOSPlus().fit(table).n_clusters_ == 1


def test_every_combination_once_is_one_cluster():
    table = list(itertools.product(range(4), range(4), range(4), range(3), range(3), range(3)))
    assert HABOSPlus().fit(table).n_clusters_ == 1


@pytest.mark.parametrize("seed", range(4))
def test_reassignment_leaves_each_row_out(seed):
    table, _ = planted(rows=40, columns=6, categories=3, missing=0.1, noise=0.8, seed=seed)
    cells, _ = to_cells(to_items(table), np.ones(len(table)))
    held = cells.stored.toarray() * cells.is_observed
    assert not cells.is_implied.any() and (cells.weights == 1).all()
    members = np.eye(3)[np.random.default_rng(seed).integers(3, size=len(cells))]
    mixture = summarise(cells, members)
    expected = []
    for row in range(len(cells)):
        others = members * (np.arange(len(cells)) != row)[:, None]
        counts, odds = held.T @ others, others.sum(axis=0) + 1
        for item in np.flatnonzero(held[row]):
            strength = mixture.strength[cells.column[item]]
            total = counts[cells.column == cells.column[item]].sum(axis=0)
            odds *= (counts[item] + strength * cells.shares[item]) / (total + strength)
        expected.append(odds / odds.sum())
    assert np.allclose(reassign(cells, members, mixture)[0], expected, atol=1e-6)


def test_ward_tree_equals_scipys():
    from scipy.cluster.hierarchy import ward

    points = np.random.default_rng(0).standard_normal((200, 5))
    assert (np.sort(ward_tree(points, np.ones(200))) == ward(points)[:, :2]).all()


def test_threads_change_nothing(monkeypatch):
    table, _ = bundled("soybean-large")
    scores = HABOSPlus().fit(table).scores_
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert HABOSPlus().fit(table).scores_.equals(scores)

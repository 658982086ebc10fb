"""Changes to a table that must leave the answer of HABOS+ alone."""

import warnings

import numpy as np
import pandas as pd
import pytest
from samples import bundled, planted
from sklearn.metrics import adjusted_rand_score as ari

from habos_core import HABOSPlus
from habos_core.methods.mixture.notices import TiedColumns
from habos_core.notices import notice_of
from habos_core.study.datasets.planted import Planted

seeds = pytest.mark.parametrize("seed", range(3))


def fit(table, weights=None):
    return HABOSPlus(max_clusters=8).fit(table, sample_weight=weights)


def mixed(seed, rows=400):
    recipe = {"rows": rows, "columns": 8, "measurements": 2, "k": 3, "noise": 0.5, "seed": seed}
    return Planted(**recipe).typed().drop(columns="class")


def noise(seed, rows, columns, categories):
    return pd.DataFrame(np.random.default_rng(seed).integers(categories, size=(rows, columns)))


@seeds
def test_survey_weights_have_no_unit(seed):
    table, weights = mixed(seed), np.random.default_rng(seed).lognormal(0, 0.7, 400)
    model = fit(table, weights)
    assert model.n_clusters_ == 3
    for unit in (1000, 1 / weights.sum()):
        again = fit(table, unit * weights)
        assert (again.labels_ == model.labels_).all() and again.scores_.equals(model.scores_)


def test_equal_survey_weights_are_no_weights():
    table = mixed(0)
    assert fit(table, np.full(400, 0.001)).scores_.equals(fit(table).scores_)


@pytest.mark.parametrize("shape", [(400, 10, 4), (600, 4, 2)])
def test_noise_with_uneven_weights_has_no_clusters(shape):
    weights = np.random.default_rng(0).lognormal(0, 1, (20, shape[0]))
    found = [fit(noise(seed, *shape), weights[seed]).n_clusters_ for seed in range(20)]
    assert found.count(1) >= 19


@pytest.mark.parametrize("times", [2, 5])
@pytest.mark.parametrize(
    "table",
    [mixed(0), bundled("zoo")[0], planted(rows=500, columns=5, categories=2, k=2)[0]],
    ids=["mixed", "zoo", "few patterns"],
)
def test_a_table_stacked_on_itself_keeps_its_labels(table, times):
    assert (fit(pd.concat([table] * times)).labels_ == np.tile(fit(table).labels_, times)).all()


@seeds
@pytest.mark.parametrize("shape", [(300, 8, 4), (100, 30, 2)])
def test_noise_with_some_rows_entered_again_has_no_clusters(shape, seed):
    table = noise(seed, *shape)
    assert fit(table.sample(3 * len(table), replace=True, random_state=seed)).n_clusters_ == 1


def tied(table):
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = fit(table)
    ties = [each for each in map(notice_of, caught) if isinstance(each, TiedColumns)]
    return model, [set(family) for each in ties for family in each.families]


def redrawn(cells, share, rng):
    return cells.where(rng.random(len(cells)) > share, rng.permutation(cells.to_numpy()))


REPEATS = {
    "a band": ("m1", lambda cells, rng: pd.qcut(cells, 3, labels=[*"abc"])),
    "a charge": ("m1", lambda cells, rng: (0.17 * cells).round(2)),
    "a copy": ("c1", lambda cells, rng: cells),
    "a near copy": ("c1", lambda cells, rng: redrawn(cells, 0.15, rng)),
    "a region": ("c1", lambda cells, rng: redrawn(cells.astype(int) // 2, 0.01, rng)),
}


@seeds
@pytest.mark.parametrize("repeat", REPEATS)
def test_a_column_that_repeats_another_counts_once(repeat, seed):
    table, (original, derive) = mixed(seed), REPEATS[repeat]
    before = fit(table)
    after, families = tied(table.assign(again=derive(table[original], np.random.default_rng(seed))))
    assert families == [{original, "again"}]
    assert after.n_clusters_ == before.n_clusters_ and ari(before.labels_, after.labels_) > 0.95


@seeds
def test_two_near_copies_count_once(seed):
    table, rng = mixed(seed), np.random.default_rng(seed)
    after, families = tied(table.assign(**{name: redrawn(table.c1, 0.1, rng) for name in "ab"}))
    assert families == [{"c1", "a", "b"}] and after.n_clusters_ == fit(table).n_clusters_


@seeds
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 6), (3, 2)])
def test_slipped_digits_in_a_few_rows_change_nothing_else(rows, columns, seed):
    table = Planted(rows=200, columns=0, measurements=6, k=3, seed=seed).draw()[0]
    slipped = table.copy()
    slipped.iloc[:rows, :columns] += 1000
    before, after = fit(table), fit(slipped)
    assert after.n_clusters_ == before.n_clusters_ > 1
    assert ari(before.labels_[rows:], after.labels_[rows:]) > 0.9


@seeds
def test_slipped_digits_leave_clear_groups_whole(seed):
    table = Planted(rows=200, columns=0, measurements=6, k=3, noise=0.15, seed=seed).draw()[0]
    slipped = table.copy()
    slipped.iloc[:3, :2] += 1000
    before, after = fit(table), fit(slipped)
    assert after.n_clusters_ == before.n_clusters_ == 3
    assert ari(before.labels_[3:], after.labels_[3:]) > 0.95


@pytest.mark.parametrize(
    "table",
    [bundled("votes")[0], bundled("zoo")[0], planted(columns=5, irrelevant=15, noise=0.05)[0]],
    ids=["votes", "zoo", "planted"],
)
def test_columns_that_agree_because_of_the_clusters_all_count(table):
    assert tied(table)[1] == []


@pytest.mark.filterwarnings("ignore:Columns that repeat")
@pytest.mark.parametrize("seed", range(3))
def test_a_plan_and_its_use_are_no_clusters(seed):
    rng = np.random.default_rng(seed)
    table, has_plan = pd.DataFrame(rng.normal(size=(800, 5))), rng.random(800) < 0.3
    used = has_plan * rng.normal(30, 7, 800).round()
    kinds = {"used": "measurement"}
    assert HABOSPlus(kinds=kinds).fit(table.assign(plan=has_plan, used=used)).n_clusters_ == 1
    two_modes = table.assign(used=used + rng.normal(0, 3, 800))
    assert HABOSPlus(kinds=kinds).fit(two_modes).n_clusters_ == 2

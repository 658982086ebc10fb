"""Degraded tables, and the sweeps that lists make of them."""

import numpy as np
import pandas as pd
import pytest
import yaml
from samples import ROOT
from scipy import sparse

from habos_core.study.config import load_study
from habos_core.study.datasets.dataset import Dataset
from habos_core.study.datasets.degrade import Degrade
from habos_core.study.datasets.entries import sweeps_among
from habos_core.study.datasets.kinds import kinds_of
from habos_core.study.datasets.planted import Planted

DEFAULT = yaml.safe_load((ROOT / "config/config.yaml").read_text())
TABLE = Planted(rows=2000, columns=3, measurements=1, categories=4).typed().drop(columns="class")
TABLE["c3"] = TABLE["c3"].cat.as_ordered()


def degraded(table=TABLE, **settings):
    return Degrade(**settings).apply(table)[0]


def study_of(*datasets):
    return load_study(DEFAULT | {"datasets": list(datasets)})


def test_no_setting_leaves_the_table_as_it_is():
    pd.testing.assert_frame_equal(degraded(seed=3), TABLE)


def test_noise_redraws_its_share_and_keeps_the_kinds():
    weak, strong = degraded(noise=0.2), degraded(noise=0.6)
    assert kinds_of(weak) == kinds_of(TABLE)
    # One redrawn cell in four gets its own category again.
    assert (weak != TABLE).mean().tolist() == pytest.approx([0.15, 0.15, 0.15, 0.2], abs=0.015)
    assert ((weak == strong) | (weak == TABLE)).all(axis=None)
    assert not weak.equals(degraded(noise=0.2, seed=1)) and weak.equals(degraded(noise=0.2))


def test_missing_blanks_its_share_and_noise_fills_no_blank():
    blank = degraded(missing=0.25)
    assert blank.isna().sum().tolist() == [500] * 4 and kinds_of(blank) == kinds_of(TABLE)
    assert ((blank == TABLE) | blank.isna()).all(axis=None)
    assert degraded(blank, noise=1).isna().equals(blank.isna())


def test_irrelevant_columns_are_shuffled_copies():
    wide = degraded(irrelevant=6)
    assert wide.shape == (2000, 10) and wide.iloc[:, :4].equals(TABLE)
    for _, cells in wide.iloc[:, 4:].items():
        assert sorted(cells) in [sorted(TABLE[name]) for name in TABLE]
        assert TABLE.astype(float).corrwith(cells.astype(float)).abs().max() < 0.1


def test_the_rows_that_are_kept_keep_their_classes():
    recipe = {"name": "p", "planted": {"rows": 200, "measurements": 1}}
    whole = Dataset(**recipe).load(None)
    part = Dataset(**recipe, sample=100, degrade={"rows": 0.3}).load(None)
    is_kept = whole.features["m1"].isin(part.features["m1"])
    assert is_kept.sum() == 30 and part.classes.equals(whole.classes[is_kept])


def test_a_sparse_table_stays_sparse():
    table = sparse.csr_array(np.eye(40))
    worse = degraded(table, noise=0.5, irrelevant=2, rows=0.5)
    assert sparse.issparse(worse) and worse.shape == (20, 42)
    with pytest.raises(ValueError, match="missing does not apply"):
        degraded(table, missing=0.1)


def test_each_list_is_a_sweep_of_its_own():
    study = study_of(
        "zoo",
        {"name": "noisy", "use": "zoo", "degrade": {"noise": [0, 0.3], "seed": [1, 2]}},
        {"name": "votes", "degrade": {"missing": [0, 0.5], "rows": 0.5}},
        {"name": "gaps", "use": "zoo", "degrade": {"missing": [0, 0.5]}},
    )
    lines = [
        (each["parameter"], each["base"], each["fixed"], [*each["values"].values()])
        for each in sweeps_among(study.scored)
    ]
    assert lines == [
        ("noise", "zoo", {}, [0, 0, 0.3, 0.3]),
        ("missing", "votes", {"rows": 0.5}, [0, 0.5]),
        ("missing", "zoo", {}, [0, 0.5]),
    ]
    assert study.datasets[3].name == "noisy noise=0.3 seed=1"
    assert study.datasets[3].lineage() == {
        "base": "zoo",
        "degrade": {"noise": 0.3, "seed": 1},
        "parameter": "noise",
        "value": 0.3,
    }


def test_use_names_an_entry_of_the_study_or_a_battery():
    mine = {"name": "mine", "planted": {"rows": 50}, "ignore": ["c1"]}
    study = study_of(mine, {"name": "worse", "use": "mine", "degrade": {"rows": [0.5, 1]}})
    assert [each.load(None).features.shape for each in study.datasets[:2]] == [(50, 19), (25, 19)]
    assert {each.base for each in study.datasets} == {"mine"}
    study = study_of({"name": "noisy", "use": "uci", "degrade": {"noise": [0, 0.1]}})
    assert len(study.datasets) == 26 and len(sweeps_among(study.scored)) == 11  # two are controls


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (
            {"planted": {"columns": 0, "measurements": 3, "categories": [2, 9]}},
            "categories: a sweep",
        ),
        ({"planted": {"k": 1, "imbalance": [1, 5]}}, "imbalance: a sweep"),
        ({"planted": {"survey": "halo", "ordinal": [True, False]}}, "ordinal: a sweep"),
        ({"planted": {"columns": 1, "correlation": [0, 0.5]}}, "correlation: a sweep"),
        ({"use": "zoo", "degrade": {"seed": [0, 1]}}, "seed: a sweep"),
        ({"use": "zoo", "degrade": {"imbalance": [1, 2]}}, "imbalance: unknown key"),
        ({"use": "zoo", "degrade": {"noise": [0, 2]}}, "noise"),
        ({"use": "zoo", "degrade": {"noise": []}}, "noise"),
        ({"use": "zoo", "missing": [0, 0.2]}, "write degrade"),
        ({"use": "zoo", "noise": [0, 0.2]}, "noise: unknown key"),
        ({"use": "zooo"}, "zooo"),
        ({"use": "zoo", "planted": {}}, "only one of use and planted"),
    ],
)
def test_a_sweep_that_cannot_work_is_a_mistake_in_the_config(entry, cause):
    with pytest.raises(ValueError, match=cause):
        study_of({"name": "a"} | entry)

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from samples import OUTSIDE_DATA, needs_outside_data
from sklearn.metrics import adjusted_rand_score as ari

from habos_core import HABOS, HABOSPlus
from habos_core.methods.encoding.items import class_codes
from habos_core.study.datasets.dataset import Dataset, bundled_file
from habos_core.study.download import file_name

EIGHT = [
    *("soybean-small", "soybean-large", "zoo", "votes"),
    *("breast-cancer-wisconsin", "mushroom", "dermatology", "splice"),
]


@cache
def load(name):
    dataset = Dataset(name=name)
    url = dataset.entry.get("url")
    prepared = dataset.load(OUTSIDE_DATA / "uci" / file_name(url) if url else bundled_file(name))
    return prepared.features, class_codes(prepared.classes)


@pytest.mark.parametrize(
    ("name", "rows", "columns", "classes"),
    [
        ("zoo", 101, 16, 7),
        ("votes", 435, 16, 2),
        ("breast-cancer-wisconsin", 699, 9, 2),
        ("mushroom", 8124, 22, 2),
        ("soybean-large", 307, 35, 19),
        ("soybean-4", 80, 35, 4),
        pytest.param("dermatology", 366, 33, 6, marks=needs_outside_data),
        pytest.param("splice", 3190, 60, 3, marks=needs_outside_data),
        pytest.param("kr-vs-kp", 3196, 36, 2, marks=needs_outside_data),
        pytest.param("tic-tac-toe", 958, 9, 2, marks=needs_outside_data),
        pytest.param("cnae-9", 1080, 856, 9, marks=needs_outside_data),
    ],
)
def test_the_catalogue(name, rows, columns, classes):
    table, truth = load(name)
    assert (*table.shape, truth.max() + 1) == (rows, columns, classes)


@needs_outside_data
def test_habos_recovers_soybean_small():
    table, truth = load("soybean-small")
    model = HABOS().fit(table)
    assert model.n_clusters_ == 4 and ari(truth, model.labels_) == 1


@pytest.mark.parametrize(
    ("names", "least_given", "least_chosen"),
    [(EIGHT[1:6], 0.66, 0.58), pytest.param(EIGHT, 0.73, 0.64, marks=needs_outside_data)],
    ids=["bundled", "eight"],
)
def test_habos_plus_keeps_its_quality(names, least_given, least_chosen):
    scores = []
    for table, truth in map(load, names):
        model = HABOSPlus().fit(table)
        scores.append([ari(truth, model.cut(truth.max() + 1)), ari(truth, model.labels_)])
    given, chosen = np.mean(scores, axis=0)
    assert given >= least_given and chosen >= least_chosen


@needs_outside_data
@pytest.mark.parametrize("name", ["car", "nursery"])
def test_negative_controls_are_one_cluster(name):
    assert HABOSPlus().fit(load(name)[0]).n_clusters_ == 1


@needs_outside_data
@pytest.mark.parametrize(
    ("file", "label", "shape", "least_ari"),
    [
        ("divorce.semicolon.csv", "Target", (170, 54), 0.85),
        ("divorce.xlsx", "Class", (170, 54), 0.85),
        ("vote.arff", "Class", (435, 16), 0.5),
        ("cora.libsvm", "label", (2708, 1433), 0.12),
    ],
)
def test_files_from_the_wild_need_only_their_label(habos, file, label, shape, least_ari):
    habos("cluster", OUTSIDE_DATA / "wild" / file, "--label", label, "--out", "out")
    summary = json.loads(Path("out/summary.json").read_bytes())
    assert (summary["rows"], summary["clustered_columns"]) == shape
    assert summary["agreement_with_label"]["ari"] > least_ari

"""Methods that are stored labels: a user's files, and the published partitions."""

import numpy as np
import pandas as pd
import pytest
import yaml
from processes import HABOS, run, write_config
from samples import OUTSIDE_DATA, ROOT, groups, needs_outside_data
from scipy.io import savemat
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics import adjusted_rand_score as ari

from habos_core.study.config import load_study
from habos_core.study.download import download
from habos_core.study.methods.partitions import read_partitions
from habos_core.tables.files.writing import sha256_of

DEFAULT = yaml.safe_load((ROOT / "config/config.yaml").read_text())
PINNED = {"labels": "http://localhost/a.mat", "sha256": "0" * 64, "cells": ["zoo"]}


@pytest.mark.parametrize(
    "text",
    [
        "1\n1\n2\n-1\n",
        "\ufeff1,7\r\n1.0,7\r\n2,8\r\n0,7\r\n\r\n",
        "a;x\na;y\nA;x\nb;y",
        "0 1\n0 1\n1 1\n999 1\n",
        "1.000e+00,0\n1.000e+00,0\n2.000e+00,0\n0.000e+00,1\n",
    ],
)
def test_labels_as_programs_write_them(folder, text):
    (folder / "a.csv").write_text(text, "utf-8", newline="")
    assert groups(read_partitions("a.csv", None, 4)[0]) == [[0, 1], [2], [3]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("run\n1\n1\n2\n2\n", "5 rows, but the data set has 4"),
        ("1,1\n1,1\n2,2\n", "3 rows, but the data set has 4"),
        ("1,1\n1,\n2,2\n2,2\n", "no label in row 2, column 2"),
        ("1,1\n1,1\nNA,2\n2,2\n", "no label in row 3, column 1"),
        ("", "empty"),
    ],
)
def test_labels_that_do_not_fit_are_refused(folder, text, cause):
    (folder / "a.csv").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_partitions("a.csv", None, 4)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"labels": "{dataset}.csv"}, "no labels for data set 'zoo': there is no file 'zoo.csv'"),
        (PINNED | {"cells": ["votes"]}, "no labels for data set 'zoo'"),
        (PINNED | {"sha256": None}, "sha256"),
        (PINNED | {"cells": []}, "cells must name"),
        (PINNED | {"grid": {"a": [1]}}, "grid does not go with labels"),
        ({"use": "habos", "k": "given"}, "k is only for a method with labels"),
    ],
)
def test_a_mistake_stops_the_study_before_any_job(folder, keys, cause):
    with pytest.raises(ValueError, match=cause):
        load_study(DEFAULT | {"datasets": ["zoo"], "methods": [{"name": "a"} | keys]})


def test_each_column_is_scored_as_one_order(tmp_path):
    classes, labels = np.arange(30) % 3, np.random.default_rng(0).integers(3, size=(30, 2))
    pd.DataFrame({"a": classes, "b": 1 - classes, "c": classes}).to_csv(tmp_path / "t.csv")
    np.savetxt(tmp_path / "mine-t.csv", labels, "%d", ",")
    savemat(tmp_path / "p.mat", {"any": np.array([np.zeros(3), labels[:, ::-1]], object)})
    pinned = {"labels": "http://localhost/p.mat", "sha256": sha256_of(tmp_path / "p.mat")}
    write_config(
        tmp_path,
        datasets=[{"name": "t", "path": "t.csv", "label": "c"}],
        methods=[
            {"name": "mine", "labels": "mine-{dataset}.csv"},
            {"name": "theirs", "cells": ["other", "t"], "k": "given", **pinned},
        ],
    )
    run(HABOS, "run", "--until", "summarise", cwd=tmp_path, HABOS_MIRROR=str(tmp_path))
    runs = pd.read_csv(tmp_path / "results/default/tables/runs.csv")
    scores = [adjusted_rand_score(classes, each) for each in labels.T]
    assert runs["ari"].tolist() == pytest.approx(scores + scores[::-1])
    assert runs["k_mode"].tolist() == ["chosen"] * 2 + ["given"] * 2
    assert runs["order"].tolist() == [0, 1] * 2


@needs_outside_data
def test_the_published_partitions_give_the_published_means(folder, monkeypatch):
    monkeypatch.setenv("HABOS_MIRROR", str(OUTSIDE_DATA / "published"))
    study = load_study(DEFAULT | yaml.safe_load((ROOT / "config/published.yaml").read_text()))
    classes = {
        each.name: pd.factorize(each.load(download(**each.origin())).classes)[0]
        for each in study.datasets
    }

    def score(method, name):
        file, truth = download(**method.origin()), classes[name]
        partitions = read_partitions(file, method.cells.index(name), len(truth))
        return np.mean([ari(truth, labels) for labels in partitions])

    means = {
        method.title: np.mean([score(method, name) for name in classes])
        for method in study.methods
        if method.labels
    }
    expected = {"Het2Hom": 0.307, "CMS": 0.305, "SigDT": 0.291, "COForest": 0.281}
    expected |= {"ADC": 0.280, "k-modes": 0.257, "CDCDR": 0.248}
    assert means == pytest.approx(expected, abs=0.001)

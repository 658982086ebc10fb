"""`load_results` and `habos verify`, on a new study and on a released one."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from processes import HABOS, run, times_written, write_config
from samples import ROOT
from sklearn.metrics import adjusted_rand_score

from habos_core import InputError, load_results
from habos_core.study.verify import compare

MINE = """
import numpy as np
import helper

def by_column(X, n_clusters):
    return np.asarray(X)[:, helper.COLUMN] % n_clusters

def picky(X, n_clusters, alpha):
    if alpha > 1:
        raise ValueError("too large")
    return np.asarray(X)[:, 0]
"""
NAMES = ["=1+1", "007"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "mine.py").write_text(MINE)
    (folder / "helper.py").write_text("COLUMN = 0\n")
    write_config(
        folder,
        name="s",
        orders=2,
        encodings=["none"],
        metric=["ari", "nmi"],
        datasets=[{"name": name, "use": "zoo"} for name in NAMES],
        methods=[
            "habos",
            {"name": "mine", "use": "mine.py:by_column", "input": "codes"},
            {"name": "picky", "use": "mine.py:picky", "input": "codes", "params": {"alpha": 2}},
        ],
    )
    run(HABOS, "run", cwd=folder, PYTHONDONTWRITEBYTECODE="1")
    return folder


def assert_labels_give_the_scores(results):
    for (dataset, method), runs in results.runs.groupby(["dataset", "method"]):
        (X, y), labels = results.dataset(dataset), results.labels(dataset, method)
        assert labels.shape == (len(runs), len(X))
        is_ok = (runs.status == "ok").to_numpy()
        scores = [adjusted_rand_score(y, each) for each in labels[is_ok]]
        assert scores == pytest.approx(runs.ari[is_ok].tolist(), abs=1e-6)
        assert (labels[~is_ok] == -1).all()


def test_the_labels_are_those_of_the_runs(study):
    results = load_results(study / "results/s")
    assert results.runs.dataset.unique().tolist() == NAMES
    assert_labels_give_the_scores(results)
    assert results.provenance["method_packages"]["mine"] == {"numpy": np.__version__}


@pytest.mark.parametrize("stored", ["fa50d56/study/results/old", "provenance-2"])
def test_a_stored_study_opens(stored):
    results = load_results(ROOT / "tests/stored" / stored)
    assert len(results.runs) == 4 and results.dataset("own")[0].shape == (90, 7)
    assert_labels_give_the_scores(results)


def test_what_cannot_be_loaded_is_named(study, folder):
    with pytest.raises(InputError, match="no finished study"):
        load_results(study)
    results = load_results(shutil.copytree(study / "results/s", "copy"))
    with pytest.raises(InputError, match=r"no method 'kmeans'\. It has 'habos', 'mine'"):
        results.labels("007", "kmeans")
    (results.folder / "labels/007/mine.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match=r"cannot read .*mine\.npz"):
        results.labels("007", "mine")
    (results.folder / "provenance.json").write_text('{"version": 99}')
    with pytest.raises(InputError, match="newer habos"):
        load_results("copy")


def test_verify_changes_nothing_and_finds_a_changed_method(study, folder):
    copy = shutil.copytree(study, folder / "copy")
    before = times_written(copy, "**/*")
    assert run(HABOS, "verify", "--directory", copy).stdout.splitlines() == [
        "habos: the same in 8 runs.",
        "mine: the same in 8 runs.",
        "picky: the same in 8 runs, of which 8 failed again.",
        "No package's version differs.",
    ]
    assert times_written(copy, "**/*") == before
    (copy / "helper.py").write_text("COLUMN = 1\n")
    provenance = json.loads((path := copy / "results/s/provenance.json").read_bytes())
    provenance["method_packages"]["mine"]["gone"] = "1.0"
    path.write_text(json.dumps(provenance))
    said = run(HABOS, "verify", "--orders", 1, cwd=copy, status=1).stdout
    assert "habos: the same in 4 runs." in said and "mine: DIFFERENT in 4 of 4 runs" in said
    assert "gone: was 1.0, is not installed" in said


def test_verify_takes_a_released_study(folder):
    shutil.copytree(ROOT / "tests/stored/fa50d56/study", "old")
    (folder / "old/config.yaml").write_text(
        (folder / "old/config.yaml").read_text().replace("  - habos_plus\n", "")
    )
    said = run(HABOS, "verify", "--directory", "old").stdout
    assert "mine: the same in 2 runs." in said and "habos: was 0.2.0, is" in said


def test_only_the_numbering_of_clusters_may_differ():
    record = {"encoding": "", "params": "{}", "k_mode": "given", "order": 0, "seed": 1}
    record |= {"status": "ok", "reason": ""}

    def difference(labels, **changed):
        again = [(record | changed, np.array(labels))]
        return compare([(record, np.array([0, 0, 1]))], again)[0].difference

    assert not difference([1, 1, 0])
    assert "another" in difference([0, 1, 1])
    assert "is stored" in difference([0, 0, 1], seed=2)
    assert "now timeout" in difference([-1, -1, -1], status="timeout")


def test_the_report_names_each_failed_run_and_what_the_switch_leaves(study, open_page):
    page = open_page(study / "results/s/report.html")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("#contents").bounding_box()["y"] < 300
    failures = pd.read_csv(study / "results/s/tables/failures.csv")
    for run_ in failures.itertuples():
        assert f"order {run_.order} (seed {run_.seed})" in page.inner_text("#failures")
    assert len(failures) == 8 and "With k given, alpha = 2:" in page.inner_text("#failures")
    page.get_by_label("NMI").check()
    switched = page.inner_text(".switched").replace("ARI", "", 1)  # the switch names it
    assert "Mean NMI" in switched and "ARI" not in switched
    assert "scores are ARI" in page.inner_text(".switched + .unswitched")
    assert "Traceback" not in page.inner_text("#failures")
    page.emulate_media(media="print")
    assert "Traceback" in page.inner_text("#failures")

"""Files as each format version wrote them. They are never made anew."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from processes import HABOS, run, times_written
from samples import ROOT
from sklearn.base import clone

from habos_core import InputError, __version__
from habos_core.methods import habos_plus
from habos_core.study.config import load_study
from habos_core.study.jobs import checksums, label_store
from habos_core.tables.files.writing import sha256_of

VERSION_1, VERSION_2 = ROOT / "tests/stored/v1", ROOT / "tests/stored/v2"
VERSION_3, VERSION_4 = ROOT / "tests/stored/v3", ROOT / "tests/stored/v4"
FITTED = VERSION_1 / "fitted"
WHOLE = ROOT / "tests/stored/d64d20b"  # all that the commit of version 2 stored
RELEASED = ROOT / "tests/stored/fa50d56"  # all that the commit of version 3 stored, with a study
PRINTED = {
    "habos_plus": "HABOSPlus()",
    "habos": "HABOS(absent='none')",
    "cabosfv_c": "CABOSFVC(absent='none')",
}


def test_a_model_of_version_1_gives_its_labels(habos):
    habos("predict", VERSION_1 / "model.json", VERSION_1 / "rows.csv", "--out", "now.csv")
    then = pd.read_csv(VERSION_1 / "labels.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv").iloc[:, : then.shape[1]], then)


def test_a_binned_model_of_version_1_gives_its_labels(habos):
    habos("predict", FITTED / "binned_model.json", FITTED / "rows.csv", "--out", "now.csv")
    then = pd.read_csv(FITTED / "binned_labels.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv")[list(then)], then)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", ["habos_plus", "habos", "cabosfv_c"])
def test_pickles_of_version_1_give_their_labels(name):
    model = pickle.loads((FITTED / f"{name}.pickle").read_bytes())
    then, table = pd.read_csv(FITTED / "pickle_labels.csv"), pd.read_csv(FITTED / "categories.csv")
    assert (model.labels_ == then[name]).all()
    if name != "cabosfv_c":
        assert (model.cut(2) == then[f"{name}_cut_2"]).all()
    if name == "habos_plus":
        assert (model.predict(table) == then[name]).all()
    assert (clone(model).fit_predict(table) == then[name]).all()
    assert repr(model) == PRINTED[name]


def test_a_model_of_version_2_gives_its_labels(habos):
    model, rows = VERSION_2 / "model.json", VERSION_2 / "rows.csv"
    habos("predict", model, rows, "--probabilities", "--out", "now.csv")
    then = pd.read_csv(VERSION_2 / "labels.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv")[list(then)], then)


def test_a_stored_result_can_be_renamed(habos):
    shutil.copytree(VERSION_2, "result")
    habos("name", "result", "1=Tall ones")
    assert set(pd.read_csv("result/labels.csv").cluster_name) == {"A", "Tall ones", "C"}
    assert "Tall ones" in Path("result/report.html").read_text("utf-8")


def test_a_summary_of_version_1_repeats_its_run(habos):
    habos("cluster", VERSION_2 / "rows.csv", "--options", VERSION_1 / "summary.json", "--out", ".")
    now, then = (json.loads((each / "summary.json").read_text()) for each in (Path(), VERSION_1))
    assert now["n_clusters"] == then["n_clusters"] == 3
    assert now["settings"]["ignore"] == then["settings"]["ignore"] == ["age"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickle_of_version_2_gives_its_labels():
    model = pickle.loads((VERSION_2 / "habos_plus.pickle").read_bytes())
    then = pd.read_csv(VERSION_2 / "pickle_labels.csv")
    assert (model.labels_ == then["labels"]).all() and (model.cut(2) == then["cut_2"]).all()
    assert (model.predict(pd.read_csv(VERSION_2 / "rows.csv")) == then["labels"]).all()
    assert model.structure_ == "groups"


def answers(path):
    return pd.read_csv(path)[["cluster", "probability"]]


@pytest.mark.parametrize(
    ("stored", "rows"), [("result", "rows.csv"), ("survey", "survey/rows.csv")]
)
def test_models_of_version_2_with_every_kind_of_column(habos, stored, rows):
    habos("predict", WHOLE / stored / "model.json", WHOLE / rows, "--out", "now.csv")
    pd.testing.assert_frame_equal(answers("now.csv"), answers(WHOLE / stored / "labels.csv"))


def test_a_pickled_model_of_version_2():
    model = pickle.loads((WHOLE / "survey/model.pickle").read_bytes())
    now, then = model.predict(WHOLE / "survey/rows.csv"), answers(WHOLE / "survey/labels.csv")
    pd.testing.assert_frame_equal(now[list(then)], then, check_dtype=False)


@pytest.mark.parametrize("release", [WHOLE, RELEASED], ids=lambda path: path.name)
def test_a_stored_result_and_its_pickle_give_their_labels(habos, release):
    rows, then = release / "rows.csv", answers(release / "result/labels.csv")
    habos("predict", release / "result/model.json", rows, "--out", "now.csv")
    result = pickle.loads((release / "result.pickle").read_bytes())
    result.save("saved")
    for now in (answers("now.csv"), answers("saved/labels.csv")):
        pd.testing.assert_frame_equal(now, then)
    for now in (result.labels, result.model.predict(rows)):
        pd.testing.assert_frame_equal(now[list(then)], then, check_dtype=False)


@pytest.mark.parametrize("release", [WHOLE, RELEASED], ids=lambda path: path.name)
def test_a_stored_result_folder_can_be_named_repeated_and_replaced(habos, release):
    shutil.copytree(release / "result", "result")
    habos("name", "result", "0=Keen")
    pd.testing.assert_frame_equal(
        answers("result/labels.csv"), answers(release / "result/labels.csv")
    )
    named = pd.read_csv("result/labels.csv")
    assert ((named.cluster_name == "Keen") == (named.cluster == 0)).all()
    shutil.copytree(release / "result", "again")
    habos("cluster", release / "rows.csv", "--options", "again/summary.json", "--out", "again")
    summary = json.loads(Path("again/summary.json").read_text("utf-8"))
    assert summary["written_by"] == f"habos {__version__}"
    assert summary["settings"]["max_clusters"] == 4


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("release", [WHOLE, RELEASED], ids=lambda path: path.name)
def test_a_stored_pickle_with_typed_columns(release):
    model = pickle.loads((release / "habos_plus.pickle").read_bytes())
    table = pd.read_parquet(release / "typed.parquet")
    then = pd.read_csv(release / "pickle_labels.csv")
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert (each.labels_ == then.habos_plus).all() and (each.cut(2) == then.cut_2).all()
        assert (each.predict(table) == then.habos_plus).all()
        np.testing.assert_allclose(
            each.predict_proba(table).max(axis=1), then.probability, atol=1e-4
        )


def test_a_result_of_version_3_gives_its_labels(habos):
    rows, then = WHOLE / "survey/rows.csv", answers(VERSION_3 / "result/labels.csv")
    shutil.copytree(VERSION_3 / "result", "result")
    habos("name", "result", "0=Keen")
    habos("predict", "result/model.json", rows, "--out", "now.csv")
    pickle.loads((VERSION_3 / "result.pickle").read_bytes()).save("unpickled")
    for now in ("result/labels.csv", "now.csv", "unpickled/labels.csv"):
        pd.testing.assert_frame_equal(answers(now), then)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_estimators_that_were_pickled_as_plain_state():
    models = pickle.loads((VERSION_3 / "estimators.pickle").read_bytes())
    for column, then in pd.read_csv(VERSION_3 / "pickle_labels.csv").items():
        name, _, k = column.partition("_cut_")
        now = models[name].cut(int(k)) if k else models[name].labels_
        assert now.tolist() == then.dropna().tolist()
    plus = models["habos_plus"]
    assert (plus.predict(pd.read_parquet(WHOLE / "typed.parquet")) == plus.labels_).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickle_of_version_4_gives_its_labels():
    model = pickle.loads((VERSION_4 / "habos_plus.pickle").read_bytes())
    then = pd.read_csv(VERSION_4 / "pickle_labels.csv")
    assert (model.labels_ == then["labels"]).all() and (model.cut(2) == then["cut_2"]).all()
    assert (model.predict(pd.read_parquet(WHOLE / "typed.parquet")) == then["labels"]).all()
    assert (model.structure_, model.scores_.idxmin()) == ("groups", model.n_clusters_)


def test_checksums_of_version_1_tell_an_edited_file_from_ours(habos):
    for folder in ("ours", "edited"):
        shutil.copytree(ROOT / "tests/stored/checksums-1", folder)
    habos("name", "ours", "0=Keen")
    assert not Path("ours/kept").exists()
    Path("edited/labels.csv").write_text("row,cluster\n")
    assert "'labels.csv' would be replaced" in habos("name", "edited", "0=Keen", status=2).stderr


def test_a_small_cluster_that_version_3_added_without_a_score_still_means_groups(monkeypatch):
    with monkeypatch.context() as raw:
        raw.setattr(habos_plus.HABOSPlus, "__setstate__", lambda self, x: vars(self).update(x))
        state = vars(pickle.loads((RELEASED / "habos_plus.pickle").read_bytes()))
    state["_fit"].pop("structure_", None)
    state["_fit"] |= {"is_k_chosen": True, "scores_": {1: 0.0, 2: 0.1, 3: 0.2}}
    (model := habos_plus.HABOSPlus()).__setstate__(state)
    assert (model.n_clusters_, model.structure_) == (3, "groups")


@pytest.fixture
def released_study(folder):
    return shutil.copytree(RELEASED / "study", folder, dirs_exist_ok=True) / "results/old"


@pytest.mark.parametrize("until", [[], ["--until", "cluster"]])
def test_a_released_study_gives_its_runs_again_without_a_fit(released_study, until):
    then = pd.read_csv(released_study / "tables/runs.csv")
    labels = times_written(released_study, "labels/*/*.npz")
    run(HABOS, "run", "--touch", *until)
    assert ("Nothing to be done" in run(HABOS, "run").stderr) == (not until)
    assert len(labels) == 2 and times_written(released_study, "labels/*/*.npz") == labels
    assert not (released_study / "logs/cluster").exists()
    pd.testing.assert_frame_equal(pd.read_csv(released_study / "tables/runs.csv"), then)


def test_a_released_study_that_is_fitted_again_keeps_its_labels_and_tables(released_study):
    run(HABOS, "run", "--until", "summarise")
    for name in ("labels/own/mine.npz", "tables/runs.csv", "experiments.tex"):
        then = RELEASED / "study/results/old" / name
        assert (released_study / "kept" / name).read_bytes() == then.read_bytes()
    assert len(list(released_study.glob("logs/cluster/own/*/*.log"))) == 2


def test_a_job_s_checksums_of_version_1_tell_which_files_it_wrote():
    stored = ROOT / "tests/stored/job-checksums-1"
    (file, hashes), *_ = checksums.written(stored / "checksums/labels").items()
    assert Path(file) == stored / "labels/own/mine.npz" and hashes == {sha256_of(file)}


def test_a_newer_pickle_is_refused(monkeypatch):
    with monkeypatch.context() as future:
        future.setattr("habos_core.methods.mixture.state.PICKLE_VERSION", 99)
        stored = pickle.dumps(habos_plus.HABOSPlus())
    with pytest.raises(InputError, match="newer habos"):
        pickle.loads(stored)


def test_a_config_of_version_1_keeps_every_setting(monkeypatch):
    monkeypatch.chdir(VERSION_1)
    config = yaml.safe_load((VERSION_1 / "config.yaml").read_text())
    assert load_study(config).model_dump(mode="json", exclude_unset=True) == config


def test_labels_of_version_1():
    stored = label_store.Labels.load(VERSION_1 / "labels.npz")
    given = [n for n, run in enumerate(stored.runs) if run["k_mode"] == "given"]
    assert [stored.runs[n]["encoding"] for n in given] == ["zero", "mode"]
    assert np.shape(stored.labels) == (len(stored.runs), 45)
    assert len(set(stored.labels[given[0]])) > 1


def test_newer_labels_are_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(label_store, "FORMAT_VERSION", 99)
        label_store.Labels.load(VERSION_1 / "labels.npz").save(tmp_path / "labels.npz")
    with pytest.raises(ValueError, match="newer habos"):
        label_store.Labels.load(tmp_path / "labels.npz")


def test_a_model_of_version_3_reads_cells_as_it_did(habos):
    """To it, (60.10) and a list in brackets mean what they meant, and dates have one format."""
    stored = RELEASED / "spellings"
    habos("predict", stored / "model.json", VERSION_4 / "rows.csv", "--out", "now.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv"), pd.read_csv(stored / "predicted.csv"))


def test_a_result_of_version_4_and_its_codebook_give_their_labels(habos):
    shutil.copytree(VERSION_4, ".", dirs_exist_ok=True)
    then = pd.read_csv("result/labels.csv")
    habos("predict", "result/model.json", "rows.csv", "--out", "now.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv"), then)
    habos("cluster", "rows.csv", "--options", "result/summary.json", "--out", "again")
    now, stored = (json.loads(Path(x, "summary.json").read_bytes()) for x in ("again", "result"))
    assert now["column_kinds"] == stored["column_kinds"]
    assert pd.read_csv("again/labels.csv")["cluster"].equals(then["cluster"])

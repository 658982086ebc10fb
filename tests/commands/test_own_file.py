"""habos cluster, predict and score."""

import errno
import json
import os
import re
import signal
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from processes import HABOS, started
from samples import bundled, groups, planted

import habos_core
from habos_core.segment.report import workbook
from habos_core.study.datasets.catalogue import bundled_file
from habos_core.tables.files.writing import folder_lock

ANSWERS = ["<script>alert(1)</script>", "=1+1", "$x$", "绿茶", "-1"]
CLUSTER = ("cluster", "in.csv", "--out", "out")


@pytest.fixture
def survey(folder):
    table, truth = planted(rows=240, columns=8, k=3, noise=0.1)
    table = table.map(ANSWERS.__getitem__).rename(columns={"c1": "<b>drink</b>"})
    table.insert(0, "id", [f"{i:04}" for i in range(240)])
    table["height"] = (truth * 20 + np.random.default_rng(0).normal(160, 3, 240)).round(1)
    table["team"] = np.array(["red", "green", "blue"])[truth]
    Path("in.csv").write_text("Our survey\n\n" + table.to_csv(index=False), "utf-8")
    return table


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_labels_profiles_levels_and_summary(habos, survey):
    before = Path("in.csv").read_bytes()
    said = habos(*CLUSTER, "--label", "TEAM").stdout
    assert "found 3 clusters in 240 rows and 9 columns" in said and "'height'" in said
    labels = pd.read_csv("out/labels.csv", dtype={"id": str})
    assert list(labels) == ["row", "id", "cluster", "probability", "answers", "log_likelihood"]
    assert labels["row"].tolist() == list(range(4, 244)) and (labels["id"] == survey["id"]).all()
    assert groups(labels["cluster"]) == groups(survey["team"])
    profile = pd.read_csv("out/profiles.csv")
    assert set(profile["column"]) == set(survey) - {"id"}
    assert set(profile["value"]) >= {"'=1+1", "-1", "$x$", "绿茶"}
    for line in profile.query("column in ('c2', 'team')").itertuples():
        holds = survey[line.column] == line.value.removeprefix("'")
        share = holds[labels["cluster"] == line.cluster].mean()
        assert (line.share, line.lift) == pytest.approx((share, share / holds.mean()), abs=1e-6)
    levels = pd.read_csv("out/levels.csv", index_col="k")
    assert len(levels) == 20 and levels["score"].idxmin() == levels["chosen"].idxmax() == 3
    summary = json.loads(Path("out/summary.json").read_bytes())
    assert all(decision in said for decision in summary["decisions"])
    assert Path("in.csv").read_bytes() == before


def test_the_page_shows_text_as_text(habos, survey, open_page):
    habos(*CLUSTER, "--ignore", "team")
    page = open_page(Path("out/report.html"))
    assert "found 3 clusters" in page.inner_text("#headline")
    assert page.locator(".cluster:visible").count() == 3 and page.locator("script").count() == 0
    assert all(answer in page.inner_text(".side:visible") for answer in ANSWERS)
    assert page.locator("#levels circle").count() == 21
    assert "is stable" in page.inner_text("#stability")
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_no_clusters_is_said_plainly(habos):
    planted(rows=500, columns=8, noise=1)[0].to_csv("in.csv", index=False)
    assert "There are no clusters" in habos(*CLUSTER).stdout
    habos("predict", "out/model.json", "in.csv", "--out", "new.csv")
    assert pd.read_csv("new.csv")["cluster"].tolist() == [0] * 500
    assert "only because --k asked" in habos(*CLUSTER, "--k", 3).stdout


@pytest.mark.parametrize(
    ("flags", "model"),
    [
        (["--method", "habos", "--absent", "mode", "--k", 5], habos_core.HABOS(5, absent="mode")),
        (["--method", "cabosfv_c", "--threshold", 0.2], habos_core.CABOSFVC(0.2)),
        (["--max-clusters", 3], habos_core.HABOSPlus(max_clusters=3)),
    ],
)
@pytest.mark.filterwarnings("ignore:The best k")
def test_flags_reach_the_estimator(habos, flags, model):
    columns = ("--label", "class", "--categorical", "legs")
    habos("cluster", bundled_file("zoo"), "--out", "out", *columns, *flags)
    assert (pd.read_csv("out/labels.csv")["cluster"] == model.fit_predict(bundled("zoo")[0])).all()


@pytest.mark.parametrize("flags", [[], ["--bins", 4]])
def test_predict_matches_names_values_and_bins(habos, survey, flags):
    habos(*CLUSTER, "--label", "team", "--max-clusters", 4, *flags)
    assert bool(json.loads(Path("out/summary.json").read_bytes())["bin_edges"]) == bool(flags)
    tall = survey["height"] > 175
    new = survey[tall].drop(columns="team").iloc[:, ::-1].rename(columns=str.upper)
    new.assign(C2=new["C2"].str.upper()).to_csv("new.tsv", sep="\t", index=False)
    habos("predict", "out/model.json", "new.tsv", "--out", "new.csv")
    found, fitted = pd.read_csv("new.csv"), pd.read_csv("out/labels.csv")[tall]
    assert (found.to_numpy()[:, 1:] == fitted.to_numpy()[:, 1:]).all()
    survey[:5].assign(c2="unheard of").to_csv("new.tsv", sep="\t", index=False)
    said = habos("predict", "out/model.json", "new.tsv", "--out", "new.csv").stdout
    assert "5 cells of 'c2' with a category never seen" in said
    survey[["id", "team"]].to_csv("new.tsv", sep="\t", index=False)
    assert "'c3'" in habos("predict", "out/model.json", "new.tsv", "--out", "x", status=2).stderr


def test_columns_that_differ_only_in_case_stay_apart(habos):
    table = planted(rows=60, columns=4, k=2)[0].set_axis(["Axis", "axis", "b", "c"], axis=1)
    table.to_csv("in.csv", index=False)
    habos("cluster", "in.csv", "--out", "out")
    table.iloc[:, ::-1].to_csv("turned.csv", index=False)
    habos("predict", "out/model.json", "turned.csv", "--out", "new.csv")
    assert pd.read_csv("new.csv").equals(pd.read_csv("out/labels.csv"))
    table.drop(columns="Axis").to_csv("short.csv", index=False)
    assert (
        "It lacks 'Axis'"
        in habos("predict", "out/model.json", "short.csv", "--out", "new.csv").stdout
    )
    habos("cluster", "in.csv", "--out", "out", "--ignore", "AXIS", status=2)


def test_predict_on_baskets(habos):
    Path("in.baskets").write_text("milk,bread\nmilk,bread,jam\nnails,glue\nnails,glue,saw\n" * 20)
    Path("new.baskets").write_text("Glue,nails,rope\nbread,milk\n")
    habos("cluster", "in.baskets", "--out", "out", "--k", 2)
    habos("predict", "out/model.json", "new.baskets", "--out", "new.csv")
    fitted = pd.read_csv("out/labels.csv")["cluster"]
    assert pd.read_csv("new.csv")["cluster"].tolist() == [fitted[2], fitted[0]] != [0, 0]


def test_a_bad_model_is_refused_with_its_cause_and_damages_nothing(habos, survey):
    habos(*CLUSTER, "--max-clusters", 3)
    text, before = Path("out/model.json").read_text("utf-8"), contents("out")
    for pattern, damage, cause in [
        ("(?<=.{200}).*", "", "cut short"),
        ('"version": 4', '"version": 5', "newer habos"),
        (r'"bias": \[', '"bias": [0, ', "number of clusters"),
        (r"\[-\d\.\d+", "[1e308", "less than or equal"),
        ('"name": "c2"', '"name": "c3"', "'c3' twice"),
        ('"kind"', '"role": "kept out", "kind"', "no columns"),
        (r'"shares": \[', '"shares": [0, ', "number of clusters"),
        ("^.*", "[]", "not a model"),
        (r'"sds": \[[^,]*', '"sds": [0', "sds[0]"),
        (r'"means": \[', '"means": [0, ', "number of clusters"),
        ('"unit": [^,]*', '"unit": 0', "unit is 0"),
        ('"column": 8', '"column": 7', "no column of its own"),
        ('"kind": "measurement"', '"kind": "category"', "which columns are measurements"),
    ]:
        Path("bad.json").write_text(re.sub(pattern, damage, text), "utf-8")
        said = habos("predict", "bad.json", "in.csv", "--out", "out/new.csv", status=2).stderr
        assert cause in said and said.count("\n") == 1 and contents("out") == before


def test_a_mistake_is_one_line_and_leaves_the_earlier_result(habos, survey):
    habos(*CLUSTER, "--max-clusters", 3)
    before = contents("out")
    for flags, cause in [
        (["--label", "nope"], "no column 'nope'"),
        (["--k", 999], "distinct rows"),
        (["--k", "three"], "k: Input should be a valid integer"),
        (["--threshold", 1], "does not apply"),
        (["--weight", "team"], "line 4"),
        (["--encoding", "klingon"], "klingon"),
        (["--method", "habos", "--absent", "zeros"], "no cell holds 'zeros'"),
    ]:
        said = habos(*CLUSTER, *flags, status=2).stderr
        assert said.startswith("habos: error: ") and said.count("\n") == 1 and cause in said
        assert contents("out") == before


def test_other_files_are_left_alone_and_a_stale_model_is_not(habos, survey):
    habos(*CLUSTER, "--max-clusters", 3)
    Path("out/notes.txt").write_text("mine")
    habos(*CLUSTER, "--method", "habos")
    assert contents("out")["notes.txt"] == b"mine" and "model.json" not in contents("out")
    assert "is an input" in habos("cluster", "out/labels.csv", "--out", "out", status=2).stderr


def test_a_full_disk_leaves_the_earlier_result(habos, survey, monkeypatch):
    habos(*CLUSTER, "--max-clusters", 3)
    before = contents("out")

    def fill_the_disk(path, *_):
        path.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(workbook, "write_workbook", fill_the_disk)  # a late file
    assert "No space left" in habos(*CLUSTER, "--max-clusters", 2, status=2).stderr
    assert contents("out") == before


def test_a_second_run_in_the_folder_is_refused(habos, survey):
    with folder_lock(Path("out")):
        assert "another run" in habos(*CLUSTER, status=2).stderr


@pytest.mark.parametrize("method", ["habos", "habos_plus"])
def test_ctrl_c_stops_a_long_fit(folder, method):
    planted(rows=200_000, columns=30, k=40, noise=0.7)[0].to_parquet("in.parquet")
    Path("out").mkdir()
    Path("out/labels.csv").write_text("earlier")
    flags = ["--force", "--out", "out", "--method", method, "--max-clusters", "100"]
    with started(HABOS, "cluster", "in.parquet", *flags) as process:
        assert any(line.endswith("...\n") for line in process.stdout)  # progress is shown
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130 and "Traceback" not in process.stdout.read()
    assert contents("out") == {"labels.csv": b"earlier"}

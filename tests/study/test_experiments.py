"""One study with every kind of experiment, and `habos draw` on its results."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from processes import HABOS, run, times_written, write_config
from samples import ROOT, needs_program
from sklearn.metrics import adjusted_rand_score

from habos_core import load_results

MINE = """
import numpy as np

class Mine:
    def __init__(self, n_clusters, random_state, columns=16, tries=1):
        self.n_clusters, self.seed, self.columns = n_clusters, random_state + tries, columns

    def fit_predict(self, X):
        X = X[:, :self.columns]
        seeds = np.random.default_rng(self.seed).choice(X, self.n_clusters, replace=False)
        self.history_ = [3.0, 2.0, 1.5]
        return (X[:, None] == seeds).sum(axis=2).argmax(axis=1)

def largest(X, labels):
    return np.bincount(labels).max()
"""
TITLE = r"<i>5% & #1_\x"
OWN = {"use": "mine.py:Mine", "input": "codes"}
CONFIG = {
    "name": "s",
    "orders": 2,
    "k": ["given"],
    "encodings": ["zero"],
    "datasets": [
        {"name": "zoo", "title": TITLE},
        {"name": "votes", "title": r"$\alpha$ Congress", "sample": 100},
        {"name": "rows", "planted": {"rows": [50, 100, 200]}},
        {"name": "noisy", "use": "zoo", "degrade": {"noise": [0, 0.4]}},
        {"name": "unused", "url": "https://example.invalid/x.csv", "sha256": "0" * 64},
    ],
    "methods": [
        {"name": "mine", "title": "Ours"} | OWN,
        {"name": "few", "title": "Few", "params": {"columns": 2}, "datasets": ["votes"]} | OWN,
        {"name": "swept", "title": "Line", "grid": {"columns": [2, 8]}} | OWN,
        {"name": "both", "title": "Map", "grid": {"columns": [2, 8], "tries": [1, 2]}} | OWN,
    ],
    "indices": [{"name": "largest", "use": "mine.py:largest", "direction": "lower"}],
    "style": {"columns": 2},
}
REAL = {"datasets": ["zoo", "votes"]}
CONFIG["experiments"] = [
    {"name": "main", "kind": "comparison", "methods": ["few", "mine"], "title": TITLE} | REAL,
    {"name": "in side", "kind": "comparison", "methods": ["swept", "mine"], "metric": "largest"}
    | {"datasets": ["votes", "zoo"]},
    {"name": "parts", "kind": "ablation", "methods": ["mine", "few"]} | REAL,
    {"name": "alpha", "kind": "sensitivity", "methods": ["swept", "both"], "datasets": ["zoo"]},
    {"name": "size", "kind": "scalability", "datasets": ["rows"], "methods": ["mine"]},
    {"name": "noise", "kind": "robustness", "datasets": ["noisy"], "methods": ["mine"]},
    {"name": "picture", "kind": "embedding", "datasets": ["zoo"], "methods": ["mine", "swept"]},
    {"name": "indices", "kind": "validity", "methods": ["mine", "swept"]} | REAL,
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "mine.py").write_text(MINE)
    write_config(folder, **CONFIG)
    run(HABOS, "run", cwd=folder)
    return load_results(folder / "results/s")


@pytest.fixture
def copy(results, folder):
    """Of the study, without its methods."""
    shutil.copytree(results.folder, "results/s")
    write_config(folder, **CONFIG)
    return folder / "results/s"


def csv(results, path):
    return pd.read_csv(results.folder / f"{path}.csv")


def means(results, metric="ari"):
    return results.runs.groupby(["method", "dataset"])[metric].mean()


def test_only_the_pairs_that_an_experiment_needs_are_fitted(results):
    assert results.runs.groupby("method")["dataset"].nunique().to_dict() == {
        **{"mine": 7, "few": 1, "swept": 2, "both": 1}
    }
    assert len([*results.folder.glob("store/fits/*/*/*.npz")]) == 11


def test_a_limited_method_has_a_dash_and_no_failure(results):
    lines = (results.folder / "tables/main/results.md").read_text("utf-8").splitlines()
    assert lines[0] == "| Data set | Few | Ours |" and " | – | " in lines[2]
    assert lines[4].startswith("| Mean of 1 |") and csv(results, "tables/failures").empty
    board = csv(results, "tables/main/leaderboard").set_index("variant")["mean"]
    assert board["mine"] == pytest.approx(means(results)["mine", "votes"])


def test_an_internal_index_ranks_an_experiment(results):
    [folder] = results.folder.glob("tables/in_side*")
    table = pd.read_csv(folder / "results.csv", index_col="dataset")
    assert [*table.index, *table] == ["votes", "zoo", "swept", "mine"]
    assert table["mine"].tolist() == means(results, "largest")["mine"][table.index].tolist()
    board = pd.read_csv(folder / "comparison.csv").set_index("variant")["mean"]
    least = results.runs.query("method == 'swept'").groupby(["dataset", "order"])["largest"].min()
    assert board.is_monotonic_increasing and board["swept (best in hindsight)"] == least.mean()


def test_an_ablation_gives_the_difference_from_the_full_method(results):
    line, ari = csv(results, "tables/parts/ablation").iloc[1], means(results)
    difference = ari["few", "votes"] - ari["mine", "votes"]
    assert line["difference"] == pytest.approx(difference)
    assert [line["wins"], line["losses"]] == [difference > 0, difference < 0]


def test_a_sensitivity_has_a_curve_a_heat_map_and_the_convergence(results):
    runs = results.runs.query("dataset == 'zoo'").groupby(["method", "params"])["ari"].mean()
    for figure, method in {"thresholds": "swept", "grid": "both"}.items():
        drawn = csv(results, f"figures/alpha/{figure}")["mean"]
        assert drawn.tolist() == pytest.approx(runs[method].tolist())
    assert csv(results, "figures/alpha/convergence")["value"].tolist() == [3, 2, 1.5] * 2


def test_the_slope_is_that_of_the_times(results):
    seconds = means(results, "seconds")["mine"][[f"rows rows={n}" for n in (50, 100, 200)]]
    slope = np.log(seconds.iloc[2] / seconds.iloc[0]) / np.log(4)  # for even steps
    assert csv(results, "tables/size/slopes")["slope"].tolist() == pytest.approx([slope])
    assert csv(results, "figures/size/sweeps_rows")["value"].tolist() == [50, 100, 200]
    assert csv(results, "figures/noise/sweeps_noise")["score"].tolist() == pytest.approx(
        means(results)["mine"].filter(like="noisy").tolist()
    )


def test_an_embedding_is_one_map_under_every_partition(results):
    panels = [
        part for _, part in csv(results, "figures/picture/embedding").groupby("panel", sort=False)
    ]
    assert len(panels) == 3 and len({(*part["x"], *part["y"]) for part in panels}) == 1
    assert panels[0]["label"].tolist() == results.dataset("zoo")[1].tolist()
    assert adjusted_rand_score(panels[1]["colour"], results.labels("zoo", "mine")[0]) == 1


def test_the_report_has_a_section_for_each_experiment_and_titles_stay_text(results, open_page):
    page = open_page(results.folder / "report.html")
    assert page.locator("#contents a").all_inner_texts()[:3:2] == [TITLE, "Ablation: parts"]
    assert page.locator("section[id^=experiment]:has(img)").count() == len(CONFIG["experiments"])
    for link in page.evaluate("[...document.links].map(link => link.getAttribute('href'))"):
        assert (
            page.locator(link).count() == 1 if link[0] == "#" else (results.folder / link).is_file()
        )
    shown = " ".join(page.locator("section[id^=experiment]").all_text_contents())
    assert "α Congress" in shown and not re.findall(r"\b(?:zoo|votes|mine|swept)\b", shown)
    [machine] = results.provenance["fitted_on"]
    for fact in (f"numpy {np.__version__}", machine["processor"], f"{machine['memory_gb']} GB"):
        assert fact in page.inner_text("#set-up")


@needs_program("pdflatex")
def test_the_section_compiles_with_each_experiment_s_numbers(results, tmp_path):
    keys = ["{main}{mine}{ari}", "{in side}{mine}{largest}", "{noise}{mine}{ari}"]
    probes = "".join(rf"\typeout{{mean=\habosnumber{key}}}" for key in keys)
    (paper := tmp_path / "p.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\input{numbers}"
        rf"\begin{{document}}{probes}\input{{section}}\end{{document}}"
    )
    run("pdflatex", "-halt-on-error", f"-output-directory={tmp_path}", paper, cwd=results.folder)
    log, ari = (tmp_path / "p.log").read_text("latin-1"), means(results)["mine"]
    largest = means(results, "largest")["mine"][REAL["datasets"]].mean()
    assert [*map(float, re.findall("^mean=(.*)", log, re.MULTILINE))] == pytest.approx(
        [ari["votes"], largest, ari.filter(like="noisy").mean()], abs=0.00051
    )
    assert "Overfull" not in log


def test_draw_gives_the_same_files_without_the_methods(results, copy, habos):
    (copy / "section.tex").write_text("my edit")
    for name in ("tables", "figures", "frames"):
        shutil.rmtree(copy / name)
    stored = {**times_written(copy, "store/**/*.*"), **times_written(copy, "provenance.json")}
    assert "kept/: 'section.tex'" in habos("draw").stdout
    assert (copy / "kept/section.tex").read_text() == "my edit"
    assert stored.items() <= times_written(copy, "**/*.*").items()
    for pattern in ("tables/**/*.*", "figures/**/*.*", "*.tex", "*.html"):
        for path in results.folder.glob(pattern):
            assert (copy / path.relative_to(results.folder)).read_bytes() == path.read_bytes(), path


def test_draw_takes_a_part_of_the_runs_and_another_metric(results, copy, folder, habos):
    experiments = [{"name": "e", "kind": "robustness", "datasets": ["noisy"], "methods": ["mine"]}]
    write_config(folder, **CONFIG | {"orders": 1, "metric": "nmi", "experiments": experiments})
    habos("draw")
    first = results.runs.query("order == 0 and dataset.str.startswith('noisy')")["nmi"]
    assert pd.read_csv(copy / "tables/e/results.csv")["mine"].tolist() == first.tolist()
    assert [path.name for path in (copy / "figures").iterdir()] == ["e"]
    assert len(load_results(copy).labels("noisy noise=0", "mine")) == 1


def with_entry(key, place, **changes):
    return {key: [x | changes if n == place else x for n, x in enumerate(CONFIG[key])]}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"orders": 3}, "'mine' on 'zoo': it was not run on order 2"),
        ({"k": ["chosen", "given"]}, "order 0, with k chosen"),
        ({"seed": 1}, "`seed` was 0"),
        (with_entry("methods", 1, datasets=["zoo"]), "'few' on 'zoo': it was not run"),
        (with_entry("methods", 0, params={"tries": 9}), '{"tries": 9}'),
        (with_entry("methods", 0, use="other.py:Mine"), "`use` was mine.py:Mine"),
        (with_entry("datasets", 1, sample=90), "`sample` was 100"),
        (with_entry("indices", 0, params={"a": 1}), "the index 'largest'"),
    ],
)
def test_draw_names_a_run_that_is_not_stored(copy, folder, habos, changes, said):
    before = times_written(copy, "**/*.*")
    write_config(folder, **CONFIG | changes)
    assert said in " ".join(habos("draw", status=2).stderr.split())
    assert times_written(copy, "**/*.*") == before


def test_draw_takes_a_released_study(folder, habos):
    old = shutil.copytree(ROOT / "tests/stored/fa50d56/study", folder / "old")
    for name in ("mine.py", "own.csv"):
        (old / name).unlink()
    habos("draw", "--directory", old)
    for name in ("runs", "summary", "comparison", "results", "validity"):
        now, then = (pd.read_csv(old / f"results/old/{x}tables/{name}.csv") for x in ("", "kept/"))
        pd.testing.assert_frame_equal(now, then, check_dtype=False)
    assert json.loads((old / "results/old/provenance.json").read_bytes())["version"] == 1
    assert "habos 0.2.0" in (old / "results/old/section.tex").read_text("utf-8")


@pytest.mark.parametrize(
    ("experiment", "said"),
    [
        ({"kind": "ablations"}, "experiments[0].kind"),
        ({"methods": ["theirs"]}, "experiments[0].methods: 'theirs' is not one of"),
        ({"methods": ["mine", "mine"]}, "experiments[0].methods: 'mine' is there twice"),
        ({"datasets": ["iris"]}, "experiments[0].datasets: 'iris' is not one of"),
        ({"metric": "f2"}, "experiments[0].metric: 'f2' is not one of"),
        ({"methods": ["mine"], "focus": "few"}, "experiments[0].focus: 'few'"),
        ({"methods": ["few"], "datasets": ["zoo"]}, "experiments[0].methods: 'few' is limited"),
        ({"kind": "ablation", "methods": ["mine"]}, "experiments[0].methods: an ablation"),
        ({"kind": "sensitivity", "methods": ["mine"]}, "experiments[0].methods: a sensitivity"),
        ({"kind": "scalability"}, "experiments[0].datasets: a scalability needs a sweep"),
        ({"kind": "scalability", "datasets": ["noisy"]}, "a scalability needs a sweep"),
        ({"kind": "robustness"}, "experiments[0].datasets: a robustness needs a sweep"),
        ({"kind": "validity", "metric": "bic"}, "experiments[0].metric: a validity"),
    ],
)
def test_a_wrong_experiment_stops_before_any_job(folder, habos, experiment, said):
    (folder / "mine.py").write_text(MINE)
    experiments = [{"name": "e", "kind": "comparison"} | experiment]
    write_config(folder, **CONFIG | {"experiments": experiments})
    assert said in " ".join(habos("run", status=2).stderr.split())
    assert not (folder / "results").exists()


def test_the_example_paper_has_every_kind():
    paper = yaml.safe_load((ROOT / "config/paper.yaml").read_bytes())
    assert {x["kind"] for x in paper["experiments"]} == {x["kind"] for x in CONFIG["experiments"]}


def test_draw_takes_the_stored_sample_of_this_version(folder, habos):
    shutil.copy(ROOT / "tests/stored/fa50d56/study/config.yaml", folder)
    sample = shutil.copytree(ROOT / "tests/stored/provenance-2", folder / "results/old")
    habos("draw")
    assert (sample / "tables/runs.csv").read_bytes() == (
        sample / "kept/tables/runs.csv"
    ).read_bytes()

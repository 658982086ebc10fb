"""One small study, end to end, with its numbers worked out again from the stored labels."""

import hashlib
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from processes import HABOS, run, times_written, write_config
from samples import needs_program, planted
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score

from habos_core import CABOSFVC, cvisfd, read_table
from habos_core import HABOS as Habos
from habos_core.study.jobs.label_store import Labels
from habos_core.study.names import slug

AWKWARD = "é 绿茶 <b>$x$ & 'q'"
OWN_CODE = """
def first_column(X):
    return X[:, 0]

def broken(X):
    raise KeyError("<script>alert(1)</script>")

def agreement(classes, labels):
    return ((classes == classes[0]) == (labels == labels[0])).mean()

def clusters(X, labels):
    return len(set(labels))
"""
TABLE, TRUTH = planted(rows=120, columns=8, k=3, noise=0.25)
CONFIG = {
    "name": "my stüdy",
    "orders": 3,
    "max_clusters": 6,
    "encodings": ["zero", "none"],
    "datasets": [
        {"name": AWKWARD, "path": "my dätä.csv", "label": "truth", "categorical": ["q*"]},
        {"name": "unlabelled", "path": "my dätä.csv", "ignore": ["truth"]},
    ],
    "methods": [
        "habos",
        {"name": "cabosfv_c", "grid": {"threshold": [0.2, 1, 5]}},
        {"name": "own", "use": "own code.py:first_column", "input": "codes", "orders": 2},
        {"name": "broken", "use": "own code.py:broken", "orders": 1},
    ],
    "indices": [
        {"name": "clusters", "use": "own code.py:clusters", "direction": "lower"},
        {
            "name": "agreement",
            "use": "own code.py:agreement",
            "direction": "higher",
            "external": True,
        },
    ],
    "focus": "own",
    "metric": ["ari", "agreement"],
    "pick": "cvisfd",
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "a földer"
    write_config(folder, **CONFIG)
    TABLE.add_prefix("q").assign(truth=TRUTH).to_csv(folder / "my dätä.csv", index=False)
    (folder / "own code.py").write_text(OWN_CODE)
    (folder / "output.txt").write_text(run(HABOS, "run", "--directory", folder).stdout)
    return folder


@pytest.fixture(scope="module")
def results(study):
    return study / "results" / CONFIG["name"]


def table(results, name, query="dataset == @AWKWARD"):
    return pd.read_csv(results / f"tables/{name}.csv").query(query)


def test_every_run_has_its_line(results):
    counts = table(results, "runs").groupby("method").size().to_dict()
    assert counts == {"habos": 12, "cabosfv_c": 18, "own": 2, "broken": 1}
    given = table(results, "runs", "k_mode == 'given' and dataset == @AWKWARD")
    assert len(given) == 6 and (given["n_clusters"] == 3).all()


def test_runs_can_be_repeated_from_their_seeds(study, results):
    X = read_table(study / "my dätä.csv").drop(columns="truth")
    runs = table(results, "runs").query("method in ['habos', 'cabosfv_c']")
    for line in runs.itertuples():
        k = 3 if line.k_mode == "given" else None
        model = Habos(k, max_clusters=6) if line.method == "habos" else CABOSFVC()
        model.set_params(absent=line.encoding, **json.loads(line.params))
        order = np.random.default_rng(line.seed).permutation(len(X))
        labels = model.fit_predict(X.iloc[order])[np.argsort(order)]
        assert line.ari == pytest.approx(adjusted_rand_score(TRUTH, labels))
        assert line.agreement == pytest.approx(
            ((TRUTH[0] == TRUTH) == (labels == labels[0])).mean()
        )
        assert line.clusters == line.n_clusters == len(set(labels))
        if line.n_clusters > 1:
            assert line.cvisfd == pytest.approx(cvisfd(X, labels, absent=line.encoding))
    assert runs["seed"].nunique() == 3 and runs["ari"].nunique() > 5


def test_labels_are_stored_in_the_order_of_the_data(results):
    stored = Labels.load(results / f"labels/{slug(AWKWARD)}/own.npz")
    assert [adjusted_rand_score(TABLE.iloc[:, 0], each) for each in stored.labels] == [1, 1]


def test_the_summary_follows_from_the_runs(results):
    runs = table(results, "runs").query("method == 'cabosfv_c' and encoding == 'none'")
    summary = table(results, "summary").query("encoding == 'none'")
    lines = summary.query("method == 'cabosfv_c'").groupby("selection")["ari_mean"].agg(list)
    means = runs.groupby("params")["ari"].mean()
    in_bound = runs[runs["n_clusters"].between(2, 6)].sort_values(["cvisfd", "n_clusters"])
    picked = in_bound.groupby("order")["ari"].first()
    assert len(picked) == 3
    assert sorted(lines["grid"]) == pytest.approx(sorted(means))
    assert lines["hindsight"] == pytest.approx([means.max()])
    assert np.isinf(in_bound["cvisfd"]).all() and "cvisfd" not in lines
    assert lines["fewest_clusters"] == pytest.approx([picked.mean()])
    assert summary.query("method == 'habos'")["stability"].tolist() == [1, 1]


def test_the_trial_of_an_index_follows_from_the_candidates(results):
    pool = table(results, "candidates").drop_duplicates("partition")
    line = table(results, "validity").query("index == 'silhouette'").squeeze()
    pick = pool.loc[pool["silhouette"].idxmax()]
    assert line["spearman_ari"] == pytest.approx(spearmanr(pool["silhouette"], pool["ari"])[0])
    assert line["ari_lost"] == pytest.approx(pool["ari"].max() - pick["ari"])
    assert line["picked_k"] == pick["n_clusters"]


def test_a_table_without_labels_gets_internal_indices_only(results):
    runs = table(results, "runs", "dataset == 'unlabelled' and method == 'habos'")
    assert runs["ari"].isna().all() and runs["silhouette"].notna().all() and len(runs) == 6


@needs_program("pdflatex")
def test_the_experiments_section_compiles(results, tmp_path):
    run("pdflatex", "-halt-on-error", f"-output-directory={tmp_path}", "experiments", cwd=results)
    assert (tmp_path / "experiments.aux").read_text("utf-8").count("newlabel{fig:") == 10
    assert "{wu2016," in (results / "references.bib").read_text("utf-8")


def test_the_run_ends_with_what_failed_and_where_the_results_are(study, results):
    output = (study / "output.txt").read_text()
    assert output.count("FAILED: broken") == 2 and "--retry-failed" in output
    assert output.strip().endswith("results/my stüdy/report.html")
    line = table(results, "comparison", "variant == 'broken' and metric == 'ari'").squeeze()
    assert (line["mean_ari"], line["failed_runs"]) == (0, 1)


def test_every_figure_comes_with_its_data(results):
    for png in (figures := list(results.glob("figures/*.png"))):
        assert png.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert len(pd.read_csv(png.with_suffix(".csv")))
    assert len(figures) == 10


def test_the_report(study, results, open_page):
    page = open_page(results / "report.html")
    best = table(results, "comparison", "k == 'chosen'").iloc[0]
    assert f"{best['mean_ari']:.3f}" in page.inner_text("#experiment-comparison")
    assert "<script>alert(1)</script>" in page.inner_text("#failures")
    assert "KeyError" in page.text_content("#failures pre")
    assert AWKWARD in page.inner_text("#data") and AWKWARD in page.inner_text("#results_ari")
    assert "too few data sets" in page.inner_text("#experiment-comparison .metric-0")
    assert page.locator("h3.question + p + figure:visible").count() == 3
    links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    for link in links:
        assert page.locator(link).count() == 1 if link[0] == "#" else (results / link).is_file()
    assert {"figures/levels.pdf", "figures/levels.csv", "#failures"} <= set(links)
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == 10
    digest = hashlib.sha256((study / "my dätä.csv").read_bytes()).hexdigest()
    assert digest in page.content() and digest in (results / "provenance.json").read_text("utf-8")


def test_a_second_run_does_nothing(study, results):
    before = times_written(results, "**/*.*")
    assert "Nothing to be done" in run(HABOS, "run", cwd=study).stderr
    assert times_written(results, "**/*.*") == before


def test_snakemakes_own_report(study, tmp_path):
    copy = shutil.copytree(study, tmp_path / "copy")
    run(HABOS, "run", "--report", "own.html", cwd=copy)
    assert "dendrogram.png" in (copy / "own.html").read_text("utf-8")


def test_no_file_of_the_author_s_is_destroyed(study, results, tmp_path):
    copy = shutil.copytree(study, tmp_path / "copy") / results.relative_to(study)
    names = ["experiments.tex", "figures/convergence.png", "figures/levels.pdf"]
    for attempt in ("first", "second"):
        for name in names[: 3 if attempt == "first" else 1]:
            (copy / name).write_text(attempt)
        said = run(HABOS, "run", cwd=tmp_path / "copy").stdout
        assert "kept/" in said and "'experiments.tex'" in said
    assert [(copy / "kept" / name).read_text() for name in names] == ["first"] * 3
    assert (copy / "kept/experiments-2.tex").read_text() == "second"
    assert (copy / names[0]).read_bytes() == (results / names[0]).read_bytes()
    assert (copy / names[2]).read_bytes().startswith(b"%PDF")
    assert times_written(copy, "store/fits/**/*.npz") == times_written(
        results, "store/fits/**/*.npz"
    )

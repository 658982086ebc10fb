"""The tables, figures and page of a study, from invented scores."""

import re
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from invented import DEFAULT, STYLE, prose, results_from, results_of, runs_of, study_of, writeup_of
from processes import run
from samples import needs_program

from habos_core.study.config import load_study
from habos_core.study.datasets.catalogue import battery, catalogue
from habos_core.study.datasets.entries import sweeps_among
from habos_core.study.plots.indices import validity_table
from habos_core.study.plots.overview import draw_scores, scores_table
from habos_core.study.plots.style import styled
from habos_core.study.references import bibliography
from habos_core.study.results import for_metric, planned_figures
from habos_core.study.stats.sweeps import along
from habos_core.study.targets import study_settings
from habos_core.study.writeup.sheets import sheet_of
from habos_core.study.writeup.tables import latex, markdown

A4_TEXT_PIXELS = 688  # 210 mm less the page's margins
BROKEN_WORDS = r"""() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    for (const range = new Range(); texts.nextNode(); )
        for (const word of texts.currentNode.data.matchAll(/[a-z]{4,}/gi)) {
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    return broken;
}"""


def shown(results, table, **plan):
    return markdown(sheet_of(results, table, **plan)).splitlines()


def test_the_results_have_a_line_per_data_set_and_a_column_per_method():
    scores = {"a/b_1": [[0.5, 0.7], [0.1, np.nan]], "c": [[0.2, 0.2], [0.3, 0.3]]}
    results = results_from(pd.DataFrame(scores, ["50% & more", "other"]), focus="c")
    assert shown(results, "results", k="chosen") == [
        "| Data set | a/b_1 | c |",
        "| --- | ---: | ---: |",
        "| 50% &amp; more | **0.600** ± 0.141 | 0.200 ± 0.000 |",
        "| other | 0.050 ± 0.071† | **0.300** ± 0.000 |",
        "| Mean | **0.325** | 0.250 |",
        "| Mean rank | **1.50** | **1.50** |",
    ]


def test_a_star_marks_a_win_over_every_other_method():
    high, low = [0.9, 0.8, 0.7, 0.6], [0.4, 0.3, 0.2, 0.1]
    results = results_from({"a": [high, high], "b": [low, [0.85, 0.5, 0.5, 0.5]], "c": [low, low]})
    assert [r"\*" in line for line in shown(results, "results", k="chosen")[2:4]] == [True, False]


def test_a_crash_is_never_shown_as_a_score():
    results = results_from({"a": [np.nan, 0.5], "b": [-0.1, 0.2]})
    assert shown(results, "results", k="chosen")[2] == "| 0 | failed† | **-0.100** |"
    settings = for_metric(results) | {"shown_k": ["chosen"]}
    cells = draw_scores(scores_table(settings), settings).axes[0].texts
    assert [(x.get_text(), x.get_weight()) for x in cells[:2]] == [
        ("×", "normal"),
        ("-.10", "bold"),
    ]
    assert results["comparison"].set_index("variant")["best_on"].to_dict() == {"a": 1, "b": 1}


def test_the_validity_figure_counts_the_data_sets_where_an_index_is_undefined():
    pools = [
        runs_of([0.8, 0.4], dataset=name, n_clusters=[2, 3], partition=list("pq"), cvisfd_zero=x)
        for name, x in {"d": [1.0, 2.0], "e": np.inf}.items()
    ]
    runs = [runs_of([0.8], dataset=name) for name in "de"]
    results = results_of(study_of(pd.DataFrame({"m": 0}, list("de"))), runs, pd.concat(pools))
    drawn = validity_table(for_metric(results)).query("index == 'cvisfd'")
    assert drawn["ari_lost"].tolist() == [0, 0.8] and set(drawn["ari_lost_mean"]) == {0.4}
    assert "| CVISFD | 0.50 | 0.50 | 0.50 | 0.40 | 1 of 1 |" in shown(results, "validity_summary")


def test_the_tables_that_habos_plus_was_tuned_on_are_named_and_left_out_of_a_mean():
    scores = {"zoo": 0.9, "lung-cancer": 0.1, "flags": 0.3}
    study = study_of(pd.DataFrame(), datasets=list(scores), methods=["habos_plus"])
    runs = [runs_of([x], dataset=name, method="habos_plus") for name, x in scores.items()]
    results = results_of(study, runs)
    assert "HABOS+ was tuned on zoo," in prose(results)
    assert "| HABOS+ | **0.433** | **0.200** |" in shown(results, "leaderboard")[2]
    assert "| Mean without ‡ | **0.200** |" in shown(results, "results", k="chosen")
    assert shown(results, "overview")[-1] == "| 2 that it was not | **0.20** |"


def test_estimated_k_and_seconds():
    study = study_of(pd.DataFrame({"a": 0, "b": 0}, ["d"]))
    runs = [
        runs_of([0.5, 0.5], method="a", n_clusters=[1, 3], seconds=[0.01, 0.03]),
        runs_of([0.5, 0.5], method="b", seconds=np.nan),
    ]
    results = results_of(study, runs)
    assert shown(results, "estimated_k")[2] == "| d | 2 | 2.0 | **2** |"
    assert shown(results, "seconds", k="chosen")[:3:2] == ["| Data set | a |", "| d | 0.020 |"]


def test_a_sweeps_band_is_over_all_runs_of_all_seeds():
    datasets = [{"name": "zoo", "degrade": {"noise": [0.1, 0.2], "seed": [0, 1]}}]
    study = study_of(pd.DataFrame({"m": 0}, ["d"]), datasets=datasets)
    scores = np.random.default_rng(0).random((4, 3))
    runs = [runs_of(x, dataset=each.name) for x, each in zip(scores, study.datasets, strict=True)]
    line = along(for_metric(results_of(study, runs)), sweeps_among(study.datasets)).iloc[0]
    assert [line.value, line.score, line.sd] == pytest.approx(
        [0.1, scores[:2].mean(), scores[:2].std(ddof=1)]
    )


@pytest.mark.parametrize(
    ("config", "figures"),
    [
        ({"datasets": ["zoo"]}, "runtime orders validity"),
        (
            {"datasets": ["mixed", "numeric"], "orders": 1, "methods": ["kmeans", "kmodes"]}
            | {"metric": ["ari", "nmi"]},
            "critical_difference critical_difference_nmi scores kinds runtime validity",
        ),
        (
            {"datasets": [{"name": "p", "planted": {"noise": [0.1, 0.2], "rows": [50, 90]}}]},
            "scores runtime sweeps_rows sweeps_noise orders validity",
        ),
        (
            {"datasets": [{"name": "zoo", "control": True}], "methods": ["habos"]},
            "orders encodings levels dendrogram after_figure_1",
        ),
        ({"datasets": ["zoo"], "methods": ["habos_plus"]}, "runtime orders convergence validity"),
    ],
)
def test_a_study_gets_only_figures_that_it_can_fill(config, figures):
    study = load_study(DEFAULT | {"methods": ["kmeans"]} | config)
    plans = planned_figures(study_settings(study))
    assert {name for name, plan in plans.items() if not plan.get("if_any")} == {*figures.split()}


@pytest.mark.parametrize(("methods", "modes"), [(7, ["chosen", "given"]), (14, ["chosen"])])
def test_perfect_scores_side_by_side_do_not_run_together(methods, modes):
    lines = product(modes, ["breast-cancer-wisconsin", "zoo"], map(str, range(methods)))
    table = pd.DataFrame(lines, columns=["k", "dataset", "variant"])
    table = table.assign(kind="nominal", score=1.0, is_best=True, short_title=table["variant"])
    results = STYLE | {"sign": 1, "metric_title": "ARI", "titles": {}}
    with styled(results):
        figure = draw_scores(table.assign(method="m"), results)
        figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts[:methods]]
    assert len(boxes) == methods
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))


@pytest.fixture(scope="module")
def large():
    """The catalogue by twelve methods, on two metrics."""
    methods = [{"name": f"method-{place}", "use": "math:sqrt"} for place in range(10)]
    methods += [{"name": "alpha", "title": r"$\alpha$-means", "use": "math:sqrt"}, "habos_plus"]
    config = {"datasets": ["all"], "metric": ["ari", "nmi"], "focus": "habos_plus"}
    study = study_of(pd.DataFrame(), methods=methods, **config)
    first = results_of(study, [runs_of([0.5], dataset="zoo", method="alpha")])
    rng, lines = np.random.default_rng(0), []
    summary = first["summary"].drop(columns="control").iloc[0].to_dict() | {"best_by": ""}
    for dataset, method in product(study.datasets, study.methods):
        by_order = {f"{name}_by_order": rng.random(2) for name in ("ari", "nmi", "accuracy")}
        lines.append(
            summary | by_order | {"dataset": dataset.name, "method": method.name, "runs": 2}
        )
    return results_of(study, [first["runs"]], summary=pd.DataFrame(lines))


@needs_program("pdflatex")
def test_sixty_data_sets_by_twelve_methods_fit_the_pages_and_all_are_cited(large, tmp_path):
    writeup = writeup_of(large)
    (tmp_path / "tables").mkdir()
    for name, plan in large["sheets"].items():
        (tmp_path / f"tables/{name}.tex").write_text(latex(sheet_of(large, **plan)), "utf-8")
    (tmp_path / "references.bib").write_text(bibliography(["habos"] * 2, catalogue()), "utf-8")
    (tmp_path / "p.tex").write_text(text := writeup.latex("experiments.tex"), "utf-8")
    pdflatex = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "p"]
    for command in (pdflatex, ["bibtex", "p"], pdflatex, pdflatex):
        run(*command, cwd=tmp_path)
    log = (tmp_path / "p.log").read_text("latin-1")
    assert not [fault for fault in ("Overfull", "too large", "undefined") if fault in log]
    assert (tmp_path / "p.bbl").read_text("utf-8").count(r"\bibitem") == len(catalogue()) + 1
    assert r"$\alpha$-means" in text and len(battery("all")) > 60


def test_the_page_fits_a_phone_and_a_sheet_of_paper(large, tmp_path, open_page):
    (tmp_path / "p.html").write_text(writeup_of(large).page(), "utf-8")
    page = open_page(tmp_path / "p.html")
    page.set_viewport_size({"width": 390, "height": 844})
    board = page.locator(".leaderboard table:visible")
    assert "Mean ARI" in board.inner_text() and "α-means" in board.inner_text()
    assert board.bounding_box()["width"] <= 372 and board.bounding_box()["y"] < 400
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_label("NMI").check()
    assert "Mean NMI" in board.inner_text()
    assert page.is_visible("#results_nmi") and not page.is_visible("#results_ari")

    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    pinned = "[...document.querySelectorAll('tr > :first-child')].map(x => x.offsetWidth)"
    assert max(page.evaluate(pinned)) <= 390 / 3
    page.set_viewport_size({"width": A4_TEXT_PIXELS, "height": 1000})
    page.emulate_media(media="print")
    edges = "[...document.querySelectorAll('table')].map(x => x.getBoundingClientRect().right)"
    assert 0 < min(page.evaluate(edges)) <= max(page.evaluate(edges)) <= A4_TEXT_PIXELS
    assert page.evaluate(BROKEN_WORDS) == []


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ({"status": "error", "n_clusters": np.nan, "seconds": np.nan}, "every run failed"),
        ({"true_k": np.nan}, "no method is ranked"),
        ({"seconds": np.nan}, "HABOS has a mean ARI of 0.500 against 0.500"),
    ],
)
def test_a_study_with_little_to_show_is_still_written_up(cells, said):
    study = study_of(pd.DataFrame(index=["d"]), methods=["habos", "cabosfv_c"], focus="habos")
    runs = [runs_of([0.5, 0.5], method=each.name, **cells) for each in study.methods]
    writeup = writeup_of(results_of(study, runs))
    for text in (writeup.page(), writeup.latex("experiments.tex")):
        assert said in text.replace("\\_", "_") and not re.search(r"\b(nan|NA)\b", text)

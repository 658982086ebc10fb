import re

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from invented import prose, results_from, results_of, runs_of, study_of, writeup_of
from scipy import stats

from habos_core.study.stats.significance import beats_over_orders, datasets_needed, intervals

SCORES = pd.DataFrame(
    np.random.default_rng(0).random((8, 3)) + np.r_[0, 0.1, 1], columns=list("abc")
)
LOSS = {"name": "loss", "use": "math:dist", "direction": "lower", "external": True}


def compared(scores, **config):
    results = results_from(scores, **config)
    return results["comparison"].set_index("variant"), results["tests"]


def test_ranks_and_friedman_worked_by_hand():
    means, tests = compared({"a": [0.9] * 5 + [0.4], "b": [0.5] * 6, "c": [0.1] * 6})
    assert means["mean_rank"].tolist() == pytest.approx([7 / 6, 11 / 6, 3])
    # 12 / (6 * 3 * 4) * (7² + 11² + 18²) - 3 * 6 * 4, on two degrees of freedom
    assert tests.loc[0, "statistic"] == pytest.approx(31 / 3)
    assert tests.loc[0, "p_value"] == pytest.approx(np.exp(-31 / 6))
    # The mean is 49/60 and its standard error 1/12. The upper end, 1.03, is cut.
    interval = means.loc["a", ["ci_low", "ci_high"]].tolist()
    assert interval == pytest.approx([49 / 60 - 2.570582 / 12, 1])


def test_pairwise_tests_agree_with_scikit_posthocs():
    expected = scikit_posthocs.posthoc_wilcoxon(SCORES.melt(), "value", "variable", p_adjust="holm")
    pairs = compared(SCORES)[1].query("test == 'Wilcoxon-Holm'")
    assert pairs["p_value"].tolist() == pytest.approx(
        [expected.loc[a, b] for a, b in zip(pairs["first"], pairs["second"], strict=True)]
    )
    assert len(pairs) == 3


def test_a_focus_is_corrected_for_its_own_tests_only():
    scores = SCORES.assign(a=[SCORES["b"][0], *SCORES["a"][1:]])
    results = results_from(scores, focus="b")
    means, lead = results["comparison"].set_index("variant"), scores["b"] - scores["a"]
    assert means.loc["a", ["wins", "ties", "losses"]].tolist() == [sum(lead > 0), 1, sum(lead < 0)]
    assert means.loc["c", ["wins", "ties", "losses"]].tolist() == [0, 0, 8]
    # Holm doubles the smaller of two p-values, here that of eight losses in eight.
    expected = [stats.wilcoxon(lead[1:]).pvalue, 2 * 2 / 2**8]
    assert results["tests"]["p_value"][1:].tolist() == pytest.approx(expected)
    assert means.loc[["a", "c"], "p_value"].tolist() == pytest.approx(expected)
    assert "b is significantly behind c. It does not differ significantly from a" in prose(results)


@pytest.mark.parametrize(("metric", "a", "b"), [("nmi", 0.2, 0.7), ("loss", 0.7, 0.2)])
def test_the_metric_decides_every_rank(metric, a, b):
    study = study_of(
        pd.DataFrame({"a": 0, "b": 0}, ["d"]), metric=metric, indices=[LOSS], focus="b"
    )
    runs = [
        runs_of([0.9], method="a", **{"loss": 0.0, metric: a}),
        runs_of([0.1], method="b", **{"loss": 0.0, metric: b}),
    ]
    best, other = results_of(study, runs)["comparison"].to_dict("records")
    assert (best["variant"], best["mean_rank"], other["wins"]) == ("b", 1, 1)
    assert (best[f"mean_{metric}"], best["mean_ari"]) == (b, 0.1)


def test_many_orders_do_not_make_up_for_few_data_sets():
    means, tests = compared({"a": [[0.9] * 50] * 3, "b": [[0.5] * 50] * 3, "c": [[0.1] * 50] * 3})
    assert tests["p_value"].isna().all() and means["ci_low"].isna().all()
    assert tests["note"].str.contains("too few data sets").all()


def test_failed_runs_count_as_zero():
    results = results_from({"a": [[0.9, 0.7, np.nan, np.nan], [np.nan] * 4], "b": [0.5, 0.5]})
    line = results["comparison"].set_index("variant").loc["a"]
    assert line[["mean_ari", "mean_rank", "failed_runs"]].tolist() == pytest.approx([0.2, 2, 6])
    assert results["variants"]["score_sd"][0] == pytest.approx(np.std([0.9, 0.7, 0, 0], ddof=1))


def test_controls_stand_apart():
    datasets = [{"name": name, "planted": {}, "control": name == "1"} for name in "01"]
    results = results_from({"a": [0.8, 0.0]}, datasets=datasets)
    assert results["comparison"]["mean_ari"].tolist() == [0.8]
    assert results["controls"][["dataset", "n_clusters_max"]].values.tolist() == [["1", 2]]


@pytest.mark.parametrize(
    ("pick", "cvisfd", "score", "note"),
    [
        ("cvisfd", [5, 1, 5], 0.2, "picked by CVISFD"),
        ("silhouette", [5, 1, 5], 0.3, "picked by silhouette"),
        ("cvisfd", np.inf, 0.1, "the fewest clusters, as CVISFD could not pick"),
    ],
)
def test_a_pick_from_a_grid_is_named_for_what_decided_it(pick, cvisfd, score, note):
    method = {"name": "m", "use": "math:sqrt", "grid": {"x": [1, 2, 3]}, "pick": pick}
    runs = runs_of(
        [0.1, 0.2, 0.3], order=0, params=list("123"), n_clusters=[2, 3, 4], cvisfd=cvisfd
    )
    results = results_of(study_of(pd.DataFrame(index=["d"]), methods=[method]), [runs])
    ranked = results["comparison"].dropna(subset="mean_rank").squeeze()
    assert (ranked["variant"], ranked["mean_ari"]) == (f"m ({note})", score)


@pytest.mark.parametrize(
    ("modes", "found"), [("given", None), (["given", "chosen", "chosen"], 0), ("chosen", 1)]
)
def test_no_index_finds_a_k_that_was_given(modes, found):
    pool = runs_of([0.9, 0.5, 0.1], n_clusters=[2, 3, 4], k_mode=modes, partition=list("pqr"))
    study = study_of(pd.DataFrame({"m": 0}, ["d"]))
    results = results_of(study, [runs_of([0.9])], pool.assign(cvisfd_zero=np.inf))
    line = results["validity_summary"].set_index("index").loc["silhouette"]
    assert line["finds_true_k"] is pd.NA if found is None else line["finds_true_k"] == found
    assert line["chooses_k"] == (found is not None)
    assert results["validity"].query("index == 'cvisfd'")["picked_k"].isna().all()


def test_ties_do_not_turn_on_floating_point_error():
    hundredths = np.random.default_rng(1).integers(0, 12, (30, 3)) + np.arange(30)[:, None]
    # As floats, equal scores differ in their last digits, and so do equal differences.
    scores = pd.DataFrame(hundredths * 0.01 + [0, 0.1, 0.7] - [0, 0.1, 0.7], columns=list("abc"))
    means, tests = compared(scores, focus="a")
    assert means.loc[list("abc"), "mean_rank"].tolist() == pytest.approx(
        stats.rankdata(-hundredths, axis=1).mean(axis=0)
    )
    assert tests.loc[0, "p_value"] == pytest.approx(stats.friedmanchisquare(*hundredths.T).pvalue)
    for place in (1, 2):
        lead, test = hundredths[:, 0] - hundredths[:, place], tests.loc[place]
        assert test["p_uncorrected"] == pytest.approx(stats.wilcoxon(lead[lead != 0]).pvalue)
        assert [test.wins, test.ties, test.losses] == [sum(lead > 0), sum(lead == 0), sum(lead < 0)]


def test_scores_either_side_of_a_rounding_boundary_tie():
    boundary = 0.1234567890125
    means, _ = compared({"a": [boundary + 1e-16] * 6, "b": [boundary - 1e-16] * 6}, focus="a")
    assert means.loc["b", ["ties", "mean_rank", "best_on", "p_value"]].tolist() == [6, 1.5, 6, 1]


@pytest.mark.parametrize("rivals", [1, 2, 4])
def test_too_few_data_sets_are_called_so_and_never_not_significant(rivals):
    for datasets in (datasets_needed(rivals) - 1, datasets_needed(rivals)):
        scores = {f"m{j}": np.linspace(0.5, 0.9, datasets) / (j + 1) for j in range(rivals + 1)}
        results = results_from(scores, focus="m0")
        is_enough = (results["tests"]["p_value"][1:] < 0.05).all()
        assert is_enough == (datasets == datasets_needed(rivals))
        assert ("too few data sets" in prose(results)) != is_enough
        assert "not differ significantly" not in prose(results)


def test_each_metric_has_its_ranks_and_tests():
    study = study_of(pd.DataFrame({"a": 0, "b": 0}, range(6)), metric=["nmi", "ari"], focus="a")
    runs = [
        runs_of([ari + table / 100], dataset=str(table), method=method, nmi=nmi)
        for table in range(6)
        for method, ari, nmi in [("a", 0.2, 0.7), ("b", 0.4, 0.6 - table / 100)]
    ]
    results = results_of(study, runs)
    assert results["comparison"][["metric", "variant", "mean_rank"]].values.tolist() == [
        *(["nmi", "a", 1], ["nmi", "b", 2], ["ari", "b", 1], ["ari", "a", 2])
    ]
    assert results["tests"].dropna()[["metric", "wins"]].values.tolist() == [["nmi", 6], ["ari", 0]]


def test_degraded_copies_count_as_one_data_set():
    datasets = [{"name": "zoo", "degrade": {"noise": [0, 0.1, 0.2, 0.3, 0.4]}}, "votes"]
    study = study_of(pd.DataFrame({"a": 0}, ["d"]), datasets=datasets)
    runs = [
        runs_of([0.9 if each.name == "votes" else 0.1], dataset=each.name, method="a")
        for each in study.datasets
    ]
    line = results_of(study, runs)["comparison"].squeeze()
    assert (line["datasets"], line["mean_ari"]) == (2, pytest.approx(0.5))


@pytest.mark.parametrize(
    ("one", "other", "beats"),
    [
        ([0.9, 0.8, 0.7, 0.6], [0.5, 0.4, 0.3, 0.2], True),
        ([0.9, 0.8, 0.7, 0.4], [0.5, 0.6, 0.3, 0.2], False),
        ([0.9] * 3, [0.1] * 3, False),  # one arrangement in twenty
        ([0.1 + 0.2] * 20, [0.3] * 20, False),
        ([0.9] * 6, [0.5], True),
        ([0.9] * 5, [0.5], False),
        ([0.9], [0.5], False),
    ],
)
def test_a_win_over_the_orders_needs_enough_of_them(one, other, beats):
    assert beats_over_orders(np.array(one), np.array(other), 1e-11) == beats


def test_a_pick_outside_the_bound_is_not_credited_to_the_index():
    method = {"name": "m", "use": "math:sqrt", "grid": {"x": [1, 2]}, "pick": "silhouette"}
    runs = runs_of([0.1, 0.2], order=0, params=list("12"), n_clusters=[30, 40])
    results = results_of(study_of(pd.DataFrame(index=["d"]), methods=[method]), [runs])
    ranked = results["comparison"].dropna(subset="mean_rank").squeeze()
    assert ranked["variant"] == "m (the fewest clusters, as silhouette could not pick)"


def test_a_failed_setting_of_a_grid_is_passed_over():
    method = {"name": "m", "use": "math:sqrt", "grid": {"x": [1, 2]}}
    runs = runs_of([np.nan, 0.6], order=0, params=['{"x": 1}', '{"x": 2}'], n_clusters=[np.nan, 2])
    results = results_of(study_of(pd.DataFrame(index=["d"]), methods=[method]), [runs])
    assert results["comparison"]["mean_ari"].tolist() == [0.6, 0.6]
    assert "passed over" in prose(results) and "counts as 0" not in prose(results)


def test_a_method_that_ran_with_the_other_k_is_ranked_and_says_so():
    study = study_of(pd.DataFrame({"a": 0, "b": 0}, ["d"]), k=["given"])
    runs = [runs_of([0.2], method="a", k_mode="given"), runs_of([0.4], method="b")]
    means = results_of(study, runs)["comparison"]
    assert means[["short_title", "mean_rank"]].values.tolist() == [["b (k chosen)", 1], ["a", 2]]


def test_a_pair_has_one_p_value_in_the_table_and_in_the_figure():
    results = results_from(SCORES, focus="b")
    drawn = results["pairs"].query("first == 'b'").set_index("second")["p_value"]
    assert len(results["pairs"]) == 3
    assert (
        drawn.to_dict() == results["comparison"].set_index("variant")["p_value"].dropna().to_dict()
    )


@pytest.mark.parametrize(
    ("datasets", "gap", "verdict"),
    [(6, 0.1, "Yes"), (6, -0.1, "No, it is less"), (5, 0.1, "There are too few data sets")],
)
def test_the_papers_questions_are_answered_by_a_test(datasets, gap, verdict):
    study = study_of(pd.DataFrame(index=range(datasets)), methods=["cabosfv_c", "habos"])
    runs = [
        runs_of([0.5 + lead * (1 + table / 9)], dataset=str(table), method=method)
        for table in range(datasets)
        for method, lead in {"cabosfv_c": 0, "habos": gap}.items()
    ]
    page = writeup_of(results_of(study, runs)).page()
    accuracy, stability = re.findall(r"\?</h3>\s*<p>\s*(.*?)</p>", page, re.DOTALL)[:2]
    assert accuracy.startswith(verdict) and "cannot tell" in stability


@pytest.mark.parametrize("datasets", [5, 8, 18])
@pytest.mark.parametrize("shape", [(2, 2), (2, 4)], ids=["even", "skewed"])
def test_the_intervals_cover_the_true_mean_95_times_in_100(datasets, shape):
    studies = pd.DataFrame(np.random.default_rng(datasets).beta(*shape, (datasets, 4000)))
    low, high = intervals(studies, (0, 1))
    truth = shape[0] / sum(shape)
    assert np.mean((low <= truth) & (truth <= high)) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(("metric", "lowest"), [("nmi", 0), ("ari", 0.1 - 0.1 * 2.570582)])
def test_an_interval_stays_in_the_range_of_its_metric(metric, lowest):
    means, _ = compared({"a": [0, 0, 0, 0, 0, 0.6]}, metric=metric)
    assert means.loc["a", "ci_low"] == pytest.approx(lowest)


@pytest.mark.parametrize("focus", [None, "a", "broken"])
def test_a_method_whose_runs_all_failed_changes_no_rank_and_no_test(focus):
    scores = pd.DataFrame(np.random.default_rng(2).uniform(0.3, 0.9, (8, 3)), columns=list("abc"))
    alone = results_from(scores, focus=focus if focus in scores else None)
    beside = results_from(scores.assign(broken=np.nan), focus=focus)
    for name in ("tests", "pairs"):
        pd.testing.assert_frame_equal(beside[name], alone[name])
    assert beside["tests"]["p_value"][0] > 0.05
    ranks = beside["comparison"].set_index("variant")["mean_rank"]
    assert ranks[:3].tolist() == alone["comparison"]["mean_rank"].tolist()
    assert np.isnan(ranks["broken"])
    assert "Every run of broken failed, so it is left out of the ranks and" in prose(beside)


def test_the_papers_questions_stay_open_if_a_method_always_failed():
    results = results_from(
        {"habos": [0.5] * 6, "cabosfv_c": np.nan}, methods=["habos", "cabosfv_c"]
    )
    assert "every run of CABOSFV_C failed" in prose(results)


@pytest.mark.parametrize("focus", [None, "b", "c"])
@pytest.mark.parametrize(
    ("lead", "verdict"),
    [
        (np.linspace(0.01, 0.1, 10), "is significantly ahead of the second, b"),
        (np.linspace(-0.05, 0.06, 10), "is not significantly ahead of the second, b"),
        (np.linspace(0.01, 0.1, 5), "cannot be shown to be significantly ahead of the second, b"),
    ],
)
def test_the_first_thing_said_of_a_leaderboard_is_whether_its_leader_won(lead, verdict, focus):
    results = results_from({"c": 0.1, "b": 0.6, "a": 0.6 + lead}, focus=focus)
    first, *rest = prose(results).split(". ")
    assert first.startswith(f"The leader, a, {verdict}")
    assert "the ranks differ significantly" in rest[0]


def test_a_leaderboard_says_on_how_many_of_its_tables_habos_plus_was_tuned():
    datasets = [{"name": "zoo", "degrade": {"noise": [0, 0.1]}}, "votes", "tic-tac-toe"]
    datasets.append({"name": "car", "control": True})
    study = study_of(pd.DataFrame(), datasets=datasets, methods=["habos_plus", "habos"])
    runs = [
        runs_of([0.5], dataset=dataset.name, method=method.name)
        for dataset in study.datasets
        for method in study.methods
    ]
    said = prose(results_of(study, runs)).split(". ")
    assert said[1] == "HABOS+ was tuned on 2 of these 3 data sets"


@pytest.mark.parametrize(
    ("k_mode", "grid", "score"),
    [("given", "x", 1), ("fixed", "x", 1), ("chosen", "x", 0), ("fixed", "n_clusters", 0)],
)
def test_max_clusters_bounds_only_a_pick_that_chooses_k(k_mode, grid, score):
    method = {"name": "m", "use": "math:sqrt", "grid": {grid: [2, 24]}, "pick": "silhouette"}
    runs = runs_of([0, 1], order=0, params=list("12"), n_clusters=[2, 24], k_mode=k_mode)
    study = study_of(pd.DataFrame(index=["d"]), methods=[method], k=["chosen", "given"])
    ranked = results_of(study, [runs])["comparison"].dropna(subset="mean_rank").squeeze()
    assert ranked["mean_ari"] == score and "picked by silhouette" in ranked["variant"]


def limited(**datasets):
    methods = [{"name": name, "use": "math:sqrt"} for name in SCORES]
    return [x | {"datasets": datasets[x["name"]]} if x["name"] in datasets else x for x in methods]


def test_means_are_over_what_all_have_and_a_test_over_what_its_pair_has():
    results = results_from(SCORES, methods=limited(c=list("012345")))
    means, shared = results["comparison"].set_index("variant").loc[list("abc")], SCORES[:6]
    assert means["mean"].tolist() == pytest.approx(shared.mean().tolist())
    assert means["mean_rank"].tolist() == (-shared).rank(axis=1).mean().tolist()
    assert set(means["datasets"]) == {6} and not means["failed_runs"].any()
    for test in results["pairs"].itertuples():
        both = shared if test.second == "c" else SCORES
        assert test.wins + test.ties + test.losses == len(both)
        assert test.p_uncorrected == stats.wilcoxon(both[test.first] - both[test.second]).pvalue
    assert "over 6 data sets that all methods have" in prose(results)


@pytest.mark.parametrize("focus", [None, "a", "b"])
def test_methods_that_share_no_data_set_have_no_mean(focus):
    results = results_from(SCORES, methods=limited(b=["0"], c=list("1234567")), focus=focus)
    assert results["comparison"]["mean"].isna().all() and "share no data set" in prose(results)
    assert results["pairs"]["p_value"].count() == 1


def test_an_internal_metric_also_ranks_on_data_sets_without_classes():
    experiments = [{"name": "e", "kind": "comparison", "metric": "silhouette"}]
    study = study_of(pd.DataFrame({"m": 0}, list("de")), experiments=experiments)
    runs = [runs_of([0.2], ari=0.9), runs_of([0.4], dataset="e", true_k=np.nan, ari=np.nan)]
    line = results_of(study, runs)["comparison"].squeeze()
    assert [line["datasets"], line["mean"], line["mean_ari"]] == pytest.approx([2, 0.3, 0.9])

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs

from habos_core.study.stats.comparison import compare, controls, variants


def summary(scores, **changes):
    """One line per data set (row) and method (column)."""
    lines = pd.DataFrame(scores).rename_axis("dataset").reset_index()
    lines = lines.melt("dataset", var_name="method", value_name="ari_mean")
    fixed = {"encoding": "", "selection": "", "k_mode": "chosen", "runs": 4, "failed": 0}
    return lines.assign(**fixed | {"true_k": 2, "control": False, "stability": 1.0} | changes)


def compared(lines):
    means, tests = compare(variants(lines, "zero"), seed=0)
    return means.set_index("variant"), tests


def test_ranks_and_friedman_worked_by_hand():
    means, tests = compared(summary({"a": [0.9] * 5 + [0.4], "b": [0.5] * 6, "c": [0.1] * 6}))
    assert means["mean_rank"].tolist() == pytest.approx([7 / 6, 11 / 6, 3])
    # 12 / (6 * 3 * 4) * (7² + 11² + 18²) - 3 * 6 * 4, on two degrees of freedom
    assert tests.loc[0, "statistic"] == pytest.approx(31 / 3)
    assert tests.loc[0, "p_value"] == pytest.approx(np.exp(-31 / 6))
    assert means.loc["a", "ci_low"] < means.loc["a", "mean_ari"] < means.loc["a", "ci_high"] <= 0.9


def test_pairwise_tests_agree_with_scikit_posthocs():
    scores = np.random.default_rng(0).random((12, 4)) + np.array([0, 0.1, 0.5, 1])
    lines = summary(pd.DataFrame(scores, columns=list("abcd")))
    expected = scikit_posthocs.posthoc_wilcoxon(lines, "ari_mean", "method", p_adjust="holm")
    pairs = compared(lines)[1].query("test == 'Wilcoxon-Holm'")
    assert pairs["p_value"].tolist() == pytest.approx(
        [expected.loc[a, b] for a, b in zip(pairs["first"], pairs["second"], strict=True)]
    )
    assert len(pairs) == 6


def test_many_orders_do_not_make_up_for_few_data_sets():
    means, tests = compared(summary({"a": [0.9] * 3, "b": [0.5] * 3, "c": [0.1] * 3}, runs=1000))
    assert tests["p_value"].isna().all() and means["ci_low"].isna().all()
    assert tests["note"].str.contains("too few data sets").all()


def test_failed_runs_count_as_zero():
    lines = summary({"a": [0.8, np.nan], "b": [0.5, 0.5]}, failed=[2, 4, 0, 0])
    means, _ = compared(lines)
    assert means.loc["a", ["mean_ari", "mean_rank", "failed_runs"]].tolist() == [0.2, 2, 6]


def test_controls_stand_apart():
    found = dict.fromkeys(["n_clusters_mean", "n_clusters_min", "n_clusters_max"], 7)
    lines = summary({"a": [0.8, 0.0]}, control=[False, True], **found)
    assert compared(lines)[0].loc["a", "mean_ari"] == 0.8
    assert controls(variants(lines, "zero"))[["dataset", "n_clusters_max"]].values.tolist() == [
        [1, 7]
    ]

"""Compares methods over data sets. The unit is the data set, never the order."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

MIN_DATASETS = 5
SELECTIONS = {"cvisfd": "picked by CVISFD", "hindsight": "best in hindsight"}
MEANS = [
    "k",
    "variant",
    "datasets",
    "mean_ari",
    "ci_low",
    "ci_high",
    "mean_rank",
    "failed_runs",
    "stability",
]
TESTS = ["k", "test", "first", "second", "statistic", "p_value", "note"]


def variants(summary: pd.DataFrame, first_encoding: str) -> pd.DataFrame:
    """The summary's lines that stand for a method, with a name and with failures as ARI 0.

    A method is ranked once: under the first encoding, and without hindsight.
    """
    lines = summary[summary["selection"] != "grid"].copy()
    details = zip(lines["encoding"], lines["selection"], lines["k_mode"], strict=True)
    notes = [
        ", ".join(
            filter(None, [encoding, SELECTIONS.get(selection), "fixed k" * (mode == "fixed")])
        )
        for encoding, selection, mode in details
    ]
    lines["variant"] = lines["method"] + [f" ({note})" if note else "" for note in notes]
    lines["k"] = lines["k_mode"].replace("fixed", "chosen")
    lines["score"] = lines["ari_mean"].fillna(0) * (1 - lines["failed"] / lines["runs"])
    has_choice = lines.groupby("method")["encoding"].transform(
        lambda e: (e == first_encoding).any()
    )
    is_first = (lines["encoding"] == first_encoding) | ~has_choice.astype(bool)
    return lines.assign(ranked=is_first & (lines["selection"] != "hindsight"))


def compare(lines: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The means and the tests, for k chosen and for k given, over labelled data sets."""
    means, tests = [], []
    for k, contest in lines[lines["true_k"].notna() & ~lines["control"]].groupby("k"):
        scores = contest.pivot(index="dataset", columns="variant", values="score").fillna(0)
        ranked = scores[contest.loc[contest["ranked"], "variant"].unique()].round(12)
        ranks = ranked.rank(axis=1, ascending=False).mean()
        for variant, own in contest.groupby("variant", sort=False):
            values = scores[variant].to_numpy()
            figures = (values.mean(), *_interval(values, seed), ranks.get(variant, np.nan))
            means.append(
                (k, variant, len(values), *figures, own["failed"].sum(), own["stability"].mean())
            )
        tests += [{"k": k, "first": "", "second": "", "note": ""} | test for test in _tests(ranked)]
    table = pd.DataFrame(means, columns=MEANS).sort_values(
        ["k", "mean_ari"], ascending=[True, False]
    )
    return table, pd.DataFrame(tests, columns=TESTS).astype({"statistic": float, "p_value": float})


def _interval(values: np.ndarray, seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean."""
    if len(values) < MIN_DATASETS:
        return np.nan, np.nan
    rng = np.random.default_rng(abs(seed))
    low, high = stats.bootstrap(
        (values,), np.mean, method="percentile", rng=rng
    ).confidence_interval
    return low, high


def _tests(scores: pd.DataFrame) -> list[dict[str, Any]]:
    from statsmodels.stats.multitest import multipletests

    datasets, methods = scores.shape
    friedman: dict[str, Any] = {"test": "Friedman"}
    if datasets < MIN_DATASETS:
        note = f"too few data sets: {datasets}, where tests and intervals need {MIN_DATASETS}"
        return [friedman | {"note": note}, {"test": "Wilcoxon-Holm", "note": note}]
    if methods < 3:
        friedman["note"] = f"too few methods: {methods}, where it needs 3"
    elif (scores.nunique(axis=1) == 1).all():
        friedman["note"] = "all methods tie on every data set"
    else:
        friedman["statistic"], friedman["p_value"] = stats.friedmanchisquare(*scores.to_numpy().T)
    pairs = []
    for first, second in combinations(scores, 2):
        differences = scores[first] - scores[second]
        statistic, p_value = (
            stats.wilcoxon(differences[differences != 0]) if differences.any() else (0, 1)
        )
        pairs.append({"first": first, "second": second, "statistic": statistic, "p_value": p_value})
    if not pairs:
        return [friedman]
    corrected = multipletests([pair["p_value"] for pair in pairs], method="holm")[1]
    is_hopeless = len(pairs) * 2.0 ** (1 - datasets) >= 0.05
    note = f"too few data sets: with {datasets}, no pair can reach p < 0.05" if is_hopeless else ""
    return [friedman] + [
        pair | {"test": "Wilcoxon-Holm", "p_value": p_value, "note": note}
        for pair, p_value in zip(pairs, corrected, strict=True)
    ]


def ari_by_dataset(lines: pd.DataFrame) -> pd.DataFrame:
    """No data set's name holds a slash, so none can clash with the first two columns."""
    lines = lines[lines["true_k"].notna() & ~lines["control"]].sort_values("k", kind="stable")
    wide = lines.pivot_table("score", ["k", "variant"], "dataset", sort=False)
    wide = wide.reindex(pd.MultiIndex.from_frame(lines[["k", "variant"]].drop_duplicates()))
    return wide.rename_axis(index=["k chosen/given", "method/variant"], columns=None).reset_index()


def controls(lines: pd.DataFrame) -> pd.DataFrame:
    """The k that each method found where there is nothing to find."""
    lines = lines[lines["control"] & (lines["k"] == "chosen") & (lines["selection"] != "hindsight")]
    return lines[
        ["dataset", "variant", "n_clusters_mean", "n_clusters_min", "n_clusters_max", "failed"]
    ]

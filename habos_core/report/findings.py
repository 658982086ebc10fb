"""Puts a study's numbers into sentences."""

from collections.abc import Iterator

import pandas as pd

LEVEL = 0.05


def findings(tables: dict[str, pd.DataFrame]) -> list[str]:
    runs = tables["runs"]
    failed = (runs["status"] != "ok").sum()
    sentences = [
        f"{len(runs):,} runs of {runs['method'].nunique()} method(s) on "
        f"{runs['dataset'].nunique()} data set(s); {failed:,} failed"
        + (", which count as ARI 0 in means and ranks over data sets." if failed else ".")
    ]
    if tables["comparison"].empty:
        sentences.append("No data set has classes to compare with, so no method is ranked.")
    for k, means in tables["comparison"].dropna(subset="mean_rank").groupby("k"):
        tests = tables["tests"][tables["tests"]["k"] == k]
        sentences.append(" ".join([_ranking(str(k), means), *_tests(tests)]))
    lines = tables["variants"][tables["variants"]["ranked"]]
    return [
        *sentences,
        *_stability(lines),
        *_indices(tables["validity_summary"]),
        *_controls(lines),
    ]


def _ranking(k: str, means: pd.DataFrame) -> str:
    order = ", ".join(f"{line.variant} {line.mean_ari:z.3f}" for line in means.itertuples())
    return f"With k {k}, mean ARI over {means['datasets'].max()} data set(s), best first: {order}."


def _tests(tests: pd.DataFrame) -> Iterator[str]:
    friedman, pairs = tests.iloc[0], tests.iloc[1:].dropna(subset="p_value")
    if friedman["note"]:
        yield f"There is no Friedman test ({friedman['note']})."
    else:
        verdict = "differ" if friedman["p_value"] < LEVEL else "do not differ"
        yield f"The ranks {verdict} significantly (Friedman, p = {friedman['p_value']:.2g})."
    if len(pairs):
        note = f" ({pairs['note'].iloc[0]})" if pairs["note"].iloc[0] else ""
        apart = (pairs["p_value"] < LEVEL).sum()
        yield f"{apart} of {len(pairs)} pair(s) differ after Holm's correction{note}."


def _stability(lines: pd.DataFrame) -> Iterator[str]:
    stability = lines.groupby("variant", sort=False)["stability"].agg(["min", "mean"]).dropna()
    is_steady = stability["min"] == 1
    if is_steady.any():
        yield f"The same partition in every order tried: {', '.join(stability.index[is_steady])}."
    if len(moved := stability.loc[~is_steady, "mean"].sort_values()):
        listed = ", ".join(f"{name} {value:.3f}" for name, value in moved.items())
        yield f"Changed with the order or its seed, by mean ARI between orders: {listed}."


def _indices(summary: pd.DataFrame) -> Iterator[str]:
    for place, line in enumerate(summary.to_dict("records"), 1):
        if place == 1 or line["index"] == "cvisfd":
            encoding = f" ({line['encoding']})" if line["encoding"] else ""
            yield (
                f"The index {line['index']}{encoding} comes {place} of {len(summary)} by rank "
                f"correlation with ARI ({line['spearman_ari']:z.2f}). It finds the true k in "
                f"{line['finds_true_k']} of {line['datasets']} data set(s), and its pick loses "
                f"{line['ari_lost']:.2f} ARI."
            )


def _controls(lines: pd.DataFrame) -> Iterator[str]:
    lines = lines[lines["control"] & (lines["k"] == "chosen")]
    if len(lines):
        is_right = (lines["n_clusters_max"] == 1).groupby(lines["variant"], sort=False).all()
        names = ", ".join(is_right.index[is_right]) or "no method"
        yield f"One cluster in each of {lines['dataset'].nunique()} negative control(s): {names}."

"""The lines of the summary that stand for a method, with their names and their scores."""

from typing import Any

import numpy as np
import pandas as pd

from habos_core.methods.validity.external import HEADLINE, TITLES
from habos_core.study.stats.significance import beats_over_orders, tolerance_of
from habos_core.study.stats.summary import BY_ORDER, UNDECIDED, sample_sd

KEPT = [
    *(
        "dataset",
        "method",
        "encoding",
        "params",
        "k_mode",
        "selection",
        "control",
        "runs",
        "failed",
    ),
    *("true_k", "n_clusters_mean", "n_clusters_min", "n_clusters_max", "seconds_mean"),
    *("stability", "undecided"),
]


def variants(summary: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """A line for each metric, data set and variant of a method.

    `score` is the mean of `scores`, the metric in each order, with failed runs counted in. Every
    table and figure takes it from here, as it does `is_best` and `is_significant`.
    """
    summary = summary[summary["selection"] != "grid"]
    lines = _named(summary[KEPT], settings)
    lines["crashed"] = lines["failed"] == lines["runs"]
    for name in HEADLINE:
        lines[f"score_{name}"] = _with_failures(summary, name, 1).map(np.mean)
        lines.loc[lines["true_k"].isna(), f"score_{name}"] = np.nan
    parts = []
    for metric in settings["metrics"]:
        scores = _with_failures(summary, metric, sign := settings["signs"][metric])
        can_score = lines["true_k"].notna() | (metric in settings["internal_metrics"])
        part = lines.assign(
            compared=can_score & ~lines["control"],
            metric=metric,
            scores=scores,
            score=scores.map(np.mean),
            score_sd=scores.map(sample_sd),
            score_min=scores.map(np.min),
            score_max=scores.map(np.max),
            unscored=summary[metric + BY_ORDER].map(lambda each: np.isnan(each).sum()),
        )
        parts.append(_with_winners(part, sign * scores))
    return pd.concat(parts, ignore_index=True)


def _named(lines: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """A method is ranked once for each `k`: under the first encoding, and without hindsight.

    Where a study has one `k` and a method ran with the other, it takes part, and its name says so.
    """
    mode = lines["k_mode"].replace("fixed", "chosen")
    lines = lines.assign(k=mode.where(mode.isin(settings["k"]), settings["k"][0]))
    searches = [name for name, keys in settings["grids"].items() if "n_clusters" in keys]
    is_fixed = (lines["k_mode"] == "fixed") & ~lines["method"].isin(searches)
    k_notes = ("k " + mode).where(mode != lines["k"], "").mask(is_fixed, "fixed k")
    notes = _in_brackets(lines["encoding"], _selections(lines, settings), k_notes)
    titles = lines["method"].map(settings["titles"])
    lines["variant"], lines["title"] = lines["method"] + notes, titles + notes
    is_first = lines["encoding"] == settings["encodings"][0]
    is_first |= ~is_first.groupby(lines["method"]).transform("any")
    lines["ranked"] = is_first & (lines["selection"] != "hindsight")
    short = titles + _in_brackets(k_notes)
    namesakes = lines["variant"].where(lines["ranked"]).groupby([short, lines["k"]])
    is_alone = lines["ranked"] & (namesakes.transform("nunique") == 1)
    return lines.assign(short_title=short.where(is_alone, lines["title"]))


def _in_brackets(*notes: pd.Series) -> list[str]:
    joined = (", ".join(filter(None, each)) for each in zip(*notes, strict=True))
    return [text and f" ({text})" for text in joined]


def _selections(lines: pd.DataFrame, settings: dict[str, Any]) -> pd.Series:
    """A variant has one name on all data sets, so it must be true of each."""
    is_hindsight, titles = lines["selection"] == "hindsight", settings["index_titles"]
    variant = [lines["method"], lines["encoding"], lines["k_mode"], is_hindsight]
    index = lines["method"].map(lambda name: titles.get(settings["picks"].get(name), ""))
    is_partial = (lines["undecided"] > 0).groupby(variant).transform("any")
    is_void = (lines["selection"] == UNDECIDED).groupby(variant).transform("all")
    texts = ("picked by " + index).mask(is_partial, index + "'s pick, else the fewest clusters")
    texts = texts.mask(is_void, "the fewest clusters, as " + index + " could not pick")
    first, *others = settings["metrics"]
    hindsight = f"best {titles[first]} in hindsight" if others else "best in hindsight"
    return texts.mask(is_hindsight, hindsight).mask(lines["selection"] == "", "")


def _with_failures(summary: pd.DataFrame, index: str, sign: int) -> pd.Series:
    """Each line's scores by order, where a failed run counts as 0.

    Only the built-in external indices have a known floor. Under any other, a run without a score
    counts as the worst run on its data set.
    """
    end = "min" if sign > 0 else "max"
    floors = summary.groupby("dataset")[f"{index}_{end}"].transform(end).fillna(0)
    filled = [
        np.where(np.isnan(scores), 0 if index in TITLES else floor, scores)
        for scores, floor in zip(summary[index + BY_ORDER], floors, strict=True)
    ]
    return pd.Series(filled, summary.index, object)


def _with_winners(lines: pd.DataFrame, merit: pd.Series) -> pd.DataFrame:
    """Marks the best on each data set, and whether over the orders it beats every other."""
    entrants = lines[lines["compared"] & lines["ranked"] & ~lines["crashed"]]
    means = merit[entrants.index].map(np.mean)
    tolerance, best, significant = tolerance_of(means), [], []
    for _, contest in means.groupby([entrants["dataset"], entrants["k"]]):
        best += list(contest.index[contest >= contest.max() - tolerance])
        first, *others = contest.sort_values(ascending=False).index
        is_alone = others and others[0] not in best
        if is_alone and all(beats_over_orders(merit[first], merit[o], tolerance) for o in others):
            significant.append(first)
    return lines.assign(
        is_best=lines.index.isin(best), is_significant=lines.index.isin(significant)
    )


def ari_by_dataset(lines: pd.DataFrame) -> pd.DataFrame:
    lines = lines[lines["compared"] & lines["true_k"].notna()].sort_values("k", kind="stable")
    wide = lines.pivot_table("score_ari", ["k", "variant"], "dataset", sort=False)
    wide = wide.reindex(pd.MultiIndex.from_frame(lines[["k", "variant"]].drop_duplicates()))
    return wide.rename_axis(index=["k chosen/given", "method/variant"], columns=None).reset_index()


def controls(lines: pd.DataFrame) -> pd.DataFrame:
    """The k that each method found where there is nothing to find."""
    is_free = (lines["k_mode"] != "given") & (lines["selection"] != "hindsight")
    return lines.loc[
        lines["control"] & is_free,
        ["dataset", "variant", "n_clusters_mean", "n_clusters_min", "n_clusters_max", "failed"],
    ]


def against_focus(lines: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """The other methods' lines, each with its `difference` from the focus on the same data set.

    `differs` says whether the runs of the two differ significantly.
    """
    is_focus = lines["method"] == settings["focus"]
    focus = lines[is_focus].drop_duplicates(["dataset", "k"])
    focus = focus[["dataset", "k", "score", "scores", "crashed"]]
    pairs = lines[~is_focus].merge(focus, on=["dataset", "k"], suffixes=("", "_full"))
    tolerance = tolerance_of(lines["score"])
    differs = [
        beats_over_orders(one, other, tolerance) or beats_over_orders(other, one, tolerance)
        for one, other in zip(pairs["scores"], pairs["scores_full"], strict=True)
    ]
    pairs = pairs.assign(difference=pairs["score"] - pairs["score_full"], differs=differs)
    return pairs[~pairs["crashed"] & ~pairs["crashed_full"]]

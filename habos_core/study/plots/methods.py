"""Figures that compare methods: over orders, encodings and data sets."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scikit_posthocs import critical_difference_diagram

from habos_core.study.plots import style
from habos_core.study.results import LEVEL, Results, paper_rivals, standings

MAX_ROOMY_ROWS = 25
SCORE = ["score", "score_min", "score_max"]


def _dots(
    ax: Axes,
    part: pd.DataFrame,
    table: pd.DataFrame,
    rows: str,
    look: dict[str, Any],
    alpha: float = 1,
) -> None:
    """A row for each value of `rows`, with a dot and a range for each kind of `look`."""
    names, kind = list(table[rows].unique()), look["hue"]
    kinds = look["hue_order"]
    shift = (part[kind].map(kinds.index) - (len(kinds) - 1) / 2) * 0.6 / len(kinds)
    part = part.assign(place=part[rows].map(names.index) + shift)
    colours = [look["palette"][each] for each in part[kind]]
    ax.hlines(part["place"], part["min"], part["max"], colours, linewidth=1.3)
    size = 4.7 if len(names) <= MAX_ROOMY_ROWS else 3.5
    style.series(ax, part, "mean", "place", look, linestyle="", ms=size, alpha=alpha, zorder=3)
    if len(names) > MAX_ROOMY_ROWS:
        ax.set_yticks(range(len(names)), map(style.one_line, names), size=7)
    else:
        ax.set_yticks(range(len(names)), map(style.wrapped, names), linespacing=0.95)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))


def _height(table: pd.DataFrame, rows: str) -> float:
    names = table[rows].unique()
    if len(names) > MAX_ROOMY_ROWS:
        return 0.5 + len(names) * style.row_height(len(names))
    return 0.5 + sum(0.12 * style.wrapped(n).count("\n") + 0.2 for n in names) * 1.15


def orders_table(results: Results) -> pd.DataFrame:
    lines, encoding = results["variants"], results["encodings"][0]
    lines = style.measured(lines[lines["ranked"] | (lines["encoding"] == encoding)], results, SCORE)
    lines["k"] = "k " + lines["k"]
    lines["title"] = lines["short_title"]
    return lines[
        ["dataset", "variant", "k", "runs", "failed", "measure", "mean", "min", "max", "title"]
    ]


def draw_orders(table: pd.DataFrame, _results: Results) -> Figure:
    measure = table["measure"].iloc[0]
    if table["dataset"].nunique() > style.MAX_PANELS:
        # A dot for each data set, at the gap between its best and its worst order.
        table = table[table["runs"] >= min(2, table["runs"].max())]
        table = table.assign(mean=table["max"] - table["min"], min=0, max=0)
        figure = style.new_figure(1.4 * _height(table, "title") + 0.4)
        _dots(figure.subplots(), table, table, "title", style.by_kind(table, "k"), alpha=0.5)
        return style.finish(
            figure, f"{measure} of the best run less that of the worst; a dot for each data set"
        )
    figure, panels = style.panels(
        table, "dataset", _height(table, "title"), sharex=True, sharey=True
    )
    for ax, part in panels:
        _dots(ax, part, table, "title", style.by_kind(table, "k"))
    return style.finish(figure, f"{measure}: mean and range over input orders")


def encodings_table(results: Results) -> pd.DataFrame:
    lines = results["variants"]
    is_shown = (lines["encoding"] != "") & (lines["selection"] != "hindsight")
    lines = style.measured(lines[is_shown], results, SCORE).sort_values("k", kind="stable")
    lines = lines.drop_duplicates(["dataset", "method", "encoding"])
    return lines[["method", "dataset", "encoding", "k", "measure", "mean", "min", "max"]]


def draw_encodings(table: pd.DataFrame, results: Results) -> Figure:
    table = table.assign(
        encoding="absent: " + table["encoding"], method=table["method"].map(results["titles"])
    )
    height = _height(table, "dataset") + 0.3
    figure, panels = style.panels(table, "method", height, sharex=True, sharey=True)
    for ax, part in panels:
        _dots(ax, part, table, "dataset", style.by_kind(table, "encoding"))
    return style.finish(figure, f"{table['measure'].iloc[0]}: mean and range over input orders")


def habos_accuracy_table(results: Results) -> pd.DataFrame:
    lines = style.measured(paper_rivals(results), results, SCORE)
    return lines[["dataset", "method", "variant", "short_title", "measure", "mean", "min", "max"]]


def draw_habos_accuracy(table: pd.DataFrame, results: Results) -> Figure:
    measure = table["measure"].iloc[0]
    return _head_to_head(table, results, measure, f"{measure}: mean and range over input orders")


def habos_stability_table(results: Results) -> pd.DataFrame:
    return paper_rivals(results)[
        ["dataset", "method", "variant", "short_title", "stability"]
    ].dropna()


def draw_habos_stability(table: pd.DataFrame, results: Results) -> Figure:
    table = table.assign(**dict.fromkeys(["mean", "min", "max"], table["stability"]))
    label = "stability: the mean ARI between the partitions of two input orders"
    return _head_to_head(table, results, "stability", label)


def _head_to_head(table: pd.DataFrame, results: Results, measure: str, label: str) -> Figure:
    """A row for each data set; for many, a dot for each, with CABOSFV_C across and HABOS up."""
    is_ours = table["method"].isin(results["built_in"]["habos"])
    if table["dataset"].nunique() <= style.MAX_PANELS or is_ours.nunique() < 2:
        figure = style.new_figure(_height(table, "dataset") + 0.4)
        look = style.by_method(table, "short_title", results)
        _dots(ax := figure.subplots(), table, table, "dataset", look)
        ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        return style.finish(figure, label)
    rival = table[table["variant"] == table.loc[~is_ours, "variant"].iloc[0]]
    points = table[is_ours].merge(rival, on="dataset", suffixes=("", "_rival"))
    figure, look = style.new_figure(3), style.by_method(points, "short_title", results)
    ax, ends = figure.subplots(), [table["mean"].min(), table["mean"].max()]
    ax.plot(ends, ends, color=style.GREY, linewidth=0.8, label="equal")
    style.series(ax, points, "mean_rival", "mean", look, linestyle="", ms=5, alpha=0.7)
    across = f"{measure} of {rival['short_title'].iloc[0]}; a dot for each data set"
    return style.finish(figure, across, f"{measure} of HABOS")


def critical_difference_table(results: Results) -> pd.DataFrame:
    """A line for each pair of ranked methods."""
    ranks = standings(results["comparison"])[["k", "variant", "mean_rank"]]
    pairs = results["pairs"][["k", "first", "second", "p_value", "note", "too_few"]]
    for side in ("first", "second"):
        named = ranks.rename(columns={"variant": side, "mean_rank": f"{side}_mean_rank"})
        pairs = pairs.merge(named, "left", ["k", side])
    return pairs


def draw_critical_difference(table: pd.DataFrame, results: Results) -> Figure:
    groups = table.groupby("k", sort=False)
    heights = [0.85 + 0.13 * (pairs["first"].nunique() + 1) for _, pairs in groups]
    figure = style.new_figure(sum(heights))
    axes = figure.subplots(len(groups), squeeze=False, height_ratios=heights).flat
    for ax, (k, pairs) in zip(axes, groups, strict=True):
        means = standings(results["comparison"], str(k)).dropna(subset="mean_rank")
        means = means.set_index("variant")
        p_values = pairs.pivot(index="first", columns="second", values="p_value")
        p_values = p_values.combine_first(p_values.T).loc[means.index, means.index].fillna(1)
        # Where no pair can differ, a bar would claim that none does.
        too_few = pairs["too_few"].all()
        drawn = critical_difference_diagram(
            means["mean_rank"],
            p_values,
            alpha=LEVEL,
            ax=ax,
            label_fmt_left="{label}",
            label_fmt_right="{label}",
            color_palette=dict.fromkeys(means.index, style.GREY),
            elbow_props={"linewidth": 0.8},
            marker_props={"s": 14},
            crossbar_props={
                "color": style.COLOURS[0],
                "linewidth": 1.5,
                "marker": "o",  # a bar may pass a method that is not on it
                "markersize": 4,
                "visible": not too_few,
            },
            text_h_margin=0.15,
        )
        for label in drawn["labels"]:
            line = means.loc[label.get_text()]
            text = style.one_line(line["short_title"], 24) + f" ({line['mean_rank']:.2f})"
            label.set(text=f" {text} ", color="black")
        scope = "any pair" if too_few else "a pair without the focus"
        note = f"\n(too few data sets for {scope} to differ)" * bool(pairs["too_few"].any())
        ax.set_title(style.wrapped(f"Mean rank by {results['metric_title']}, k {k}", 70) + note)
        ax.grid(False)
    return figure

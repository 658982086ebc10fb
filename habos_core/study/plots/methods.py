"""Figures that compare methods: over orders, encodings and data sets."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scikit_posthocs import critical_difference_diagram

from habos_core.study.plots import parts, style
from habos_core.study.results import (
    LEVEL,
    Results,
    entrants,
    in_order_of_methods,
    paper_rivals,
    standings,
)
from habos_core.study.stats.variants import against_focus

SCORE = ["score", "score_min", "score_max"]
MAX_LETTERS_IN_A_COLUMN = 22  # of the titles on both sides of a narrow diagram of ranks


def _dots(
    ax: Axes,
    part: pd.DataFrame,
    table: pd.DataFrame,
    rows: str,
    within: str,
    results: Results,
    alpha: float = 1,
) -> None:
    """A row for each value of `rows`, with a dot and a range for each value of `within`."""
    names, kinds = list(table[rows].unique()), list(table[within].unique())
    shift = (part[within].map(kinds.index) - (len(kinds) - 1) / 2) * 0.6 / len(kinds)
    part = part.assign(place=part[rows].map(names.index) + shift)
    are_methods = within == "short_title"
    for (method, kind), points in part.groupby(["method", within], sort=False):
        marks: Any = style.marks_of(method, results) | {"alpha": alpha, "zorder": 3}
        marks |= style.variation(0 if are_methods else kinds.index(kind)) | {"linestyle": ""}
        ax.hlines(points["place"], points["min"], points["max"], [marks["color"]], linewidth=1.1)
        parts.line(ax, points, "mean", "place", kind * are_methods, **marks)
    if not are_methods and len(kinds) > 1:
        parts.key_of_variations(ax, kinds, linestyle="")
    lines = int(parts.row_height(len(names)) / parts.LINE_INCHES + 0.2)
    labels = (style.wrapped(x, 24, lines) if lines > 1 else style.one_line(x) for x in names)
    ax.set_yticks(range(len(names)), labels, linespacing=0.9)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))


def _height(table: pd.DataFrame, rows: str) -> float:
    return 0.4 + (count := table[rows].nunique()) * parts.row_height(count)


def orders_table(results: Results) -> pd.DataFrame:
    lines, encoding = results["variants"], results["encodings"][0]
    lines = parts.measured(lines[lines["ranked"] | (lines["encoding"] == encoding)], results, SCORE)
    lines = lines.assign(k="k " + lines["k"], title=lines["short_title"])
    columns = ["dataset", "variant", "k", "runs", "failed", "measure", "mean", "min", "max"]
    return lines[[*columns, "title", "method"]]


def draw_orders(table: pd.DataFrame, results: Results) -> Figure:
    measure, datasets = table["measure"].iloc[0], table["dataset"].nunique()
    methods = in_order_of_methods(table, results)
    height = _height(table, "title")
    if datasets > parts.MAX_PANELS or height * -(-datasets // 3) > style.MAX_HEIGHT:
        # A dot for each data set, at the gap between its best and its worst order.
        table = methods[methods["runs"] >= min(2, methods["runs"].max())]
        table = table.assign(mean=table["max"] - table["min"], min=0, max=0)
        figure = style.new_figure(results, _height(table, "title") + 0.4, is_narrow=True)
        _dots(figure.subplots(), table, table, "title", "k", results, alpha=0.5)
        return parts.finish(
            figure, f"{measure} of the best run less that of the worst; a dot for each data set"
        )
    figure, panels = parts.panels(table, "dataset", results, height, sharex=True, sharey=True)
    for ax, part in panels:
        _dots(ax, part, methods, "title", "k", results)
    return parts.finish(figure, f"{measure}: mean and range over input orders")


def ablation_table(results: Results) -> pd.DataFrame:
    lines = in_order_of_methods(against_focus(entrants(results), results), results)
    columns = ["k", "dataset", "method", "variant", "short_title", "score", "score_full"]
    return lines[[*columns, "difference", "differs"]]


def draw_ablation(table: pd.DataFrame, results: Results) -> Figure:
    table = table.assign(k="k " + table["k"], mean=table["difference"], min=0, max=0)
    table["differs"] = table["differs"].map({True: "significant", False: "not significant"})
    height, names = _height(table, "short_title") + 0.3, [*table["short_title"].unique()]
    figure, panels = parts.panels(table, "k", results, height, sharex=True, sharey=True)
    for ax, part in panels:
        ax.axvline(0, color="black", linewidth=0.8)
        for title, points, marks in parts.by_method(part, results):
            for differs, fill in (("significant", "full"), ("not significant", "none")):
                shown = points[points["differs"] == differs].assign(place=names.index(title))
                look: Any = marks | {"linestyle": "", "fillstyle": fill, "ms": 5, "alpha": 0.8}
                parts.line(ax, shown, "mean", "place", **look)
        parts.key_of_variations(ax, ["significant", "not significant"], linestyle="")
        ax.set_yticks(range(len(names)), [style.wrapped(name, 22, 2) for name in names])
        ax.set_ylim(len(names) - 0.5, -0.5)
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    full = results["titles"][results["focus"]]
    return parts.finish(figure, f"{results['metric_title']} less that of {full}")


def encodings_table(results: Results) -> pd.DataFrame:
    lines = results["variants"]
    is_shown = (lines["encoding"] != "") & (lines["selection"] != "hindsight")
    lines = parts.measured(lines[is_shown], results, SCORE).sort_values("k", kind="stable")
    lines = lines.drop_duplicates(["dataset", "method", "encoding"])
    return lines[["method", "dataset", "encoding", "k", "measure", "mean", "min", "max"]]


def draw_encodings(table: pd.DataFrame, results: Results) -> Figure:
    titles = table["method"].map(results["titles"])
    table = table.assign(encoding="absent: " + table["encoding"], title=titles)
    height = _height(table, "dataset") * 1.15
    figure, panels = parts.panels(table, "title", results, height, sharex=True, sharey=True)
    for ax, part in panels:
        _dots(ax, part, table, "dataset", "encoding", results)
    return parts.finish(figure, f"{table['measure'].iloc[0]}: mean and range over input orders")


def habos_accuracy_table(results: Results) -> pd.DataFrame:
    lines = parts.measured(paper_rivals(results), results, SCORE)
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
    label = "stability: the mean ARI between two input orders"
    return _head_to_head(table, results, "stability", label)


def _head_to_head(table: pd.DataFrame, results: Results, measure: str, label: str) -> Figure:
    """A row for each data set; for many, a dot for each, with CABOSFV_C across and HABOS up."""
    is_ours = table["method"].isin(results["built_in"]["habos"])
    if table["dataset"].nunique() <= parts.MAX_PANELS or is_ours.nunique() < 2:
        figure = style.new_figure(results, _height(table, "dataset") + 0.3, is_narrow=True)
        _dots(figure.subplots(), table, table, "dataset", "short_title", results)
        return parts.finish(figure, label)
    rival = table[table["variant"] == table.loc[~is_ours, "variant"].iloc[0]]
    pairs = table[is_ours].merge(rival, on="dataset", suffixes=("", "_rival"))
    figure = style.new_figure(results, 2.6, is_narrow=True)
    ax, ends = figure.subplots(), [table["mean"].min(), table["mean"].max()]
    ax.plot(ends, ends, color=style.GREY, linewidth=0.8, label="equal")
    for title, points, marks in parts.by_method(pairs, results):
        parts.line(ax, points, "mean_rival", "mean", title, linestyle="", alpha=0.7, **marks)
    across = f"{measure} of {rival['short_title'].iloc[0]}; a dot for each data set"
    return parts.finish(figure, across, f"{measure} of HABOS")


def critical_difference_table(results: Results) -> pd.DataFrame:
    """A line for each pair of ranked methods."""
    ranks = standings(results["comparison"])[["k", "variant", "mean_rank"]]
    pairs = results["pairs"][["k", "first", "second", "p_value", "note", "too_few"]]
    for side in ("first", "second"):
        named = ranks.rename(columns={"variant": side, "mean_rank": f"{side}_mean_rank"})
        pairs = pairs.merge(named, "left", ["k", side])
    return pairs.dropna(subset="first_mean_rank")


def draw_critical_difference(table: pd.DataFrame, results: Results) -> Figure:
    groups = table.groupby("k", sort=False)
    heights = [0.75 + 0.11 * (pairs["first"].nunique() + 1) for _, pairs in groups]
    lengths = standings(results["comparison"])["short_title"].str.len()
    is_narrow = 2 * lengths.max() <= MAX_LETTERS_IN_A_COLUMN
    figure = style.new_figure(results, sum(heights), is_narrow)
    axes = figure.subplots(len(groups), squeeze=False, height_ratios=heights).flat
    for ax, (k, pairs) in zip(axes, groups, strict=True):
        means = standings(results["comparison"], str(k)).dropna(subset="mean_rank")
        means = means.set_index("variant")
        p_values = pairs.pivot(index="first", columns="second", values="p_value")
        p_values = p_values.combine_first(p_values.T).loc[means.index, means.index].fillna(1)
        # Where no pair can differ, a bar would claim that none does.
        too_few = pairs["too_few"].all()
        marks: Any = {x: style.marks_of(method, results) for x, method in means["method"].items()}
        drawn = critical_difference_diagram(
            means["mean_rank"],
            p_values,
            alpha=LEVEL,
            ax=ax,
            label_fmt_left="{label}",
            label_fmt_right="{label}",
            color_palette={variant: marks[variant]["color"] for variant in marks},
            elbow_props={"linewidth": 0.8},
            marker_props={"visible": False},
            crossbar_props={
                "color": "black",
                "linewidth": 1.3,
                "marker": "o",  # a bar may pass a method that is not on it
                "markersize": 3,
                "visible": not too_few,
            },
            text_h_margin=0.15,
        )
        for label in drawn["labels"]:
            line = means.loc[label.get_text()]
            text = style.one_line(line["short_title"], 24) + f" ({line['mean_rank']:.2f})"
            ax.plot(line["mean_rank"], 0, zorder=4, clip_on=False, **marks[label.get_text()])
            label.set(text=f" {text} ", color="black", size=style.small_points())
        scope = "any pair" if too_few else "some pairs"
        note = f"\n(too few data sets for {scope} to differ)" * bool(pairs["too_few"].any())
        ax.set_title(style.wrapped(f"Mean rank by {results['metric_title']}, k {k}", 45) + note)
        ax.tick_params(axis="x", pad=5)
        ax.grid(False)
    return figure

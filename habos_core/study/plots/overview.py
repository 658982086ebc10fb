"""Figures of a whole comparison: by data set, by kind of table, and against time."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from habos_core.study.datasets.kinds import KINDS
from habos_core.study.plots import parts, style
from habos_core.study.results import Results, entrants, in_order_of_methods, standings


def scores_table(results: Results) -> pd.DataFrame:
    lines = entrants(results).sort_values("kind", key=lambda k: k.map(KINDS.index), kind="stable")
    lines = lines[lines["k"].isin(results["shown_k"])]
    lines = lines.assign(score=lines["score"].mask(lines["crashed"]))
    return lines[["k", "kind", "dataset", "variant", "short_title", "score", "is_best", "method"]]


def draw_scores(table: pd.DataFrame, results: Results) -> Figure:
    contests = parts.shaded(table, results["sign"]).groupby("k", sort=False)
    kinds = table.drop_duplicates("dataset")["kind"].to_numpy()
    starts = np.flatnonzero(np.r_[True, kinds[1:] != kinds[:-1]])
    widths = contests["variant"].nunique().to_numpy()
    margins = style.inches_of(map(style.one_line, table["dataset"].unique())) + 0.15 * len(widths)
    margins += 0.5 * (len(starts) > 1)
    is_narrow = len(widths) == 1 and margins + 0.27 * widths[0] < style.width_of(results, True)
    figure = style.new_figure(results, len(kinds) * parts.row_height(len(kinds)) + 1.3, is_narrow)
    axes = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0]
    for ax, (k, part), width in zip(axes, contests, widths, strict=True):
        inches = (figure.get_figwidth() - margins) * width / sum(widths)
        methods = in_order_of_methods(part, results)["short_title"]
        parts.heat_map(ax, part, table["dataset"], methods, inches)
        ax.hlines(starts[1:], 0, width, "black", linewidth=1)
        ax.set_title(style.wrapped(f"{results['metric_title']}, k {k}", 30))
    if len(starts) > 1:
        beside = axes[-1].secondary_yaxis("right")
        beside.set_yticks((starts + np.r_[starts[1:], len(kinds)]) / 2, kinds[starts])
        beside.tick_params(length=0, pad=2)
    return figure


def kinds_table(results: Results) -> pd.DataFrame:
    lines = standings(results["kinds"]).query("datasets > 0")
    lines = lines.assign(score=lines["mean"].mask(lines["crashed"].astype(bool)))
    return lines[["k", "kind", "datasets", "variant", "short_title", "score", "is_best"]]


def draw_kinds(table: pd.DataFrame, results: Results) -> Figure:
    order = list(standings(results["comparison"])["short_title"])
    table = parts.shaded(table, results["sign"])
    titles = table["short_title"].sort_values(key=lambda each: each.map(order.index))
    contests = table.groupby("k", sort=False)
    figure = style.new_figure(results, 0.2 * titles.nunique() + 1, is_narrow=len(contests) == 1)
    inches = figure.get_figwidth() - style.inches_of(map(style.one_line, titles)) - 0.3
    axes = figure.subplots(1, len(contests), sharey=True, squeeze=False)[0]
    for ax, (k, part) in zip(axes, contests, strict=True):
        kinds = part["kind"] + " (" + part["datasets"].astype(str) + ")"
        parts.heat_map(ax, part, titles, kinds, inches / len(axes))
        ax.set_title(style.wrapped(f"Mean {results['metric_title']}, k {k}", 24))
    return figure


def runtime_table(results: Results) -> pd.DataFrame:
    lines = standings(results["comparison"]).rename(columns={"mean": "score"})
    return lines[["k", "variant", "short_title", "score", "seconds", "method"]].dropna()


def draw_runtime(table: pd.DataFrame, results: Results) -> Figure:
    figure, panels = parts.panels(table.assign(k="k " + table["k"]), "k", results, 1.7, sharey=True)
    for ax, part in panels:
        for title, point, marks in parts.by_method(part, results):
            parts.line(ax, point, "seconds", "score", title, linestyle="", ms=6, **marks)
        parts.log_scale(ax, "x")
        ax.set_ymargin(0.1)
    return parts.finish(figure, "seconds for one run", f"mean {results['metric_title']}")

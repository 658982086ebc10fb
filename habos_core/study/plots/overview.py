"""Figures of the whole study: by data set, by kind of table, and against time."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from habos_core.study.datasets.kinds import KINDS
from habos_core.study.plots import style
from habos_core.study.results import Results, entrants, standings

INCHES_OF_CELLS = 3.7


def scores_table(results: Results) -> pd.DataFrame:
    lines = entrants(results).sort_values("kind", key=lambda k: k.map(KINDS.index), kind="stable")
    lines = lines[lines["k"].isin(results["shown_k"])]
    lines = lines.assign(score=lines["score"].mask(lines["crashed"]))
    return lines[["k", "kind", "dataset", "variant", "short_title", "score", "is_best"]]


def draw_scores(table: pd.DataFrame, results: Results) -> Figure:
    contests = style.shaded(table, results["sign"]).groupby("k", sort=False)
    kinds = table.drop_duplicates("dataset")["kind"].to_numpy()
    widths = contests["variant"].nunique().to_numpy()
    figure = style.new_figure(len(kinds) * style.row_height(len(kinds)) + 1.6)
    axes = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0]
    starts = np.flatnonzero(np.r_[True, kinds[1:] != kinds[:-1]])
    for ax, (k, part), width in zip(axes, contests, widths, strict=True):
        inches = INCHES_OF_CELLS * width / sum(widths)
        style.heat_map(ax, part, table["dataset"], part["short_title"], inches)
        ax.hlines(starts[1:], 0, width, "black", linewidth=1)
        ax.set_title(style.wrapped(f"{results['metric_title']}, k {k}", 30))
    if len(starts) > 1:
        beside = axes[-1].secondary_yaxis("right")
        middles = (starts + np.r_[starts[1:], len(kinds)]) / 2
        beside.set_yticks(middles, kinds[starts], rotation=90 * (len(kinds) > 30), va="center")
        beside.tick_params(length=0)
    return figure


def kinds_table(results: Results) -> pd.DataFrame:
    lines = standings(results["kinds"])
    lines = lines.assign(score=lines["mean"].mask(lines["crashed"].astype(bool)))
    return lines[["k", "kind", "datasets", "variant", "short_title", "score", "is_best"]]


def draw_kinds(table: pd.DataFrame, results: Results) -> Figure:
    order = list(standings(results["comparison"])["short_title"])
    table = style.shaded(table, results["sign"])
    titles = table["short_title"].sort_values(key=lambda each: each.map(order.index))
    contests = table.groupby("k", sort=False)
    figure = style.new_figure(0.24 * titles.nunique() + 1.3)
    axes = figure.subplots(1, len(contests), sharey=True, squeeze=False)[0]
    for ax, (k, part) in zip(axes, contests, strict=True):
        kinds = part["kind"] + " (" + part["datasets"].astype(str) + ")"
        style.heat_map(ax, part, titles, kinds, INCHES_OF_CELLS / len(axes))
        ax.set_title(style.wrapped(f"Mean {results['metric_title']}, k {k}", 30))
    return figure


def runtime_table(results: Results) -> pd.DataFrame:
    lines = standings(results["comparison"]).rename(columns={"mean": "score"})
    return lines[["k", "variant", "short_title", "score", "seconds"]].dropna()


def draw_runtime(table: pd.DataFrame, results: Results) -> Figure:
    look = style.by_method(table, "short_title", results)
    height = 1.9 + 0.19 * (len(look["hue_order"]) // 3)
    figure, panels = style.panels(table.assign(k="k " + table["k"]), "k", height, sharey=True)
    for ax, part in panels:
        style.series(ax, part, "seconds", "score", look, linestyle="", ms=7.5)
        style.log_scale(ax, "x")
        ax.set_ymargin(0.1)
    return style.finish(figure, "seconds for one run", f"mean {results['metric_title']}")

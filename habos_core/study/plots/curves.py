"""Figures of curves: along a sweep, and along a fit's iterations."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from habos_core.study.plots import parts, style
from habos_core.study.results import Results, in_order_of_methods
from habos_core.study.stats.sweeps import along, timings

MAX_TICKS = 5
MIN_RATIO_FOR_LOG_SCALE = 20
MAX_SWEEPS_WITH_TIME = 3
MAX_SWEEPS = 20  # past this, their mean is drawn
# The parameters that count something; the others are shares or ratios.
AXES = {name: f"number of {name}" for name in ("rows", "columns", "measurements", "categories")}
AXES |= {"k": "number of groups, k", "irrelevant": "number of irrelevant columns"}
AXES |= {"missing": "share of missing cells"}


def _own_sweeps(results: Results) -> list[dict[str, object]]:
    return [each for each in results["sweeps"] if each["parameter"] == results["parameter"]]


def sweeps_table(results: Results) -> pd.DataFrame:
    return along(results, _own_sweeps(results)).drop(columns="failed")


def draw_sweeps(table: pd.DataFrame, results: Results) -> Figure:
    measure, sweeps = f"{results['metric_title']}, k {results['k'][0]}", table["sweep"].nunique()
    if sweeps > MAX_SWEEPS:
        groups = table.groupby(["value", "method", "short_title"], as_index=False)
        table = groups[["score", "sd", "seconds"]].mean().assign(sweep=f"mean of {sweeps} tables")
    table = table.assign(low=table["score"] - table["sd"], high=table["score"] + table["sd"])
    table = table.assign(panel=table["sweep"], y="score")
    has_time = results["with_time"] and table["sweep"].nunique() <= MAX_SWEEPS_WITH_TIME
    if has_time := has_time and bool(table["seconds"].count()):
        times = table.assign(panel=table["sweep"] + ": time", y="seconds")
        table = pd.concat([table, times]).sort_values(["sweep", "y", "value"], kind="stable")
    least_width = style.width_of(results) / 2 if has_time else 1.5
    figure, panels = parts.panels(table, "panel", results, 1.6, least_width, sharey=not has_time)
    for ax, part in panels:
        values, y = np.unique(part["value"]), part["y"].iloc[0]
        for title, points, marks in parts.by_method(in_order_of_methods(part, results), results):
            parts.line(ax, points, "value", y, title, **marks)
            if y == "score":
                parts.band(ax, points, "value", ["low", "high"], marks["color"])
        if y == "seconds" and part[y].count():
            parts.log_scale(ax, "y")
        if values[-1] >= MIN_RATIO_FOR_LOG_SCALE * values[0] > 0:
            parts.log_scale(ax, "x")
        else:
            is_whole = not (values % 1).any()
            ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=is_whole))
        if has_time:
            ax.set_ylabel(style.wrapped(measure if y == "score" else y))
    parameter, is_planted = results["parameter"], _own_sweeps(results)[0]["kind"] == "planted"
    label = "share of the rows" if parameter == "rows" and not is_planted else AXES.get(parameter)
    return parts.finish(figure, label or parameter, measure * (not has_time))


def scalability_table(results: Results) -> pd.DataFrame:
    return timings(results, _own_sweeps(results))


def draw_scalability(table: pd.DataFrame, results: Results) -> Figure:
    figure, panels = parts.panels(table, "sweep", results, 1.9, 2, sharey=True)
    is_alone = table["sweep"].nunique() == 1
    for ax, part in panels:
        for title, points, marks in parts.by_method(in_order_of_methods(part, results), results):
            slope = points["slope"].iloc[0]
            label = f"{title} ({slope:z.2f})" if is_alone and pd.notna(slope) else title
            parts.line(ax, points, "value", "seconds", label, linestyle="", **marks)
            parts.line(ax, points, "value", "fitted", color=marks["color"], linewidth=0.8)
        parts.log_scale(ax, "y")
        _sizes_along(ax, np.unique(part["value"]))
    return parts.finish(figure, AXES[results["parameter"]], "seconds for one run")


def _sizes_along(ax: Axes, sizes: np.ndarray) -> None:
    parts.log_scale(ax, "x")
    gaps = np.diff(np.log(sizes))
    if 1 < len(sizes) <= MAX_TICKS and gaps.min() >= gaps.sum() / MAX_TICKS:
        ax.set_xticks(sizes)


def convergence_table(results: Results) -> pd.DataFrame:
    """Of each method on each data set, the first run that has a history."""
    steps, run = results["history"], ["encoding", "params", "k_mode", "order"]
    firsts = steps.drop_duplicates(["dataset", "method"])[["dataset", "method", *run]]
    return firsts.merge(steps)


def draw_convergence(table: pd.DataFrame, results: Results) -> Figure:
    table = table.assign(short_title=table["method"].map(results["titles"]))
    runs, label = table.groupby(["dataset", "method"], sort=False)["value"], "objective"
    is_many = table["dataset"].nunique() > parts.MAX_PANELS
    if is_many or table["method"].nunique() > 1:  # their objectives have no common scale
        low, high = runs.transform("min"), runs.transform("max")
        table["value"] = ((table["value"] - low) / (high - low)).fillna(1)
        label = "objective, scaled from 0 to 1"
    by, height = ("short_title", 1.7) if is_many else ("dataset", 1.3)
    figure, panels = parts.panels(table, by, results, height)
    for ax, part in panels:
        for title, points, marks in parts.by_method(part, results):
            for _, run in points.groupby("dataset"):
                look = {"color": marks["color"], "alpha": 0.45} if is_many else marks | {"ms": 2.5}
                parts.line(ax, run, "iteration", "value", title * (not is_many), **look)
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        ax.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        ax.ticklabel_format(axis="y", useOffset=False)
    return parts.finish(figure, "iteration" + "; a line for each data set" * is_many, label)

"""Figures of curves: along a sweep, and along a fit's iterations."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from habos_core.study.plots import style
from habos_core.study.results import Results
from habos_core.study.stats.sweeps import along

MAX_TICKS = 6
MIN_RATIO_FOR_LOG_SCALE = 20
MAX_SWEEPS_WITH_TIME = 3
MAX_SWEEPS = 18  # past this, their mean is drawn


def sweeps_table(results: Results) -> pd.DataFrame:
    return along(results, results["parameter"])


def draw_sweeps(table: pd.DataFrame, results: Results) -> Figure:
    measure, sweeps = f"{results['metric_title']}, k {table['k'].iloc[0]}", table["sweep"].nunique()
    if sweeps > MAX_SWEEPS:
        groups = table.groupby(["value", "short_title"], sort=False, as_index=False)
        table = groups[["score", "sd", "seconds"]].mean().assign(sweep=f"mean of {sweeps} tables")
    table = table.assign(low=table["score"] - table["sd"], high=table["score"] + table["sd"])
    table = table.assign(panel=table["sweep"], y="score")
    look = style.by_method(table, "short_title", results)
    has_time = table["sweep"].nunique() <= MAX_SWEEPS_WITH_TIME and bool(table["seconds"].count())
    if has_time:
        times = table.assign(panel=table["sweep"] + ": time", y="seconds")
        table = pd.concat([table, times]).sort_values(["sweep", "y", "value"], kind="stable")
    height = 2.1 if has_time or sweeps <= 3 else 1.25
    figure, panels = style.panels(table, "panel", height, 3 - has_time, sharey=not has_time)
    figure.set_figheight(figure.get_figheight() + 0.19 * (len(look["hue_order"]) // 3))
    labels = {}
    for ax, part in panels:
        values, y = np.unique(part["value"]), part["y"].iloc[0]
        style.series(ax, part, "value", y, look, ms=4, linewidth=1.1)
        if y == "score":
            style.bands(ax, part, "value", ["low", "high"], look)
        elif part[y].count():
            style.log_scale(ax, "y")
        if values[-1] >= MIN_RATIO_FOR_LOG_SCALE * values[0] > 0:
            style.log_scale(ax, "x")
        elif len(values) <= MAX_TICKS and has_time and min(np.diff(values)) >= np.ptp(values) / 7:
            ax.set_xticks(values, [f"{value:,.7g}" for value in values])
            ax.xaxis.set_minor_locator(NullLocator())
        labels[ax] = style.wrapped(measure if y == "score" else y) * has_time
    style.finish(figure, results["parameter"], measure * (not has_time))
    for ax, label in labels.items():
        ax.set_ylabel(label)
    return figure


def convergence_table(results: Results) -> pd.DataFrame:
    """Of each method on each data set, the first run that has a history."""
    steps, run = results["history"], ["encoding", "params", "k_mode", "order"]
    firsts = steps.drop_duplicates(["dataset", "method"])[["dataset", "method", *run]]
    return firsts.merge(steps)


def draw_convergence(table: pd.DataFrame, results: Results) -> Figure:
    table = table.assign(title=table["method"].map(results["titles"]))
    runs = table.groupby(["dataset", "method"], sort=False)["value"]
    label, look = "objective", style.by_method(table, "title", results)
    is_many = table["dataset"].nunique() > style.MAX_PANELS
    if is_many or table["method"].nunique() > 1:  # their objectives have no common scale
        low, high = runs.transform("min"), runs.transform("max")
        table["value"] = ((table["value"] - low) / (high - low)).fillna(1)
        label = "objective, scaled from 0 to 1"
    by, height = ("title", 1.9) if is_many else ("dataset", 1.3)
    figure, panels = style.panels(table, by, height)
    for ax, part in panels:
        if is_many:
            for _, run in part.groupby("dataset"):
                colour = look["palette"][run["title"].iloc[0]]
                ax.plot(run["iteration"], run["value"], c=colour, alpha=0.45, lw=0.9)
        else:
            style.series(ax, part, "iteration", "value", look, ms=3, linewidth=1.1)
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        ax.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        ax.ticklabel_format(axis="y", useOffset=False)
    return style.finish(figure, "iteration" + "; a line for each data set" * is_many, label)

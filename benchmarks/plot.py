"""The scaling plot."""

import pandas as pd
from matplotlib.figure import Figure

from habos_core.study.plots import parts, style
from habos_core.study.results import Results

MEASURES = {"seconds": "seconds", "peak_mb": "peak MB", "ari": "ARI"}


def draw_scaling(lines: pd.DataFrame, page: Results) -> Figure:
    lines = lines.sort_values("threads", kind="stable").drop_duplicates(
        ["table", "size", "method"], keep="last"
    )
    lines = lines.sort_index()
    figure, methods = style.new_figure(page, 5.2), [*lines["method"].unique()]
    axes = figure.subplots(len(MEASURES), lines["table"].nunique(), sharex="col", sharey="row")
    for column, (varied, part) in zip(axes.T, lines.groupby("table", sort=False), strict=True):
        for ax, name in zip(column, MEASURES, strict=True):
            for method, points in part.dropna(subset=name).groupby("method", sort=False):
                marks = style.marks_at(methods.index(method))
                parts.line(ax, points.astype({name: float}), "size", name, method, **marks)
            ax.set(xscale="log", yscale="log" if name == "seconds" else "linear")
            ax.minorticks_off()
            if name == "seconds":
                ax.yaxis.set_major_formatter("{x:g}")
        sizes = part["size"].unique()
        column[-1].set_xticks(sizes, [f"{n / 1000:g}k" if n >= 1000 else f"{n:g}" for n in sizes])
        column[0].set_title(f"over {varied}")
    parts.finish(figure, "k given; all cores")
    for ax, label in zip(axes[:, 0], MEASURES.values(), strict=True):
        ax.set_ylabel(label)
    return figure

"""Figures that set internal indices against external ones."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from habos_core.methods.validity.external import HEADLINE, TITLES
from habos_core.study.plots import parts, style
from habos_core.study.results import Results, index_title

MAX_ROWS_OF_PANELS = 6


def levels_table(results: Results) -> pd.DataFrame:
    """The levels of the first HABOS in the study."""
    levels = results["candidates"]
    levels = levels[levels["is_level"] & levels["method"].isin(results["built_in"]["habos"])]
    for name in ("method", "params", "encoding"):
        levels = levels[levels[name].isin(levels[name].head(1))]
    levels = levels.drop_duplicates(["dataset", "n_clusters"])
    external = dict.fromkeys([*HEADLINE, results["metric"]])
    return levels[["dataset", "method", "true_k", "n_clusters", "cvisfd", *external]]


def _draw_many_levels(table: pd.DataFrame, results: Results) -> Figure:
    """A row for each data set."""
    finite = table["cvisfd"].where(np.isfinite(table["cvisfd"]))
    table = table.assign(share=finite / finite.groupby(table["dataset"]).transform("max"))
    names, ks = list(table["dataset"].unique()), range(2, table["n_clusters"].max() + 1)
    figure = style.new_figure(results, len(names) * parts.row_height(len(names)) + 1.1)
    least = table.loc[finite.dropna().groupby(table["dataset"]).idxmin()]
    true = table[table["true_k"].isin(ks)].drop_duplicates("dataset")
    marks = {"least CVISFD": (least, "n_clusters", "o"), "true k": (true, "true_k", "x")}
    titles = {
        "share": "CVISFD over the row's\nhighest (blank: infinite)",
        results["metric"]: style.wrapped(results["metric_title"]),
    }
    for ax, (column, title) in zip(figure.subplots(1, 2, sharey=True), titles.items(), strict=True):
        cells = table.pivot(index="dataset", columns="n_clusters", values=column)
        cells = cells.reindex(index=names, columns=ks)
        extent = (1.5, ks.stop - 0.5, len(names) - 0.5, -0.5)
        image = ax.imshow(
            cells.astype(float), "Blues", aspect="auto", extent=extent, interpolation="none"
        )
        figure.colorbar(image, ax=ax, location="top", label=title, fraction=0.03, pad=0.01)
        for label, (rows, k, marker) in marks.items():
            places = rows["dataset"].map(names.index)
            ax.plot(
                rows[k], places, marker, color=style.COLOURS[4], ms=4.5, mfc="none", label=label
            )
        ax.set_yticks(range(len(names)), map(style.one_line, names))
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        ax.grid(False)
    return figure


def draw_levels(table: pd.DataFrame, results: Results) -> Figure:
    is_many = table["dataset"].nunique() > MAX_ROWS_OF_PANELS
    figure = _draw_many_levels(table, results) if is_many else _draw_few_levels(table, results)
    title = results["titles"][table["method"].iloc[0]]
    return parts.finish(figure, f"k: the levels of {title}")


def _draw_few_levels(table: pd.DataFrame, results: Results) -> Figure:
    groups = table.astype({"n_clusters": int}).groupby("dataset", sort=False)
    figure = style.new_figure(results, 0.85 * len(groups) + 0.5)
    marks = style.marks_of(table["method"].iloc[0], results)
    axes = figure.subplots(len(groups), 2, sharex=True, squeeze=False)
    for (left, right), (dataset, levels) in zip(axes, groups, strict=True):
        ks, is_finite = levels["n_clusters"], np.isfinite(levels["cvisfd"])
        values = levels["cvisfd"].where(is_finite)
        left.plot(ks, values, ms=3, **marks)
        if not is_finite.all():
            top = np.full((~is_finite).sum(), 0.93)
            at_top = left.get_xaxis_transform()
            left.plot(ks[~is_finite], top, "x", c=style.GREY, transform=at_top, label="infinite")
        left.set(ylim=(0, 1.25 * values.max() if values.max() > 0 else 1))
        left.set_title(f"{style.wrapped(str(dataset), 26)}: CVISFD", loc="left", y=1)
        left.yaxis.set_major_locator(MaxNLocator(2))
        if pd.isna(true_k := levels["true_k"].iloc[0]):
            right.text(0.5, 0.5, "no classes", ha="center", transform=right.transAxes)
        else:
            for place, name in enumerate(HEADLINE):
                look = marks | style.variation(place)
                parts.line(right, levels, "n_clusters", name, TITLES[name], ms=3, **look)
        right.set(ylim=(min(-0.05, levels["ari"].min() - 0.05), 1.05), yticks=[0, 0.5, 1])
        for ax in (left, right):
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            if pd.notna(true_k):
                ax.axvline(true_k, color="black", linewidth=0.8, label="true k")
            if is_finite.any():
                ax.axvline(ks[values.idxmin()], color="black", ls=":", label="least CVISFD")
    return figure


def validity_table(results: Results) -> pd.DataFrame:
    """Each data set's line, with the means of the table `validity_summary` beside it."""
    keys, metric = ["index", "encoding"], results["metric"]
    measures = [f"spearman_{metric}", f"{metric}_lost"]
    means = results["validity_summary"][[*keys, *measures]]
    lines = results["validity_counted"][["dataset", *keys, *measures]]
    lines = means.merge(lines, on=keys, suffixes=("_mean", ""))
    return lines[["dataset", *keys, *measures, *(f"{name}_mean" for name in measures)]]


def draw_validity(table: pd.DataFrame, results: Results) -> Figure:
    metric, title = results["metric"], results["metric_title"]
    names = [index_title(results, *each) for each in table[["index", "encoding"]].to_numpy()]
    places, order = pd.factorize(pd.Series(names))
    firsts = np.unique(places, return_index=True)[1]
    figure = style.new_figure(results, 0.17 * len(order) + 0.6)
    titles = {
        f"spearman_{metric}": f"Rank correlation with {title}",
        f"{metric}_lost": f"{title} that its pick loses",
    }
    for ax, (name, text) in zip(figure.subplots(1, 2, sharey=True), titles.items(), strict=True):
        ax.plot(table[name], places, "o", c="0.5", alpha=0.5, ms=4, mew=0, label="data set")
        ax.plot(table[f"{name}_mean"].iloc[firsts], places[firsts], "kD", ms=4.5, label="mean")
        ax.set_title(style.wrapped(text, 30))
    ax.set_yticks(range(len(order)), map(style.one_line, order))
    ax.set_ylim(len(order) - 0.5, -0.5)
    return parts.finish(figure, "")

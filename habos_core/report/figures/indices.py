"""Figures that set internal indices against external ones."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from habos_core.report.figures import style
from habos_core.validity.external import HEADLINE


def levels_table(results: dict[str, Any]) -> pd.DataFrame:
    """The levels of the first method that has any."""
    candidates, encoding = results["candidates"], results["encoding"]
    levels = candidates[candidates["is_level"] & candidates["encoding"].isin([encoding, ""])]
    for name in ("method", "params"):
        levels = levels[levels[name].isin(levels[name].head(1))]
    levels = levels.drop_duplicates(["dataset", "n_clusters"])
    return levels[["dataset", "method", "true_k", "n_clusters", "cvisfd", *HEADLINE]]


def draw_levels(table: pd.DataFrame) -> Figure:
    groups = table.astype({"n_clusters": int}).groupby("dataset", sort=False)
    figure = style.new_figure(1.05 * len(groups) + 1)
    axes = figure.subplots(len(groups), 2, sharex=True, squeeze=False)
    for (left, right), (dataset, levels) in zip(axes, groups, strict=True):
        ks, is_finite = levels["n_clusters"], np.isfinite(levels["cvisfd"])
        values = levels["cvisfd"].where(is_finite)
        left.plot(ks, values, ".-", color=style.GREY)
        if not is_finite.all():
            top = np.full((~is_finite).sum(), 0.93)
            at_top = left.get_xaxis_transform()
            left.plot(ks[~is_finite], top, "x", c=style.GREY, transform=at_top, label="infinite")
        left.set(ylim=(0, 1.25 * values.max() if values.max() > 0 else 1))
        left.set_title(f"{style.wrapped(str(dataset), 26)}: CVISFD", loc="left")
        scores = levels.rename(columns=style.MEASURES).melt(
            "clusters", [style.MEASURES[name] for name in HEADLINE]
        )
        if pd.isna(true_k := levels["true_k"].iloc[0]):
            right.text(0.5, 0.5, "no classes", ha="center", transform=right.transAxes)
        else:
            look = style.by_kind(scores, "variable")
            sns.lineplot(scores, x="clusters", y="value", ms=3.5, mew=0, ax=right, **look)
        right.set(ylim=(min(-0.05, levels["ari"].min() - 0.05), 1.05), yticks=[0, 0.5, 1])
        for ax in (left, right):
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            if pd.notna(true_k):
                ax.axvline(true_k, color="black", linewidth=0.8, label="true k")
            if is_finite.any():
                ax.axvline(ks[values.idxmin()], color="black", ls=":", label="least CVISFD")
    return style.finish(figure, f"k: the levels of {style.wrapped(table['method'].iloc[0], 40)}")


def validity_table(results: dict[str, Any]) -> pd.DataFrame:
    lines = results["validity"].dropna(subset="true_k")
    return lines[["dataset", "index", "encoding", "spearman_ari", "ari_lost"]]


def draw_validity(table: pd.DataFrame) -> Figure:
    names = table["index"] + (" (" + table["encoding"] + ")").where(table["encoding"] != "", "")
    table = table.assign(index=names, spearman_ari=table["spearman_ari"].fillna(0))
    order = list(table.groupby("index")["spearman_ari"].mean().sort_values(ascending=False).index)
    table["place"] = names.map(order.index)
    figure = style.new_figure(0.22 * len(order) + 1.1)
    titles = {"spearman_ari": "Rank correlation with ARI", "ari_lost": "ARI that its pick loses"}
    for ax, (name, title) in zip(figure.subplots(1, 2, sharey=True), titles.items(), strict=True):
        means = table.groupby("place", as_index=False)[[name]].mean()
        dots = {"x": name, "y": "place", "linewidth": 0, "ax": ax}
        sns.scatterplot(table, color=style.COLOURS[0], alpha=0.5, s=18, label="data set", **dots)
        sns.scatterplot(means, color="black", marker="D", s=26, label="mean", **dots)
        ax.set_yticks(range(len(order)), [style.wrapped(index) for index in order])
        ax.set(title=title, ylim=(len(order) - 0.5, -0.5))
    return style.finish(figure, "")

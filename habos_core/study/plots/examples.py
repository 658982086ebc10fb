"""Figures that show how HABOS and CVISFD work on one small table."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from habos_core.study.plots import parts, style
from habos_core.study.results import Results
from habos_core.study.stats.illustrations import after_figure_1_table, dendrogram_table

__all__ = ["after_figure_1_table", "dendrogram_table", "draw_after_figure_1", "draw_dendrogram"]


def draw_dendrogram(nodes: pd.DataFrame, results: Results) -> Figure:
    leaves, unions = nodes[nodes["left"].isna()], nodes[nodes["left"].notna()]
    is_finite = np.isfinite(nodes["sfd"])
    ceiling = 1.15 * nodes["sfd"][is_finite].max() or 1.0
    x, y = nodes["position"].to_numpy(), nodes["sfd"].clip(upper=ceiling).to_numpy()
    figure = style.new_figure(results, 2.7, is_narrow=True)
    tree, strip = figure.subplots(2, sharex=True, height_ratios=[3, 1])
    node, left, right = unions[["node", "left", "right"]].to_numpy(int).T
    corners = np.array([x[[left, left, right, right]], y[[left, node, node, right]]]).T
    colours = [
        "0.6" if pd.isna(cluster) else style.COLOURS[cluster % len(style.COLOURS)]
        for cluster in unions["cluster"]
    ]
    tree.add_collection(LineCollection(list(corners), colors=colours, linewidths=0.9))
    tree.autoscale()
    if not is_finite.all():
        ticks = [tick for tick in tree.get_yticks() if 0 <= tick < 0.93 * ceiling]
        tree.set_yticks([*ticks, ceiling], [*(f"{tick:g}" for tick in ticks), "∞"])
    name, k, rows = nodes["dataset"].iloc[0], leaves["cluster"].nunique(), nodes["rows"].iloc[0]
    title = f"{name}: {len(leaves)}{f' of {rows:,}' * bool(rows > len(leaves))} rows, k = {k}"
    tree.set(ylabel="SFD of the union", title=style.wrapped(title, 40))
    tree.grid(False, axis="x")
    strip.plot(leaves["position"], leaves["class"], "k|", mew=1.2)
    strip.set(xticks=[], yticks=[], xlabel="rows", ylabel="class")
    strip.margins(y=0.2)
    strip.set_visible(leaves["class"].notna().any())
    return figure


def draw_after_figure_1(points: pd.DataFrame, results: Results) -> Figure:
    figure = style.new_figure(results, 2.6)
    axes = figure.subplots(2, 2, sharex="col", sharey="col", width_ratios=[5, 4])
    for (ax, beside), (panel, table) in zip(axes, points.groupby("panel"), strict=True):
        for place, (name, cluster) in enumerate(table.groupby("cluster")):
            marks = style.marks_at(place) | {"linestyle": "", "zorder": 3}
            places = cluster[["x", "y"]].to_numpy()
            outline = places[ConvexHull(places, qhull_options="QJ").vertices]
            ax.fill(*outline.T, color=marks["color"], alpha=0.2)
            parts.line(ax, cluster, "x", "y", f"cluster {name}", **marks)
        pair = table[table["in_sep_2"]]
        ax.plot(pair["x"], pair["y"], color="black", linewidth=1.2, label="Sep₂")
        for letter, end, side in zip("xy", pair[["x", "y"]].to_numpy(), (-8, 6), strict=True):
            ax.annotate(letter, end, (side, 4), textcoords="offset points", style="italic")
        clusters = table.groupby("cluster").first()
        other, second = clusters["sfd"].drop(2).idxmax(), clusters.loc[2]
        sfds = ", ".join(f"{value:.3f}" for value in clusters["sfd"])
        lines = [
            f"SFD₁,₂,₃ = {sfds}",
            f"Com₂ = SFD₂/5 + SFD{' ₁₂₃'[other]}/5 = {second['com']:.3f}",
            f"Sep₂ = SFD(x, y) = {second['sep']:.3f}",
            f"CVISFD = {second['cvisfd']:.3f}",
        ]
        look = {"size": style.small_points(), "linespacing": 1.5, "in_layout": False}
        beside.text(0, 0.5, "\n".join(lines), va="center", **look)
        beside.set_axis_off()
        ax.set(title=f"({panel}) cluster {other} is the loosest", xticks=[], yticks=[])
        ax.set_aspect("equal")
        ax.margins(0.08)
    return parts.finish(figure, "")

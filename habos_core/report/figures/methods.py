"""Figures that compare methods: over orders, encodings, grids and data sets."""

import json
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scikit_posthocs import critical_difference_diagram

from habos_core.report.figures import style


def _measured(lines: pd.DataFrame) -> pd.DataFrame:
    """ARI on the labelled data sets; in a study without any, the number of clusters."""
    labelled = lines[lines["true_k"].notna() & ~lines["control"]]
    measure, lines = ("ari", labelled) if len(labelled) else ("n_clusters", lines)
    figures = {name: lines[f"{measure}_{name}"] for name in ("mean", "min", "max")}
    return lines.assign(measure=style.MEASURES[measure], **figures)


def _dots(ax: Axes, part: pd.DataFrame, table: pd.DataFrame, rows: str, kind: str) -> None:
    """A row for each value of `rows`, with a dot and a range for each `kind`."""
    names, look = list(table[rows].unique()), style.by_kind(table, kind)
    kinds = look["hue_order"]
    shift = (part[kind].map(kinds.index) - (len(kinds) - 1) / 2) * 0.6 / len(kinds)
    part = part.assign(place=part[rows].map(names.index) + shift)
    colours = [look["palette"][each] for each in part[kind]]
    ax.hlines(part["place"], part["min"], part["max"], colours, linewidth=1.3)
    sns.scatterplot(part, x="mean", y="place", s=22, linewidth=0, ax=ax, zorder=3, **look)
    ax.set_yticks(range(len(names)), [style.wrapped(name) for name in names], linespacing=0.95)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))


def _height(table: pd.DataFrame, rows: str) -> float:
    names = table[rows].unique()
    return 0.5 + len(names) * (0.14 * max(style.wrapped(n).count("\n") for n in names) + 0.17)


def orders_table(results: dict[str, Any]) -> pd.DataFrame:
    variants, encoding = results["variants"], results["encoding"]
    lines = _measured(variants[variants["ranked"] | (variants["encoding"] == encoding)])
    lines["k"] = "k " + lines["k"]
    return lines[["dataset", "variant", "k", "runs", "failed", "measure", "mean", "min", "max"]]


def draw_orders(table: pd.DataFrame) -> Figure:
    height = _height(table, "variant")
    figure, panels = style.panels(table, "dataset", height, sharex=True, sharey=True)
    for ax, part in panels:
        _dots(ax, part, table, "variant", "k")
    return style.finish(figure, f"{table['measure'].iloc[0]}: mean and range over input orders")


def encodings_table(results: dict[str, Any]) -> pd.DataFrame:
    variants = results["variants"]
    is_shown = (variants["encoding"] != "") & (variants["selection"] != "hindsight")
    lines = _measured(variants[is_shown]).sort_values("k", kind="stable")
    lines = lines.drop_duplicates(["dataset", "method", "encoding"])
    return lines[["method", "dataset", "encoding", "k", "measure", "mean", "min", "max"]]


def draw_encodings(table: pd.DataFrame) -> Figure:
    table = table.assign(encoding="absent: " + table["encoding"])
    height = _height(table, "dataset") + 0.3
    figure, panels = style.panels(table, "method", height, sharex=True, sharey=True)
    for ax, part in panels:
        _dots(ax, part, table, "dataset", "encoding")
    return style.finish(figure, f"{table['measure'].iloc[0]}: mean and range over input orders")


def thresholds_table(results: dict[str, Any]) -> pd.DataFrame:
    summary, key = results["summary"], ["dataset", "method", "encoding", "k_mode", "params"]
    picks = summary.loc[summary["selection"] == "cvisfd", key].assign(picked_by_cvisfd=True)
    lines = _measured(summary[summary["selection"] == "grid"]).merge(picks, "left", key)
    lines = lines.sort_values("k_mode", kind="stable")
    lines = lines.drop_duplicates(["dataset", "method", "encoding", "params"])
    lines["picked_by_cvisfd"] = lines["picked_by_cvisfd"].notna()
    return lines[[*key, "picked_by_cvisfd", "measure", "mean", "min", "max"]]


def draw_thresholds(table: pd.DataFrame) -> Figure:
    several = table["method"].nunique() > 1
    table = table.assign(
        panel=table["dataset"] + (": " + table["method"] if several else ""),
        encoding=("absent: " + table["encoding"]).where(table["encoding"] != "", "mean"),
    )
    figure, panels = style.panels(table, "panel", 1.9, sharey=True)
    look = style.by_kind(table, "encoding")
    parameters: dict[str, None] = {}
    for ax, part in panels:
        places, params = pd.factorize(part["params"])
        part = part.assign(place=places)
        settings = pd.DataFrame([json.loads(text) for text in params], dtype=object).map(str)
        varied = settings.loc[:, (settings.nunique() > 1) | (len(settings) == 1)]
        parameters |= dict.fromkeys(varied)
        for encoding, own in part.groupby("encoding"):
            colour = look["palette"][encoding]
            ax.fill_between(own["place"], own["min"], own["max"], color=colour, alpha=0.15, lw=0)
        sns.lineplot(part, x="place", y="mean", markersize=4.5, dashes=False, ax=ax, **look)
        picks = part[part["picked_by_cvisfd"]]
        ax.plot(picks["place"], picks["mean"], "ko", ms=9, mfc="none", label="CVISFD's pick")
        texts = [style.wrapped(", ".join(row), 14) for row in varied.to_numpy()]
        ax.set_xticks(range(len(params)), texts, rotation=90)
        ax.margins(x=0.08)
    return style.finish(figure, style.wrapped(", ".join(parameters), 60), table["measure"].iloc[0])


def critical_difference_table(results: dict[str, Any]) -> pd.DataFrame:
    """A line for each pair of ranked methods."""
    comparison, tests = results["comparison"], results["tests"]
    ranks = comparison.loc[comparison["mean_rank"].notna(), ["k", "variant", "mean_rank"]]
    pairs = tests.loc[tests["test"] != "Friedman", ["k", "first", "second", "p_value", "note"]]
    for side in ("first", "second"):
        own = ranks.rename(columns={"variant": side, "mean_rank": f"{side}_mean_rank"})
        pairs = pairs.merge(own, "left", ["k", side])
    return pairs


def draw_critical_difference(table: pd.DataFrame) -> Figure:
    if table["p_value"].isna().all():
        return style.notice(f"No diagram. There are {table['note'].iloc[0]}.")
    groups = table.groupby("k")
    heights = [0.9 + 0.17 * (pairs["first"].nunique() + 1) for _, pairs in groups]
    figure = style.new_figure(sum(heights))
    axes = figure.subplots(len(groups), squeeze=False, height_ratios=heights).flat
    for ax, (k, pairs) in zip(axes, groups, strict=True):
        ranks = pd.concat(pairs.set_index(s)[f"{s}_mean_rank"] for s in ("first", "second"))
        ranks = ranks[~ranks.index.duplicated()]
        p_values = pairs.pivot(index="first", columns="second", values="p_value")
        p_values = p_values.combine_first(p_values.T).loc[ranks.index, ranks.index].fillna(1)
        drawn = critical_difference_diagram(
            ranks,
            p_values,
            ax=ax,
            label_fmt_left="{label} ({rank:.2f})",
            label_fmt_right="{label} ({rank:.2f})",
            color_palette=dict.fromkeys(ranks.index, style.GREY),
            elbow_props={"linewidth": 0.8},
            crossbar_props={"color": style.COLOURS[0], "linewidth": 3},
        )
        for label in drawn["labels"]:
            label.set(text=style.wrapped(label.get_text(), 26), color="black")
        note = f"\n({pairs['note'].iloc[0]})" if pairs["note"].iloc[0] else ""
        ax.set_title(f"Mean rank by ARI, k {k}{note}")
        ax.grid(False)
    return figure

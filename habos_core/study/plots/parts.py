"""What several figures are built from: panels, lines, heat maps and the legend."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from habos_core.study.plots import style
from habos_core.study.results import Results

MAX_PANELS = 9  # past this, a figure has a row for each data set, or their mean
LINE_INCHES = 0.105  # of a line of small text


def panels(
    table: pd.DataFrame,
    by: str,
    results: Results,
    height: float,
    least_width: float = 1.5,
    **sharing: Any,
) -> tuple[Figure, Iterator[tuple[Axes, pd.DataFrame]]]:
    """A titled panel for each value of a column. They get smaller to fit a page."""
    groups = table.groupby(by, sort=False)
    width = style.width_of(results, is_narrow := len(groups) == 1)
    abreast = int(width / least_width) + (len(groups) > MAX_PANELS)
    rows = -(-len(groups) // max(abreast, 1))
    columns = -(-len(groups) // rows)
    figure = style.new_figure(results, min(rows * height + 0.4, style.MAX_HEIGHT - 0.6), is_narrow)
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    letters = style.letters_in((width - 0.6) / columns, "axes.titlesize")
    for ax, (name, _) in zip(axes, groups, strict=False):
        ax.set_title(style.wrapped(str(name), letters, 2))
    for place in range(len(groups), len(axes)):
        axes[place].remove()
        axes[place - columns].tick_params(labelbottom=True)
    return figure, zip(axes, (group for _, group in groups), strict=False)


def line(ax: Axes, points: pd.DataFrame, x: str, y: str, label: str = "", **marks: Any) -> None:
    """seaborn's takes thirty times as long."""
    # The space keeps a name that starts with an underscore in the legend.
    ax.plot(points[x].to_numpy(), points[y].to_numpy(), label=label and f" {label}", **marks)


def band(ax: Axes, points: pd.DataFrame, x: str, ends: list[str], colour: Any) -> None:
    ax.fill_between(*points[[x, *ends]].to_numpy(float).T, color=colour, alpha=0.15, linewidth=0)


def by_method(
    table: pd.DataFrame, results: Results
) -> Iterator[tuple[str, pd.DataFrame, style.Marks]]:
    """Each method's `short_title`, its lines of the table, and its colour and marker."""
    for (method, title), points in table.groupby(["method", "short_title"], sort=False):
        yield title, points, style.marks_of(method, results)


def key_of_variations(ax: Axes, names: Iterable[str], **marks: Any) -> None:
    """Entries of the legend for what `style.variation` tells apart."""
    for place, name in enumerate(names):
        look: Any = {"color": style.GREY, "marker": "o"} | style.variation(place) | marks
        ax.plot([], [], label=name, **look)


def measured(lines: pd.DataFrame, results: Results, score: list[str]) -> pd.DataFrame:
    """Adds `mean`, `min` and `max`: the columns of `score` on the data sets that the metric scores.

    In a study without any, they are those of the number of clusters.
    """
    can_score = lines["true_k"].notna() | (results["metric"] in results["internal_metrics"])
    scored, title = lines[can_score & ~lines["control"]], results["metric_title"]
    ends = ("mean", "min", "max")
    if scored.empty:
        scored, title, score = lines, "clusters", [f"n_clusters_{end}" for end in ends]
    scored = scored[scored["failed"] < scored["runs"]]
    return scored.assign(measure=title, **{e: scored[s] for e, s in zip(ends, score, strict=True)})


def row_height(rows: int) -> float:
    """In inches."""
    return float(np.interp(rows, [6, 20, 45], [0.22, 0.15, LINE_INCHES]))


def heat_map(
    ax: Axes, table: pd.DataFrame, rows: pd.Series, columns: pd.Series, inches: float
) -> None:
    """A cell for each line of `table`, which shows its `score`, in bold if it `is_best`.

    `rows` and `columns` name the cells in their order, and may name more, which get a dash.
    `inches` is the map's width. A score of NaN is a failure. Where the cells have no room for
    their numbers, a dot marks the best and a colour bar gives the scale.
    """
    row_names, column_names = pd.Index(rows.unique()), pd.Index(columns.unique())
    y, x = row_names.get_indexer(rows[table.index]), column_names.get_indexer(columns[table.index])
    inches /= len(column_names)
    shades = np.full((len(row_names), len(column_names)), np.nan)
    texts, is_best = np.full(shades.shape, "\N{EN DASH}", object), np.zeros(shades.shape, bool)
    shades[y, x], is_best[y, x] = table["shade"], table["is_best"]
    texts[y, x] = [*map(_short, table["score"])]
    mesh = ax.pcolormesh(shades, cmap="Blues", vmin=0, vmax=1)
    if 0.92 * style.inches_of(texts.flat) > inches:
        texts = np.where(np.isnan(shades), texts, np.where(is_best, "•", ""))
        ends = table.dropna(subset="shade").sort_values("shade").iloc[[0, -1]]
        bar = ax.figure.colorbar(mesh, ax=ax, location="bottom", fraction=0.03, pad=0.02)
        bar.set_ticks([*ends["shade"]], labels=[*map(_short, ends["score"])])
    look: Any = {"ha": "center", "va": "center", "size": style.small_points(), "in_layout": False}
    for row, column in np.argwhere(texts != ""):
        look["c"] = "w" if shades[row, column] > 0.6 else "0.1"
        weight = "bold" if is_best[row, column] else "normal"
        ax.text(column + 0.5, row + 0.5, texts[row, column], weight=weight, **look)
    set_categories(ax, np.arange(len(column_names)) + 0.5, [*column_names], inches)
    ax.set_yticks(np.arange(len(row_names)) + 0.5, map(style.one_line, row_names))
    ax.set_ylim(len(row_names), 0)
    ax.grid(False)


def set_categories(ax: Axes, places: np.ndarray, names: list[str], inches: float) -> None:
    """Labels the x axis, with `inches` for each name. They are turned if a word does not fit."""
    letters = int(0.9 * inches / style.inches_of(["x"]))
    if all(len(word) <= letters for name in names for word in name.split()):
        ax.set_xticks(places, [style.wrapped(name, letters, 4) for name in names])
        return
    lines, step = int(np.clip(inches / LINE_INCHES, 1, 3)), int(np.ceil(LINE_INCHES / inches))
    texts = [style.wrapped(x, 18, lines) if lines > 1 else style.one_line(x, 22) for x in names]
    ax.set_xticks(places[::step], texts[::step], rotation=90, linespacing=0.9)


def shaded(table: pd.DataFrame, sign: int) -> pd.DataFrame:
    """For `heat_map`: the better the darker, on one scale for all panels."""
    merit = np.ma.masked_invalid(sign * table["score"].to_numpy(float))
    return table.assign(shade=Normalize()(merit).filled(np.nan) if merit.count() else np.nan)


def _short(value: float) -> str:
    """A cell has room for two digits."""
    if np.isnan(value):
        return "\N{MULTIPLICATION SIGN}"
    text = f"{value:z.2f}" if abs(value) < 10 else f"{value:.0f}"
    return "1.0" if text == "1.00" else re.sub(r"^(-?)0\.", r"\1.", text)


def log_scale(ax: Axes, side: str) -> None:
    """With plain numbers, as an exponent would be in type that is too small."""
    ax.set(**{f"{side}scale": "log"})
    axis = ax.xaxis if side == "x" else ax.yaxis
    (ax.set_xmargin if side == "x" else ax.set_ymargin)(0.1)
    low, high = axis.get_view_interval()
    if high > 4 * low:
        is_long = high > (60 if side == "x" else 200) * low
        axis.set_major_locator(LogLocator(subs=(1,) if is_long else (1, 3)))
    else:
        axis.set_major_locator(MaxNLocator(3))
    axis.set_major_formatter("{x:,.7g}")
    axis.set_minor_locator(NullLocator())


def finish(figure: Figure, x_label: str, y_label: str = "") -> Figure:
    """One legend and one pair of axis labels for all panels. The figure grows to hold them."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    width, height = figure.get_size_inches()
    if entries:
        labels = [style.wrapped(label.strip(), 32, 2) for label in entries]
        columns = max(int(width / (style.inches_of(labels) + 0.35)), 1)
        rows = -(-len(labels) // columns)
        columns = -(-len(labels) // rows)
        figure.legend([*entries.values()], labels, loc="outside upper center", ncols=columns)
        figure.set_figheight(height + 0.15 * rows + 0.1 * any("\n" in x for x in labels))
    if x_label:
        figure.supxlabel(style.wrapped(x_label, style.letters_in(width)))
    if y_label:
        figure.supylabel(style.wrapped(y_label, style.letters_in(height)))
    return figure

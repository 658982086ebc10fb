"""The look that all figures share, and how they are saved."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

from habos_core.study.results import Results
from habos_core.study.writeup.text import as_typed, figure_text, plain_text, wrap
from habos_core.tables.files.write import csv_text
from habos_core.tables.files.writing import write_text, writing

WIDTH = 5.5  # inches: the text of a one-column paper
DPI = 160
COLOURS = [sns.color_palette("colorblind")[place] for place in (0, 1, 2, 4, 3, 9, 5, 7, 6)]
COLOURS += [(0.15, 0.15, 0.15)]  # in place of its yellow, which is faint on white
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "<", "*", ">", "p"]
MAX_PANELS = 9  # past this, a figure has a row for each data set, or their mean
GREY = "0.35"
# matplotlib's own font has no Chinese, Japanese or Korean.
FALLBACK_FONTS = [
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("PingFang SC", "Arial Unicode MS", "Microsoft YaHei"),
]


def save_figure(
    stem: str,
    table: pd.DataFrame,
    draw: Callable[[pd.DataFrame, Results], Figure],
    results: Results,
) -> None:
    installed = set(font_manager.get_font_names())
    settings: Any = sns.axes_style("whitegrid") | {
        "font.family": ["DejaVu Sans", *(font for font in FALLBACK_FONTS if font in installed)],
        "font.size": 9,
        "axes.titlesize": 9,
        "figure.labelsize": 9,
        "grid.color": "0.92",
        "legend.frameon": False,
        "legend.columnspacing": 1.2,
        "legend.handletextpad": 0.4,
        "pdf.fonttype": 42,
        "axes.prop_cycle": cycler(color=COLOURS),
    }
    write_text(f"{stem}.csv", as_typed(csv_text(table)))
    with mpl.style.context([settings, *filter(None, [results.get("mplstyle")])]):
        figure = (
            draw(table, results) if len(table) else _notice("No run gave a result for this figure.")
        )
        # Laying out is most of the work. With an engine, each file would repeat it and draw twice.
        figure.set_dpi(min(DPI, 30_000 / figure.get_figheight()))
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        for kind, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
            with writing(Path(f"{stem}.{kind}")) as draft:
                figure.savefig(draft, dpi=figure.dpi, metadata=metadata)


def new_figure(height: float) -> Figure:
    return Figure((WIDTH, height), layout="constrained")


def _notice(text: str) -> Figure:
    figure = Figure((WIDTH, 0.6))
    figure.text(0.5, 0.5, text, ha="center", va="center", color=GREY)
    return figure


def wrapped(text: str, width: int = 22) -> str:
    """All text that is the user's passes through here or `one_line`, and so stays text."""
    return figure_text("\n".join(wrap(text, width, max_lines=3, placeholder="…")))


def one_line(text: str, width: int = 28) -> str:
    """Shortened in the middle, as names in a series differ at their ends."""
    if len(plain := plain_text(text)) > width:
        text = f"{plain[: width // 2]}…{plain[-width // 2 + 1 :]}"
    return figure_text(text)


def panels(
    table: pd.DataFrame, by: str, height: float, abreast: int = 3, **sharing: Any
) -> tuple[Figure, Iterator[tuple[Axes, pd.DataFrame]]]:
    """A titled panel for each value of a column. `height` is that of a row."""
    groups = table.groupby(by, sort=False)
    columns = min(len(groups), 2 if len(groups) == 4 else abreast)
    rows = -(-len(groups) // columns)
    figure = new_figure(rows * height + 0.7)
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for ax, (name, _) in zip(axes, groups, strict=False):
        ax.set_title(wrapped(str(name), 48 // columns))
    for place in range(len(groups), len(axes)):
        axes[place].remove()
        axes[place - columns].tick_params(labelbottom=True)
    return figure, zip(axes, (group for _, group in groups), strict=False)


def by_kind(table: pd.DataFrame, column: str) -> dict[str, Any]:
    """Tells a column's values apart by both colour and marker."""
    return _look(column, {kind: place for place, kind in enumerate(table[column].unique())})


def by_method(table: pd.DataFrame, column: str, results: Results) -> dict[str, Any]:
    """For a column of methods' titles. A method has the same colour and marker in every figure."""
    methods = {title: name for name, title in results["titles"].items()}
    methods |= dict(results["variants"][["short_title", "method"]].to_numpy())
    shown = {title: methods[title] for title in table[column].unique()}
    look = _look(column, {title: results["order"][1].index(x) for title, x in shown.items()})
    colours = results.get("colours", {})
    look["palette"] |= {title: colours[x] for title, x in shown.items() if x in colours}
    return look


def _look(column: str, places: dict[Any, int]) -> dict[str, Any]:
    colours = mpl.rcParams["axes.prop_cycle"].by_key().get("color", COLOURS)
    return {
        "hue": column,
        "hue_order": list(places),
        "palette": {kind: colours[place % len(colours)] for kind, place in places.items()},
        "markers": {kind: MARKERS[place % len(MARKERS)] for kind, place in places.items()},
    }


def series(
    ax: Axes, part: pd.DataFrame, x: str, y: str, look: dict[str, Any], **options: Any
) -> None:
    """A line for each kind of `look`, from `by_kind`. seaborn's takes thirty times as long."""
    for kind, points in part.groupby(look["hue"], sort=False):
        marks = {"color": look["palette"][kind], "marker": look["markers"][kind], "mew": 0}
        # The space keeps a name that starts with an underscore in the legend.
        ax.plot(points[x].to_numpy(), points[y].to_numpy(), label=f" {kind}", **marks | options)


def bands(ax: Axes, part: pd.DataFrame, x: str, ends: list[str], look: dict[str, Any]) -> None:
    for kind, points in part.groupby(look["hue"], sort=False):
        edges = points[[x, *ends]].to_numpy(float).T
        ax.fill_between(*edges, color=look["palette"][kind], alpha=0.15, linewidth=0)


def measured(lines: pd.DataFrame, results: Results, score: list[str]) -> pd.DataFrame:
    """Adds `mean`, `min` and `max`: the columns of `score` on the labelled data sets.

    In a study without any, they are those of the number of clusters.
    """
    labelled, title = lines[lines["true_k"].notna() & ~lines["control"]], results["metric_title"]
    ends = ("mean", "min", "max")
    if labelled.empty:
        labelled, title, score = lines, "clusters", [f"n_clusters_{end}" for end in ends]
    labelled = labelled[labelled["failed"] < labelled["runs"]]
    return labelled.assign(
        measure=title, **{e: labelled[s] for e, s in zip(ends, score, strict=True)}
    )


def row_height(rows: int) -> float:
    """In inches. Sixty rows fit a page."""
    return float(np.interp(rows, [6, 20, 60], [0.26, 0.17, 0.12]))


def heat_map(
    ax: Axes, table: pd.DataFrame, rows: pd.Series, columns: pd.Series, inches: float
) -> None:
    """A cell for each line of `table`, which shows its `score`, in bold if it `is_best`.

    `rows` and `columns` name the cells; `rows` may name more, which stay empty. `inches` is the
    map's width. A score of NaN is a failure.
    """
    row_names, column_names = pd.Index(rows.unique()), pd.Index(columns.unique())
    y, x = row_names.get_indexer(rows[table.index]), column_names.get_indexer(columns)
    inches /= len(column_names)
    size = min(8.5, 58 * row_height(len(row_names)))
    shades = np.full((len(row_names), len(column_names)), np.nan)
    shades[y, x] = table["shade"]
    ax.pcolormesh(shades, cmap="Blues", vmin=0, vmax=1)
    look: Any = {"ha": "center", "va": "center", "size": min(size, 30 * inches), "in_layout": False}
    for column, row, cell in zip(x, y, table.itertuples(), strict=True):
        colour, weight = "w" if cell.shade > 0.6 else "0.1", "bold" if cell.is_best else "normal"
        ax.text(column + 0.5, row + 0.5, _short(cell.score), c=colour, weight=weight, **look)
    titles = [wrapped(str(name), 20) for name in column_names]
    is_tight = max(len(line) for title in titles for line in title.split("\n")) * 0.075 > inches
    turned: Any = {"rotation": 90 * is_tight, "size": min(8.5, 40 * inches), "linespacing": 0.95}
    ax.set_xticks(np.arange(len(titles)) + 0.5, titles, **turned)
    ax.set_yticks(np.arange(len(row_names)) + 0.5, map(one_line, row_names), size=size)
    ax.set_ylim(len(row_names), 0)
    ax.grid(False)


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
    """With plain numbers."""
    ax.set(**{f"{side}scale": "log"})
    axis = ax.xaxis if side == "x" else ax.yaxis
    (ax.set_xmargin if side == "x" else ax.set_ymargin)(0.12)
    low, high = axis.get_view_interval()
    if high > 4 * low:
        axis.set_major_locator(LogLocator(subs=(1,) if high > 200 * low else (1, 3)))
    else:
        axis.set_major_locator(MaxNLocator(3))
    axis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axis.set_minor_locator(NullLocator())


def finish(figure: Figure, x_label: str, y_label: str = "") -> Figure:
    """One legend and one pair of axis labels for all panels."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        if ax.get_label() != "<colorbar>":
            ax.set(xlabel="", ylabel="")
        if legend := ax.get_legend():
            legend.remove()
    if entries:
        columns = len(entries) if len(entries) < 5 else 3
        labels = [wrapped(label.strip(), 72 // columns) for label in entries]
        figure.legend([*entries.values()], labels, loc="outside upper center", ncols=columns)
    if x_label:
        figure.supxlabel(wrapped(x_label, 80))
    if y_label:
        figure.supylabel(wrapped(y_label, 40))
    return figure

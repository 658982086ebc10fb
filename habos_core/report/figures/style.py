"""The look that all figures share, and how they are saved."""

import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from habos_core.io.files import csv_text, write_text, writing
from habos_core.validity.external import TITLES

WIDTH = 5.5  # inches: the text of a one-column paper
COLOURS = [sns.color_palette("colorblind")[place] for place in (0, 1, 2, 4, 3, 9, 5, 8)]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "<"]
GREY = "0.35"
MEASURES = TITLES | {"n_clusters": "clusters"}
# matplotlib's own font has no Chinese, Japanese or Korean.
FALLBACK_FONTS = [
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("PingFang SC", "Arial Unicode MS", "Microsoft YaHei"),
]


def save_figure(stem: str, table: pd.DataFrame, draw: Callable[[pd.DataFrame], Figure]) -> None:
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
        "text.parse_math": False,
        "pdf.fonttype": 42,
    }
    write_text(f"{stem}.csv", csv_text(table))
    with mpl.rc_context(settings):
        figure = draw(table) if len(table) else notice("This study has no runs for this figure.")
        dpi = min(200, 30_000 / figure.get_figheight())
        for kind, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
            with writing(Path(f"{stem}.{kind}")) as draft:
                figure.savefig(draft, dpi=dpi, metadata=metadata)
            figure.set_layout_engine("none")  # laying out is most of the work


def new_figure(height: float) -> Figure:
    return Figure((WIDTH, height), layout="constrained")


def notice(text: str) -> Figure:
    figure = new_figure(0.6)
    figure.text(0.5, 0.5, text, ha="center", va="center", color=GREY)
    return figure


def wrapped(text: str, width: int = 22) -> str:
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def panels(
    table: pd.DataFrame, by: str, height: float, **sharing: Any
) -> tuple[Figure, Iterator[tuple[Axes, pd.DataFrame]]]:
    """A titled panel for each value of a column, three abreast. `height` is that of a row."""
    groups = table.groupby(by, sort=False)
    columns = min(len(groups), 2 if len(groups) == 4 else 3)
    rows = -(-len(groups) // columns)
    figure = new_figure(rows * height + 0.7)
    axes = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for ax, (name, _) in zip(axes, groups, strict=False):
        ax.set_title(wrapped(str(name), 16))
    for place in range(len(groups), len(axes)):
        axes[place].remove()
        axes[place - columns].tick_params(labelbottom=True)
    return figure, zip(axes, (group for _, group in groups), strict=False)


def by_kind(table: pd.DataFrame, column: str) -> dict[str, Any]:
    """Arguments of seaborn that tell a column's values apart by both colour and marker."""
    kinds = list(table[column].unique())
    return {
        "hue": column,
        "style": column,
        "hue_order": kinds,
        "style_order": kinds,
        "palette": {kind: COLOURS[place % len(COLOURS)] for place, kind in enumerate(kinds)},
        "markers": {kind: MARKERS[place % len(MARKERS)] for place, kind in enumerate(kinds)},
    }


def finish(figure: Figure, x_label: str, y_label: str = "") -> Figure:
    """One legend and one pair of axis labels for all panels."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        ax.set(xlabel="", ylabel="")
        if legend := ax.get_legend():
            legend.remove()
    if entries:
        columns = len(entries) if len(entries) < 5 else 3
        figure.legend([*entries.values()], [*entries], loc="outside upper center", ncols=columns)
    figure.supxlabel(x_label)
    if y_label:
        figure.supylabel(y_label)
    return figure

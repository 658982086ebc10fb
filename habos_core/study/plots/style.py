"""The size, type and colours that all figures share, and how they are saved."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import pandas as pd
import seaborn as sns
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from habos_core.study.results import Results
from habos_core.study.writeup.escapes import as_typed, figure_text, plain_text
from habos_core.study.writeup.titles import wrap
from habos_core.tables.files.write import csv_text
from habos_core.tables.files.writing import write_text, writing

# In inches, by the page's columns. They are those of LaTeX's article class, which has the
# narrowest text among the usual ones, so that no journal's template has to shrink a figure.
TEXT_WIDTH, COLUMN_WIDTH = {1: 4.75, 2: 6.45}, {1: 4.75, 2: 3.15}
MAX_HEIGHT = 6.4
POINTS, SMALLEST_POINTS = 8, 7
DPI = 200
COLOURS = [sns.color_palette("colorblind")[place] for place in (0, 1, 2, 4, 3, 9, 5, 7, 6)]
COLOURS += [(0.15, 0.15, 0.15)]  # in place of its yellow, which is faint on white
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "<", "*", ">", "p"]
GREY = "0.35"
# matplotlib's own font has no Chinese, Japanese or Korean.
FALLBACK_FONTS = [
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("PingFang SC", "Arial Unicode MS", "Microsoft YaHei"),
]
Marks = dict[str, Any]  # keywords of `plot`


def save_figure(
    stem: str,
    table: pd.DataFrame,
    draw: Callable[[pd.DataFrame, Results], Figure],
    results: Results,
) -> list[str]:
    """Returns the paths. The CSV file has the data sets' names, and the figure their titles."""
    write_text(f"{stem}.csv", as_typed(csv_text(table)))
    if "dataset" in table:
        table = table.assign(dataset=table["dataset"].map(results["dataset_titles"]))
    with styled(results):
        figure = draw(table, results) if len(table) else _notice(results)
        # Laying out is most of the work. With an engine, each file would repeat it and draw twice.
        figure.set_dpi(min(DPI, 30_000 / figure.get_figheight()))
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        for kind, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
            with writing(Path(f"{stem}.{kind}")) as draft:
                figure.savefig(draft, dpi=figure.dpi, metadata=metadata)
    return [f"{stem}.{kind}" for kind in ("csv", "png", "pdf")]


def styled(results: Results) -> AbstractContextManager[None]:
    users = [*filter(None, [results["style"]["mplstyle"]])]
    with mpl.style.context([{"font.size": POINTS}, *users]):
        small = max(mpl.rcParams["font.size"] - 1, SMALLEST_POINTS)
    # Publishers refuse Type 3 fonts, which some of Matplotlib's styles would bring back.
    return mpl.style.context([_defaults(small), *users, {"pdf.fonttype": 42}])


def _defaults(small: float) -> Any:
    installed = set(font_manager.get_font_names())
    return sns.axes_style("whitegrid") | {
        "font.family": ["DejaVu Sans", *(font for font in FALLBACK_FONTS if font in installed)],
        "font.size": POINTS,
        **dict.fromkeys(["axes.titlesize", "figure.titlesize", "figure.labelsize"], "medium"),
        **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], small),
        **dict.fromkeys(["xtick.major.pad", "ytick.major.pad"], 0),
        "axes.titlepad": 3,
        "lines.linewidth": 1.1,
        "lines.markersize": 4,
        "lines.markeredgewidth": 0.8,
        "grid.color": "0.92",
        "legend.frameon": False,
        "legend.columnspacing": 1.2,
        "legend.handletextpad": 0.4,
        "legend.borderaxespad": 0.1,
        "axes.prop_cycle": cycler(color=COLOURS),
    }


def width_of(results: Results, is_narrow: bool = False) -> float:
    """A narrow figure takes one column of the page, and any other spans the text."""
    return (COLUMN_WIDTH if is_narrow else TEXT_WIDTH)[results["style"]["columns"]]


def new_figure(results: Results, height: float, is_narrow: bool = False) -> Figure:
    return Figure((width_of(results, is_narrow), height), layout="constrained")


def _notice(results: Results) -> Figure:
    figure = Figure((width_of(results, is_narrow=True), 0.6))
    figure.text(0.5, 0.5, "No run gave a result for this figure.", ha="center", color=GREY)
    return figure


def small_points() -> float:
    """The size of the labels of ticks, which other small text takes too."""
    return _points("ytick.labelsize")


def _points(setting: Any) -> float:
    return float(font_manager.FontProperties(size=mpl.rcParams[setting]).get_size_in_points())


def letters_in(inches: float, setting: str = "figure.labelsize") -> int:
    """About how many fit, at the size that this setting of Matplotlib gives."""
    return max(int(inches * 72 / (0.58 * _points(setting))), 4)


def inches_of(texts: Any) -> float:
    """About the width of the longest line among these labels of ticks."""
    longest = max((len(line) for text in texts for line in text.split("\n")), default=0)
    return longest * 0.58 * small_points() / 72


def wrapped(text: str, width: int = 22, lines: int = 3) -> str:
    """All text that is the user's passes through here or `one_line`, and so stays text."""
    if len(parts := wrap(text, width)) > lines:
        parts = wrap(_shortened(text, (width - 1) * lines), width, max_lines=lines, placeholder="…")
    return figure_text("\n".join(parts))


def one_line(text: str, width: int = 26) -> str:
    return figure_text(_shortened(text, width))


def _shortened(text: str, width: int) -> str:
    """In the middle, as names in a series differ at their ends."""
    plain = plain_text(text)
    return f"{plain[: width // 2]}…{plain[-width // 2 + 1 :]}" if len(plain) > width else text


def marks_at(place: int) -> Marks:
    colours = mpl.rcParams["axes.prop_cycle"].by_key().get("color", COLOURS)
    return {"color": colours[place % len(colours)], "marker": MARKERS[place % len(MARKERS)]}


def marks_of(method: str, results: Results) -> Marks:
    """A method's colour and marker go by its place in the config, so all figures agree."""
    own = results["style"]["colours"].get(method)
    return marks_at(results["places"][method]) | ({"color": own} if own else {})


def variation(place: int) -> Marks:
    """Tells apart the lines of one method, which share its colour and marker."""
    fills, dashes = ["full", "none", "left"], ["-", "--", ":"]
    return {"fillstyle": fills[place % 3], "linestyle": dashes[place % 3]}

"""A method against its settings: a line for one parameter, and a heat map for more."""

import json
from itertools import compress

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from habos_core.study.plots import parts, style
from habos_core.study.results import Results

KEY = ["dataset", "method", "encoding", "k_mode", "params"]
MAX_CURVES, MAX_HEAT_MAPS = 20, 6


def _settings_table(results: Results) -> pd.DataFrame:
    summary = results["summary"][results["summary"]["method"].isin(results["swept"])]
    picks = summary[summary["selection"] == summary["method"].map(results["picks"])]
    picks = picks[KEY].assign(picked_by=picks["selection"])
    score = [f"{results['metric']}_{end}" for end in ("mean", "min", "max")]
    lines = parts.measured(summary[summary["selection"] == "grid"], results, score)
    lines = lines.merge(picks, "left", KEY).fillna({"picked_by": ""})
    lines = lines.sort_values("k_mode", kind="stable")
    lines = lines.drop_duplicates(["dataset", "method", "encoding", "params"])
    return lines[[*KEY, "measure", "mean", "min", "max", "picked_by"]]


def thresholds_table(results: Results) -> pd.DataFrame:
    return _settings_table(results)


def grid_table(results: Results) -> pd.DataFrame:
    table = _settings_table(results)
    return table[table["encoding"] == table.groupby("method")["encoding"].transform("first")]


def _in_panels(table: pd.DataFrame, results: Results, most: int) -> pd.DataFrame:
    """A panel for each data set and method; if those are too many, the mean over data sets."""
    titles = table["method"].map(results["titles"])
    if len(table.groupby(["dataset", "method"])) > most:
        panel = titles + f", {table['dataset'].nunique()} data sets"
    else:
        panel = table["dataset"] + (": " + titles if titles.nunique() > 1 else "")
    table = table.assign(panel=panel, picks=table["picked_by"] != "")
    groups = table.groupby(["panel", "method", "encoding", "params"], sort=False, as_index=False)
    table = groups.agg(dict.fromkeys(["mean", "min", "max", "picks"], "mean"))
    most_picks = table.groupby(["panel", "encoding"])["picks"].transform("max")
    return table.assign(picked=(table["picks"] == most_picks) & (most_picks > 0))


def _values(params: str, keys: list[str]) -> str:
    return ", ".join(str(json.loads(params)[key]) for key in keys)


def draw_thresholds(table: pd.DataFrame, results: Results) -> Figure:
    measure, table = table["measure"].iloc[0], _in_panels(table, results, MAX_CURVES)
    methods, encodings = table["method"].unique(), [*filter(None, table["encoding"].unique())]
    figure, panels = parts.panels(
        table, "panel", results, 1.5, sharey=True, sharex=len(methods) == 1
    )
    for ax, part in panels:
        method = part["method"].iloc[0]
        params = pd.Index(table.loc[table["method"] == method, "params"].unique())
        part = part.assign(place=params.get_indexer(part["params"])).sort_values("place")
        marks = style.marks_of(method, results)
        for encoding, points in part.groupby("encoding", sort=False):
            variation = style.variation(encodings.index(encoding) if encoding else 0)
            parts.band(ax, points, "place", ["min", "max"], marks["color"])
            label = results["titles"][method] * (len(methods) == 1 and len(encodings) < 2)
            parts.line(ax, points, "place", "mean", label, **marks | variation)
        if len(encodings) > 1:
            parts.key_of_variations(ax, [f"absent: {encoding}" for encoding in encodings])
        if len(picks := part[part["picked"]]):
            label = f"picked by {results['index_titles'][results['picks'][method]]}"
            ax.plot(picks["place"], picks["mean"], "ko", ms=8, mfc="none", label=label)
        inches = (figure.get_figwidth() - 0.7) / ax.get_gridspec().ncols / (len(params) + 0.5)  # type: ignore[union-attr]
        texts = [_values(each, results["grids"][method]) for each in params]
        parts.set_categories(ax, np.arange(len(params)), texts, inches)
        ax.margins(0.08)
    parameters = dict.fromkeys(results["grids"][method][0] for method in methods)
    return parts.finish(figure, ", ".join(parameters), measure)


def draw_grid(table: pd.DataFrame, results: Results) -> Figure:
    measure, table = table["measure"].iloc[0], _in_panels(table, results, MAX_HEAT_MAPS)
    settings = list(zip(table["params"], table["method"].map(results["grids"]), strict=True))
    table = parts.shaded(table.assign(score=table["mean"], is_best=False), results["sign"])
    table["row"] = [_values(params, keys[:-1]) for params, keys in settings]
    table["column"] = [_values(params, keys[-1:]) for params, keys in settings]
    rows = table.groupby("panel")["row"].nunique().max()
    figure, panels = parts.panels(table, "panel", results, rows * parts.row_height(rows) + 0.7, 2.1)
    for ax, part in panels:
        inches = figure.get_figwidth() / ax.get_gridspec().ncols  # type: ignore[union-attr]
        inches -= style.inches_of(part["row"]) + 0.35
        parts.heat_map(ax, part, part["row"], part["column"], inches)
        corners = zip(*(pd.factorize(part[side])[0] for side in ("column", "row")), strict=True)
        for corner in compress(corners, part["picked"]):
            ax.add_patch(
                Rectangle(corner, 1, 1, fill=False, ec=style.COLOURS[1], lw=2, clip_on=False)
            )
        *down, across = results["grids"][part["method"].iloc[0]]
        ax.set(xlabel=style.wrapped(across), ylabel=style.wrapped(", ".join(down), 20))
    titles = ", ".join(results["titles"][method] for method in table["method"].unique())
    figure.suptitle(
        style.wrapped(f"{measure} of {titles}", style.letters_in(figure.get_figwidth()))
    )
    return figure

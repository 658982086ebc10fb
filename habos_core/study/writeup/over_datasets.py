"""The tables of means over the data sets."""

from functools import partial
from typing import Any

import pandas as pd

from habos_core.methods.validity.external import HEADLINE
from habos_core.study.results import (
    HELPERS,
    Results,
    in_order_of_methods,
    index_title,
    standings,
    untuned,
)
from habos_core.study.stats.sweeps import slopes
from habos_core.study.writeup.tables import (
    DASH,
    FAILED,
    Cell,
    Sheet,
    best_in_bold,
    mean_cells,
    number,
    p_value,
    rank_cells,
    seconds,
    without_empty_columns,
)
from habos_core.study.writeup.titles import capitalised


def leaderboard_sheet(results: Results, k: str = "") -> Sheet:
    """A block for each k, or for the one that is given."""
    table, blocks = standings(results["comparison"], k), []
    for mode, means in table.groupby("k", sort=False):
        rest = untuned(results, mode).set_index("variant").reindex(means["variant"])
        columns = [
            [Cell(mode * (table["k"].nunique() > 1)), *[Cell("")] * (len(means) - 1)],
            [Cell(x.short_title, mark=FAILED * (x.failed_runs > 0)) for x in means.itertuples()],
            mean_cells(means),
            list(map(_interval, means.itertuples())),
            mean_cells(rest),
            rank_cells(means),
            best_in_bold(means["best_on"], 1, str),
            best_in_bold(means["seconds"], -1, seconds),
        ]
        blocks.append([list(row) for row in zip(*columns, strict=True)])
    title = results["metric_title"]
    header = ["k", "Method", f"Mean {title}", "95% interval", "Not tuned on"]
    frame = table[["k", "variant", "mean", "ci_low", "ci_high", "mean_rank", "best_on", "seconds"]]
    return without_empty_columns(Sheet([*header, "Mean rank", "Wins", "Time (s)"], blocks, frame))


def metrics_sheet(results: Results) -> Sheet:
    """The metrics side by side, in the order of the first."""
    table, blocks = standings(results["comparison"]), []
    for k, contest in table.groupby("k", sort=False):
        first = contest.drop_duplicates("variant")
        rows: list[list[Cell]] = []
        for title in first["short_title"]:
            rows.append([_first_only(k * (table["k"].nunique() > 1), rows), Cell(title)])
        for _, means in contest.groupby("metric", sort=False):
            means = means.set_index("variant").loc[first["variant"]]
            cells = (mean_cells(means), rank_cells(means), means.itertuples())
            for row, mean, rank, line in zip(rows, *cells, strict=True):
                row += [mean, rank, *_against_focus(line)]
        blocks.append(rows)
    header = ["k", "Method"]
    for metric in results["metrics"]:
        header += [capitalised(results["index_titles"][metric]), "Rank", "W/T/L", "p"]
    frame = table[
        ["metric", "k", "variant", "mean", "mean_rank", "wins", "ties", "losses", "p_value"]
    ]
    return without_empty_columns(Sheet(header, blocks, frame))


def comparison_sheet(results: Results, name: str) -> Sheet:
    """A block for each metric and k; in `kinds` and `tuning`, for each part of the data sets."""
    table, blocks = results[name], []
    shown = table if name == "comparison" else standings(table)
    parts = shown.get("kind", shown.get("tuned_on", pd.Series("", shown.index)))
    shown = shown.assign(part=parts.map(lambda x: {True: "yes", False: "no"}.get(x, x)))
    for (metric, k, part), block in shown.groupby(["metric", "k", "part"], sort=False):
        rows: list[list[Cell]] = []
        index = results["index_titles"][metric] * (len(results["metrics"]) > 1)
        for line, mean, rank in zip(
            block.itertuples(), mean_cells(block), rank_cells(block), strict=True
        ):
            rows.append(
                [
                    *(_first_only(text, rows) for text in (index, k, part, str(line.datasets))),
                    Cell(line.title if name == "comparison" else line.short_title),
                    mean,
                    *(_interval(line), rank, Cell(str(line.failed_runs), True)),
                    *_against_focus(line),
                ]
            )
        blocks.append(rows)
    first, *others = results["metrics"]
    mean_of = "Mean" if others else f"Mean {results['index_titles'][first]}"
    part = {"comparison": "", "kinds": "Kind", "tuning": "Tuned on"}[name]
    header = ["Index", "k", part, "Data sets", "Method", mean_of, "95% interval", "Mean rank"]
    sheet = Sheet([*header, "Failed runs", "W/T/L", "p"], blocks, table.drop(columns=HELPERS))
    return without_empty_columns(sheet)


def overview_sheet(results: Results) -> Sheet:
    """A row for all data sets, for each kind, and for those that HABOS+ was tuned on or not."""
    kinds, tuning = results["kinds"], results["tuning"]
    kinds = kinds if kinds["kind"].nunique() > 1 else kinds.head(0)
    tuning = tuning if tuning["tuned_on"].nunique() > 1 else tuning.head(0)
    names = {True: "{} that HABOS+ was tuned on", False: "{} that it was not"}
    parts = [
        results["comparison"].assign(tables="all {}"),
        kinds.assign(tables="{} " + kinds["kind"].astype(str)),
        tuning.assign(tables=tuning["tuned_on"].map(names)),
    ]
    table = standings(pd.concat(parts))
    table = table.assign(tables=list(map(str.format, table["tables"], table["datasets"])))
    titles, rows = list(table["short_title"].unique()), []
    for name, part in table.groupby("tables", sort=False):
        first, *second = (
            mean_cells(means.set_index("short_title").reindex(titles), 2)
            for _, means in part.groupby("k", sort=False)
        )
        cells = first
        for others in second:
            cells = [a._replace(second=b) for a, b in zip(first, others, strict=True)]
        rows.append([Cell(name), *cells])
    frame = table[["tables", "k", "variant", "mean"]]
    return Sheet(["Data sets", *titles], [rows] * bool(rows), frame)


def validity_summary_sheet(results: Results) -> Sheet:
    table, title = results["validity_summary"], results["metric_title"]
    external = list(dict.fromkeys([results["metric"], *HEADLINE]))
    columns = [
        [Cell(index_title(results, *each)) for each in table[["index", "encoding"]].to_numpy()],
        *(best_in_bold(table[f"spearman_{x}"], 1, partial(number, decimals=2)) for x in external),
        best_in_bold(table[f"{results['metric']}_lost"], -1, partial(number, decimals=2)),
        [
            Cell(f"{x.finds_true_k} of {x.chooses_k}" * bool(x.chooses_k), True)
            for x in table.itertuples()
        ],
    ]
    header = [f"Correlation with {results['index_titles'][name]}" for name in external]
    rows = [list(row) for row in zip(*columns, strict=True)]
    header = ["Index", *header, f"{capitalised(title)} lost", "Finds the true k"]
    return without_empty_columns(Sheet(header, [rows] * bool(rows), table))


def slopes_sheet(results: Results, sweeps: list[dict[str, Any]]) -> Sheet:
    """A row for each method, and a column for each sweep."""
    table = slopes(results, sweeps)
    names = table["parameter"].where(
        table.groupby("parameter")["sweep"].transform("nunique") == 1,
        table["parameter"] + ", " + table["sweep"],
    )
    cells = dict(zip(zip(table["short_title"], names, strict=True), table["slope"], strict=True))
    rows = [
        [
            Cell(title),
            *(Cell(number(cells.get((title, x)), 2) or DASH, True) for x in names.unique()),
        ]
        for title in in_order_of_methods(table, results)["short_title"].unique()
    ]
    header = ["Method", *(f"Slope in {name}" for name in names.unique())]
    return Sheet(header, [rows] * bool(rows), table.drop(columns="short_title"))


def _against_focus(line: Any) -> list[Cell]:
    if pd.isna(line.wins):
        return [Cell("", True)] * 2
    p = "too few" if line.too_few else p_value(line.p_value)
    return [Cell(f"{line.wins}/{line.ties}/{line.losses}", True), Cell(p, True)]


def _interval(line: Any) -> Cell:
    ends = [] if line.crashed else [number(line.ci_low), number(line.ci_high)]
    return Cell(" to ".join(filter(None, ends)), True)


def _first_only(text: str, rows: list[Any]) -> Cell:
    return Cell("" if rows else text)

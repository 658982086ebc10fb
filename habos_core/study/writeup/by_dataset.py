"""The tables with a row for each data set."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from habos_core.study.results import (
    Results,
    entrants,
    in_order_of_methods,
    standings,
    untuned,
)
from habos_core.study.stats.estimated_k import estimates, recovery
from habos_core.study.stats.variants import against_focus
from habos_core.study.writeup.tables import (
    DASH,
    FAILED,
    SIGNIFICANT,
    TUNED,
    Cell,
    Sheet,
    best_in_bold,
    mean_cells,
    number,
    p_value,
    rank_cells,
    seconds,
    signed,
)

MAX_METHODS_AT_THREE_DECIMALS = 7


def results_sheet(results: Results, k: str) -> Sheet:
    lines = entrants(results, k)
    decimals = 3 if lines["variant"].nunique() <= MAX_METHODS_AT_THREE_DECIMALS else 2

    def cell(line: Any) -> Cell:
        if line.crashed:
            return Cell("failed", True, mark=FAILED)
        marks = SIGNIFICANT * line.is_significant + FAILED * (line.unscored > 0)
        texts = number(line.score, decimals), number(line.score_sd, decimals)
        return Cell(texts[0], True, line.is_best, texts[1], mark=marks)

    columns, body, frame = _by_dataset(lines, results, cell, "score")
    means = standings(results["comparison"], k).set_index("variant").reindex(columns.index)
    footer = [
        [Cell(_mean_of(means, results)), *mean_cells(means)],
        [Cell("Mean rank"), *rank_cells(means)],
    ]
    if len(rest := untuned(results, k)):
        rest = rest.set_index("variant").reindex(columns.index)
        footer.insert(1, [Cell(f"Mean without {TUNED}"), *mean_cells(rest)])
    return Sheet(["Data set", *columns["short_title"]], [body, footer] * bool(body), frame)


def ablation_sheet(results: Results, k: str) -> Sheet:
    """Each variant's score, with its difference from the full method's. Its CSV file has means."""
    lines = entrants(results, k)
    pairs = against_focus(lines, results).set_index(["dataset", "variant"])

    def cell(line: Any) -> Cell:
        if line.crashed:
            return Cell("failed", True, mark=FAILED)
        shown = Cell(number(line.score), True, line.is_best, mark=FAILED * (line.unscored > 0))
        if (line.dataset, line.variant) not in pairs.index:
            return shown
        difference, differs = pairs.loc[(line.dataset, line.variant), ["difference", "differs"]]
        marks = SIGNIFICANT * bool(differs) + shown.mark
        return shown._replace(difference=signed(difference), mark=marks)

    columns, body, _ = _by_dataset(lines, results, cell, "score")
    means = standings(results["comparison"], k).set_index("variant").reindex(columns.index)
    means["difference"] = -results["sign"] * means["mean_lead"]
    # Like the difference, they are the variant's.
    means = means.rename(columns={"wins": "losses", "losses": "wins"})
    tested = [line if pd.notna(line.wins) else None for line in means.itertuples()]
    texts: dict[str, Callable[[Any], str]] = {
        "Difference": lambda line: signed(line.difference),
        "W/T/L": lambda line: f"{line.wins}/{line.ties}/{line.losses}",
        "p": lambda line: "too few" if line.too_few else p_value(line.p_value),
    }
    footer = [[Cell(_mean_of(means, results)), *mean_cells(means)]] + [
        [Cell(name), *(Cell(text(line) if line else "", True) for line in tested)]
        for name, text in texts.items()
    ]
    shown = ["metric", "k", "datasets", "mean", "difference", "wins", "ties", "losses", "p_value"]
    frame = means[shown].reset_index()
    return Sheet(["Data set", *columns["short_title"]], [body, footer] * bool(body), frame)


def _mean_of(means: pd.DataFrame, results: Results) -> str:
    is_limited = results["limits"] and len(means)
    return f"Mean of {means['datasets'].max()}" if is_limited else "Mean"


def seconds_sheet(results: Results, k: str) -> Sheet:
    lines = results["variants"].query("ranked and k == @k")
    lines = lines[lines.groupby("variant")["seconds_mean"].transform("count") > 0]
    columns, body, frame = _by_dataset(
        lines,
        results | {"tuned_on": []},
        lambda line: Cell("failed" if line.crashed else seconds(line.seconds_mean), True),
        "seconds_mean",
    )
    means = standings(results["comparison"], k).set_index("variant").reindex(columns.index)
    footer = [[Cell("Geometric mean"), *best_in_bold(means["seconds"], -1, seconds)]]
    blocks = [body, footer] if means["seconds"].count() else [body] * bool(body)
    return Sheet(["Data set", *columns["short_title"]], blocks, frame)


def estimated_k_sheet(results: Results) -> Sheet:
    def cell(line: Any) -> Cell:
        if line.crashed:
            return Cell("failed", True)
        is_steady = line.n_clusters_min == line.n_clusters_max
        return Cell(number(line.n_clusters_mean, 0 if is_steady else 1), True, line.is_true_k)

    lines = estimates(results["variants"])
    columns, body, frame = _by_dataset(lines, results, cell, "n_clusters_mean")
    true_k = lines.drop_duplicates("dataset")["true_k"]
    frame.insert(1, "true_k", true_k.array)
    for row, k in zip(body, true_k, strict=True):
        row.insert(1, Cell(number(k, 0), True))
    found, blank = recovery(lines, results["limits"]).reindex(columns.index), Cell("", True)
    footer = [
        [Cell("True k found"), blank, *best_in_bold(found["hits"], 1, partial(number, decimals=0))],
        [Cell("Mean error"), blank, *best_in_bold(found["error"], -1, partial(number, decimals=2))],
    ]
    blocks = [body, footer] if true_k.count() else [body] * bool(body)
    return Sheet(["Data set", "True k", *columns["short_title"]], blocks, frame)


def datasets_sheet(results: Results) -> Sheet:
    table = results["datasets"]
    counts = {"Rows": "rows", "Nominal": "nominal", "Ordinal": "ordinal"}
    counts |= {"Numeric": "measurement", "Classes": "true_k"}
    rows = [
        [
            Cell(results["dataset_titles"][line["dataset"]], mark=TUNED * line["tuned_on"]),
            Cell("control" if line["control"] else line["kind"]),
            *(Cell(number(line[column], 0), True) for column in counts.values()),
            Cell(f"{line['missing']:.1%}", True),
            Cell(line["source"]),
        ]
        for line in table.to_dict("records")
    ]
    return Sheet(["Data set", "Kind", *counts, "Missing", "Source"], [rows], table)


def _by_dataset(
    lines: pd.DataFrame, results: Results, cell: Callable[[Any], Cell], column: str
) -> tuple[pd.DataFrame, list[list[Cell]], pd.DataFrame]:
    """A row per data set and a column per variant: the variants, the cells and their numbers."""
    columns = in_order_of_methods(lines, results).drop_duplicates("variant").set_index("variant")
    cells = {(line.dataset, line.variant): cell(line) for line in lines.itertuples()}
    datasets = lines["dataset"].unique()
    rows = [
        [
            Cell(results["dataset_titles"][name], mark=TUNED * (name in results["tuned_on"])),
            *(cells.get((name, variant), Cell(DASH, True)) for variant in columns.index),
        ]
        for name in datasets
    ]
    numbers = lines.pivot(index="dataset", columns="variant", values=column)
    numbers = numbers.reindex(index=datasets, columns=columns.index)
    names = columns["method"].where(~columns["method"].duplicated(keep=False), columns.index)
    numbers.columns = list(names.replace({"dataset": "dataset ", "true_k": "true_k "}))
    return columns, rows, numbers.reset_index()

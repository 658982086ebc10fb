"""What a study writes, what its rules are told, and what it says when it ends."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Any

from habos_core.study.config import Study
from habos_core.study.datasets.dataset import Dataset
from habos_core.study.figures import planned_figures, unit_of
from habos_core.study.methods.built_in import BUILT_IN
from habos_core.study.methods.entries import Method
from habos_core.study.names import slug
from habos_core.study.references import citation_key, short_source
from habos_core.study.stats.columns import built_in_titles, signs
from habos_core.study.tuning import TUNED_ON
from habos_core.study.writeup.text import with_maths

SCORES = ["runs", "summary", "candidates", "failures", "history"]
LONG_TABLES = ["runs", "candidates", "failures"]  # as CSV only
# Frames that are also tables, and tables that are laid out from other frames.
TABLES = [
    *("datasets", "comparison", "kinds", "tuning", "tests", "ari", "controls", "summary"),
    *("validity", "validity_summary"),
]
LAID_OUT = ["leaderboard", "metrics", "overview", "estimated_k"]
FRAMES = [
    *LONG_TABLES,
    *TABLES,
    "history",
    "variants",
    "pairs",
    "stability_pairs",
    "validity_counted",
]


def planned_sheets(study: Study) -> dict[str, dict[str, str]]:
    """By file name, the arguments of `sheet_of`. The first k and metric need not be named."""
    sheets = {name: {"table": name} for name in (*TABLES, *LAID_OUT)}
    for k in study.k:
        ending = f"_{k}" * (k != study.k[0])
        sheets |= {table + ending: {"table": table, "k": k} for table in ("results", "seconds")}
        for metric in study.metrics:
            sheets[f"results_{slug(metric)}{ending}"] = {
                "table": "results",
                "k": k,
                "metric": metric,
            }
    return sheets


def table_files(study: Study) -> list[str]:
    shown = [f"{name}.{kind}" for name in planned_sheets(study) for kind in ("csv", "md", "tex")]
    return [*shown, *(f"{name}.csv" for name in LONG_TABLES)]


def scoring_settings(study: Study, method: Method) -> dict[str, Any]:
    searches_k = len(method.grid.get("n_clusters", [])) > 1
    grid = {"pick": method.pick or study.pick, "metric": study.metrics[0], "searches_k": searches_k}
    indices = [index.model_dump(exclude={"title"}) for index in study.indices]
    return {"grid": grid if method.grid else None, "indices": indices} | study.model_dump(
        include={"max_clusters", "encodings"}
    )


def table_settings(study: Study) -> dict[str, Any]:
    """All that the tables and figures need of the config."""
    settings = study.model_dump(include={"encodings", "max_clusters", "k", "focus", "indices"})
    built_in = {x: [each.name for each in study.methods if each.built_in == x] for x in BUILT_IN}
    tuned_on = [
        each.name
        for each in study.datasets
        if built_in["habos_plus"] and each.catalogue_name in TUNED_ON
    ]
    return settings | {
        "metrics": study.metrics,
        "signs": signs(settings["indices"]),
        "index_titles": built_in_titles()
        | {x.name: with_maths(x.title or "") or x.name for x in study.indices},
        "order": [[each.name for each in listed] for listed in (study.datasets, study.methods)],
        "units": {each.name: unit_of(each) for each in study.datasets},
        "control_names": [each.name for each in study.datasets if each.is_control],
        "sources": {each.name: each.source or _source(each) for each in study.datasets},
        "tuned_on": tuned_on,
        "titles": {x.name: with_maths(x.title or "") or x.shown_name for x in study.methods},
        "picks": {each.name: each.pick or study.pick for each in study.methods if each.grid},
        "grids": {each.name: each.varied for each in study.methods if each.grid},
        "built_in": built_in,
        "sweeps": study.sweeps(),
        "scores": SCORES,
        "long_tables": LONG_TABLES,
        "sheets": planned_sheets(study),
        "figures": planned_figures(study),
    }


def report_settings(study: Study) -> dict[str, Any]:
    """With what only the write-up tells."""
    return table_settings(study) | {
        "citations": {each.name: [*map(citation_key, each.citations)] for each in study.methods},
        "catalogue_names": [each.catalogue_name for each in study.datasets if each.entry],
        "has_planted": any(each.planted for each in study.datasets),
        "stored": [each.name for each in study.methods if each.labels],
        "params": {each.name: each.params for each in study.methods if each.params},
        "grid_values": {each.name: each.grid for each in study.methods if each.grid},
    }


def _source(dataset: Dataset) -> str:
    return short_source(dataset.entry) if dataset.entry else "planted" * bool(dataset.planted)


def closing_message(folder: str) -> str:
    lines, reasons = [""], defaultdict(list)
    with Path(folder, "tables/failures.csv").open(encoding="utf-8", newline="") as failures:
        for run in csv.DictReader(failures):
            what = f"index {run['index']} on {run['method']}" if run["index"] else run["method"]
            reasons[what, run["dataset"], run["status"]].append(" ".join(run["reason"].split()))
    for (what, dataset, status), each in reasons.items():
        lines.append(f"FAILED: {what}, {dataset}: {len(each)} x {status}: {each[0][:200]}")
    if reasons:
        lines.append("To retry just these, run the same study with: habos run --retry-failed\n")
    places = {
        "Tables": "tables/",
        "Figures": "figures/",
        "Paper": "experiments.tex",
        "Report": "report.html",
    }
    return "\n".join(
        [*lines, *(f"{what + ':':9}{folder}/{place}" for what, place in places.items())]
    )

"""What a study's rules are told, and what it says when it ends."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Any

from habos_core.study.config import Study
from habos_core.study.datasets.dataset import Dataset
from habos_core.study.experiments.entry import Experiment, plain_tables
from habos_core.study.jobs.job import key_of
from habos_core.study.jobs.sources import source_hash
from habos_core.study.methods.built_in import BUILT_IN
from habos_core.study.methods.entries import Method
from habos_core.study.names import slug
from habos_core.study.references import citation_key, short_source
from habos_core.study.stats.columns import built_in_titles, signs
from habos_core.study.tuning import TUNED_ON
from habos_core.study.writeup.titles import with_maths


def scoring_settings(study: Study) -> dict[str, dict[str, Any]]:
    """By method. A grid gets a line in hindsight for each metric that is first somewhere."""
    parts = [study, *(part for _, part in study.parts())]
    common = study.model_dump(include={"max_clusters", "encodings"}) | {
        "indices": [index.model_dump(exclude={"title"}) for index in study.indices],
        "internal_metrics": sorted({name for part in parts for name in part.internal_metrics}),
    }

    def grid(method: Method) -> dict[str, Any]:
        return {
            "pick": method.pick or study.pick,
            "metrics": sorted({part.metrics[0] for part in parts}),
            "searches_k": len(method.grid.get("n_clusters", [])) > 1,
        }

    return {
        each.name: common | {"grid": grid(each) if each.grid else None} for each in study.methods
    }


def scoring_key(settings: dict[str, Any]) -> str:
    """Stands for all that a method's summary depends on, besides its runs."""
    return key_of(settings, source_hash("habos_core.study.stats.summary"))


def study_settings(study: Study) -> dict[str, Any]:
    """All that the tables, figures and text need of the config: for the whole, and each experiment.

    Each of these has its files in a `folder` of tables/, figures/ and frames/. Without
    `experiments` all share the top folder, and so their frames.
    """
    whole = _settings(study.needed(), study) | {"folder": "", "figures": {}}
    whole["sheets"] = plain_tables("datasets", "summary")
    experiments = [_settings(part, study) | _experiment(each, part) for each, part in study.parts()]
    return {"whole": whole, "experiments": experiments}


def _experiment(experiment: Experiment, part: Study) -> dict[str, Any]:
    kind, is_declared = experiment.module, bool(part.experiments)
    is_named = is_declared and experiment.name != experiment.kind
    return {
        "name": experiment.name,
        "kind": experiment.kind,
        "title": with_maths(experiment.title or "")
        or kind.TITLE + f": {experiment.name}" * is_named,
        "folder": f"{slug(experiment.name)}/" * is_declared,
        "sheets": kind.tables(part),
        "figures": kind.figures(part),
    }


def _settings(part: Study, study: Study) -> dict[str, Any]:
    settings = part.model_dump(include={"encodings", "max_clusters", "k", "focus", "indices"})
    built_in = {x: [each.name for each in part.methods if each.built_in == x] for x in BUILT_IN}
    datasets = [each.name for each in part.datasets]
    limits = {each.name: [*filter(each.runs_on, datasets)] for each in part.methods}
    tuned_on = [
        each.name
        for each in part.datasets
        if built_in["habos_plus"] and each.catalogue_name in TUNED_ON
    ]
    return settings | {
        "metrics": part.metrics,
        "internal_metrics": part.internal_metrics,
        "signs": signs(settings["indices"]),
        "index_titles": built_in_titles()
        | {x.name: with_maths(x.title or "") or x.name for x in part.indices},
        "dataset_titles": {each.name: each.shown_name for each in study.datasets},
        "units": {each.name: each.unit for each in part.datasets},
        "control_names": [each.name for each in part.datasets if each.is_control],
        "sources": {each.name: each.source or _source(each) for each in part.datasets},
        "catalogue_names": [each.catalogue_name for each in part.datasets if each.entry],
        "tuned_on": tuned_on,
        "titles": {x.name: with_maths(x.title or "") or x.shown_name for x in part.methods},
        "places": {each.name: place for place, each in enumerate(study.methods)},
        "limits": {name: own for name, own in limits.items() if own != datasets},
        "picks": {each.name: each.pick or part.pick for each in part.methods if each.grid},
        "grids": {each.name: each.varied for each in part.methods if each.grid},
        "built_in": built_in,
        # A job's key ignores the order of a dictionary, so it is also given as lists.
        "order": [datasets, [*limits]],
    }


def setup_settings(study: Study) -> dict[str, Any]:
    """What only the account of the set-up tells."""
    study = study.needed()
    return {
        "name": study.name,
        "citations": {each.name: [*map(citation_key, each.citations)] for each in study.methods},
        "has_planted": any(each.planted for each in study.datasets),
        "stored": [each.name for each in study.methods if each.labels],
        "params": {each.name: each.params for each in study.methods if each.params},
        "grid_values": {each.name: each.grid for each in study.methods if each.grid},
        "page_columns": study.style.columns,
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

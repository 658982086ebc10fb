"""Run time against the size of the table."""

from typing import Any

from habos_core.errors import InputError
from habos_core.study.config import Study
from habos_core.study.datasets.entries import sweeps_among
from habos_core.study.experiments.entry import (
    Experiment,
    Plans,
    figure,
    plain_tables,
    results_tables,
    table_by_k,
)

TITLE = "Scalability"
EVERY_METRIC = False
SIZES = ["rows", "columns", "measurements", "categories", "irrelevant", "k"]


def check(_experiment: Experiment, study: Study) -> None:
    if not _sweeps(study):
        raise InputError(
            f"datasets: a scalability needs a sweep over one of {', '.join(SIZES)}, with sizes "
            "above 0. Name a data set such as {name: large, planted: {rows: [1000, 4000, 16000]}}"
        )
    if all(method.labels for method in study.methods):
        raise InputError("methods: stored labels have no run time")


def tables(study: Study) -> Plans:
    plans = {"slopes": {"table": "slopes", "sweeps": _sweeps(study)}}
    return plans | table_by_k("seconds", study) | results_tables(study) | plain_tables("summary")


def figures(study: Study) -> Plans:
    plans, sweeps = Plans(), _sweeps(study)
    for size in (sweep["parameter"] for sweep in sweeps):
        [plans[f"sweeps_{size}"]] = figure(
            "scalability", "curves", parameter=size, sweeps=sweeps
        ).values()
    return plans


def _sweeps(study: Study) -> list[dict[str, Any]]:
    """A size of 0 has no place on a logarithmic axis."""
    sweeps = (
        sweep | {"values": {name: size for name, size in sweep["values"].items() if size > 0}}
        for sweep in sweeps_among(study.datasets)
        if sweep["parameter"] in SIZES
    )
    return [sweep for sweep in sweeps if len(set(sweep["values"].values())) > 1]

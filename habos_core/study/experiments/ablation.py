"""Variants of a method, each against the full method, which is listed first."""

from habos_core.errors import InputError
from habos_core.study.config import Study
from habos_core.study.experiments.entry import (
    Experiment,
    Plans,
    check_is_scored,
    figure,
    for_each_metric,
    plain_tables,
    results_tables,
    table_by_k,
)

TITLE = "Ablation"
EVERY_METRIC = True


def check(experiment: Experiment, study: Study) -> None:
    if len(study.methods) < 2:
        raise InputError("methods: an ablation needs the full method, and then a variant or more")
    if experiment.focus not in (None, study.focus):
        raise InputError("focus: an ablation tests its first method, so list the full one first")
    check_is_scored(study)


def tables(study: Study) -> Plans:
    plans = results_tables(study) | plain_tables("comparison", "tests", "summary")
    for metric in (None, *study.metrics[1:]):
        plans |= table_by_k("ablation", study, metric)
    return plans


def figures(study: Study) -> Plans:
    return for_each_metric(study, figure("ablation", "methods"))

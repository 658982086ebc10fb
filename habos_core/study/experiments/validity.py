"""Internal indices against external ones, on the partitions that the methods found."""

from habos_core.errors import InputError
from habos_core.study.config import Study
from habos_core.study.experiments.entry import (
    Experiment,
    Plans,
    check_is_scored,
    figure,
    for_each_metric,
    plain_tables,
)

TITLE = "Internal indices"
EVERY_METRIC = False


def check(_experiment: Experiment, study: Study) -> None:
    if internal := study.internal_metrics:
        raise InputError(f"metric: a validity needs an external index, and {internal[0]} is not")
    check_is_scored(study)


def tables(_study: Study) -> Plans:
    return plain_tables("validity", "validity_summary")


def figures(study: Study) -> Plans:
    plans = for_each_metric(study, figure("validity", "indices")) if study.scored else {}
    if any(method.built_in == "habos" for method in study.methods):
        if "chosen" in study.k:
            plans |= figure("levels", "indices")
        plans |= figure("dendrogram", "examples") | figure("after_figure_1", "examples")
    return plans

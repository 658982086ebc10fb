"""The score as a table gets worse: with noise, missing cells or irrelevant columns."""

from habos_core.errors import InputError
from habos_core.study.config import Study
from habos_core.study.datasets.entries import sweeps_among
from habos_core.study.experiments.entry import (
    Experiment,
    Plans,
    check_is_scored,
    figure,
    for_each_metric,
    plain_tables,
    results_tables,
)

TITLE = "Robustness"
EVERY_METRIC = False


def check(_experiment: Experiment, study: Study) -> None:
    check_is_scored(study)
    if not sweeps_among(study.scored):
        raise InputError(
            "datasets: a robustness needs a sweep. Name a data set such as "
            "{name: noisy, use: zoo, degrade: {noise: [0, 0.2, 0.4]}}"
        )


def tables(study: Study) -> Plans:
    return results_tables(study) | plain_tables("summary")


def figures(study: Study) -> Plans:
    """Without `experiments` there is no scalability, so these figures also show the time."""
    plans, sweeps = Plans(), sweeps_among(study.scored)
    settings = {"sweeps": sweeps, "with_time": not study.experiments}
    for parameter in (sweep["parameter"] for sweep in sweeps):
        plans |= figure("sweeps", "curves", parameter, parameter=parameter, **settings)
    return for_each_metric(study, plans)

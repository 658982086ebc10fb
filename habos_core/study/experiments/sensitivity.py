"""A method's score along the parameters of its grid, and its convergence."""

from habos_core.errors import InputError
from habos_core.study.config import Study
from habos_core.study.experiments.entry import (
    Experiment,
    Plans,
    figure,
    for_each_metric,
    plain_tables,
)

TITLE = "Sensitivity"
EVERY_METRIC = False


def check(_experiment: Experiment, study: Study) -> None:
    if not any(method.grid for method in study.methods):
        raise InputError(
            "methods: a sensitivity needs a method with a grid, such as grid: {alpha: [0.1, 1, 10]}"
        )


def tables(_study: Study) -> Plans:
    return plain_tables("summary")


def figures(study: Study) -> Plans:
    plans, swept = Plans(), [method for method in study.methods if method.grid]
    by_figure = {
        "thresholds": [each.name for each in swept if len(each.varied) == 1],
        "grid": [each.name for each in swept if len(each.varied) > 1],
    }
    for name, methods in by_figure.items():
        if study.experiments:  # each method has a figure, and the first one the plain name
            for place, method in enumerate(methods):
                plans |= figure(name, "grids", method * bool(place), swept=[method])
        elif methods:
            plans |= figure(name, "grids", swept=methods)
    # Whether a user's estimator has a `history_` shows only when it has run.
    iterates = any(method.built_in == "habos_plus" for method in study.methods)
    return for_each_metric(study, plans) | figure("convergence", "curves", if_any=not iterates)

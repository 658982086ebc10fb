"""A t-SNE map of each data set, coloured by its classes and by each method's clusters."""

from habos_core.study.config import Study
from habos_core.study.experiments.entry import Experiment, Plans, figure, results_tables

TITLE = "Embedding"
EVERY_METRIC = False


def check(_experiment: Experiment, _study: Study) -> None:
    """Any data sets and methods will do."""


def tables(study: Study) -> Plans:
    return results_tables(study)


def figures(study: Study) -> Plans:
    plans = Plans()
    for name in (dataset.name for dataset in study.datasets):
        plans |= figure("embedding", "embedding", name * (len(study.datasets) > 1), dataset=name)
    return plans

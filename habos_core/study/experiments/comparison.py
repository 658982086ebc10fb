"""Methods against each other: means, ranks and tests over the data sets."""

from habos_core.study.config import Study
from habos_core.study.experiments.entry import (
    Experiment,
    Plans,
    figure,
    for_each_metric,
    plain_tables,
    results_tables,
    table_by_k,
)
from habos_core.study.results import MIN_DATASETS

TITLE = "Comparison"
EVERY_METRIC = True
MAX_COLUMNS = 14  # of a heat map; past this, each k has its own


def check(_experiment: Experiment, _study: Study) -> None:
    """Any data sets and methods will do."""


def tables(study: Study) -> Plans:
    return (
        plain_tables("leaderboard", "metrics", "overview", "comparison", "kinds", "tuning", "tests")
        | plain_tables("datasets", "summary", "ari", "estimated_k", "controls")
        | results_tables(study)
        | table_by_k("seconds", study)
    )


def figures(study: Study) -> Plans:
    scored, plans = study.scored, Plans()
    if len({each.unit for each in scored}) >= MIN_DATASETS and len(study.methods) > 1:
        plans |= for_each_metric(study, figure("critical_difference", "methods"))
    if len(scored) > 1:
        is_wide = len(study.methods) * len(study.k) > MAX_COLUMNS
        plans |= figure("scores", "overview", shown_k=study.k[:1] if is_wide else study.k)
        for k in study.k[1:] if is_wide else []:
            plans |= figure("scores", "overview", k, shown_k=[k])
    # What kind a user's table is shows only when it is read.
    if len({x.planted.kind if x.planted else x.entry.get("kind", x.unit) for x in scored}) > 1:
        plans |= figure("kinds", "overview")
    if scored and not all(method.labels for method in study.methods):
        plans |= figure("runtime", "overview")
    repeated = {x.built_in for x in study.methods if x.labels or (x.orders or study.orders) > 1}
    if repeated or len(scored) < 2:
        plans |= figure("orders", "methods")
    rivals, present = {"habos", "cabosfv_c"}, {method.built_in for method in study.methods}
    if scored and rivals <= present:
        plans |= figure("habos_accuracy", "methods")
    if scored and rivals <= repeated:
        plans |= figure("habos_stability", "methods")
    if len(study.encodings) > 1 and rivals & present:
        plans |= figure("encodings", "methods")
    return plans

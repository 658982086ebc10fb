"""The one list of how a study's tables are laid out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from habos_core.study.results import Results, for_metric
from habos_core.study.writeup import by_dataset, over_datasets
from habos_core.study.writeup.tables import Sheet, plain_sheet
from habos_core.study.writeup.titles import capitalised

WORDS = {
    "dataset": "Data set",
    "variant": "Method",
    "params": "Parameters",
    "k": "k",
    "k_mode": "k",
    "p_value": "p",
    "n_clusters_mean": "Mean clusters",
    "n_clusters_min": "Fewest",
    "n_clusters_max": "Most",
    "candidates": "Partitions",
    "k chosen/given": "k",
    "method/variant": "Method",
}
WORDS_BY_METRIC = {
    "{}_mean": "Mean {}",
    "{}_sd": "sd",
    "{}_min": "Lowest",
    "{}_max": "Highest",
    "spearman_{}": "Rank correlation with {}",
    "picked_{}": "{} of its pick",
    "best_{}": "Best {}",
    "{}_lost": "{} lost",
}


def sheet_of(results: Results, table: str, metric: str | None = None, **settings: Any) -> Sheet:
    """`results` holds all metrics. The table is for one of them, by default the first."""
    if table in SHEETS_OF_ALL_METRICS:
        return SHEETS_OF_ALL_METRICS[table](results)
    return SHEETS[table](for_metric(results, metric), **settings)


def _plain(results: Results, name: str, shown: str = "") -> Sheet:
    """A frame under headers in words. `shown` lists its columns, with {} for the first metric."""
    frame, metric = results[name], results["metrics"][0]
    frame = frame.loc[:, :"datasets_needed"] if name == "tests" else frame
    title = results["index_titles"][metric]
    words = WORDS | {key.format(metric): x.format(title) for key, x in WORDS_BY_METRIC.items()}
    columns = [column.format(metric) for column in shown.split()] or list(frame)
    if name == "ari":  # its columns are data sets
        words = results["dataset_titles"] | {column: words[column] for column in columns[:2]}
    header = [words.get(column) or capitalised(column.replace("_", " ")) for column in columns]
    variants = dict(results["variants"][["variant", "title"]].to_numpy())
    titles: dict[str, Any] = {"method/variant": variants}
    if name != "ari":
        titles = {"dataset": results["dataset_titles"], "method": results["titles"]}
        titles |= dict.fromkeys(["variant", "first", "second"], variants)
        titles |= dict.fromkeys(["index", "metric", "selection"], results["index_titles"])
    titled = {x: frame[x].map(titles[x]).fillna(frame[x]) for x in columns if x in titles}
    sheet = plain_sheet(frame[columns].assign(**titled), header)
    return sheet._replace(frame=frame, is_bare=name != "controls")


SHEETS: dict[str, Callable[..., Sheet]] = {
    "results": by_dataset.results_sheet,
    "ablation": by_dataset.ablation_sheet,
    "slopes": over_datasets.slopes_sheet,
    "seconds": by_dataset.seconds_sheet,
    "estimated_k": by_dataset.estimated_k_sheet,
    "datasets": by_dataset.datasets_sheet,
    "leaderboard": over_datasets.leaderboard_sheet,
    "overview": over_datasets.overview_sheet,
    "validity_summary": over_datasets.validity_summary_sheet,
}
PLAIN = {
    "ari": "",
    "controls": "",
    "tests": "metric k test first second statistic p_value note",
    "validity": "dataset index encoding candidates spearman_{} true_k picked_k chosen_k picked_{} "
    "best_{} {}_lost",
    "summary": "dataset method encoding params k_mode selection runs failed n_clusters_mean "
    "{}_mean {}_sd {}_min {}_max stability",
}
SHEETS_OF_ALL_METRICS: dict[str, Callable[[Results], Sheet]] = {
    "metrics": over_datasets.metrics_sheet,
    **{
        name: partial(over_datasets.comparison_sheet, name=name)
        for name in ("comparison", "kinds", "tuning")
    },
    **{name: partial(_plain, name=name, shown=shown) for name, shown in PLAIN.items()},
}

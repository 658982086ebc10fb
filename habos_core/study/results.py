"""A study's results, as its tables, figures and text read them: settings and frames."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Results = dict[str, Any]
LEVEL = 0.05  # of every test
MIN_DATASETS = 5  # for tests and intervals
SCORES = ["runs", "summary", "candidates", "failures", "history"]  # stored for each data set
LONG_TABLES = ["runs", "candidates", "failures"]  # as CSV only
COMPARISON_FRAMES = [
    *("comparison", "kinds", "tuning", "tests", "pairs", "stability_pairs", "ari", "controls")
]
VALIDITY_FRAMES = ["validity", "validity_counted", "validity_summary"]
BY_METRIC = ["variants", "comparison", "kinds", "tuning", "tests", "pairs"]
# Columns that serve the text and the figures, and are left out of the CSV files.
HELPERS = ["method", "short_title", "first_leads", "too_few", "crashed", "is_best", "mean_lead"]


def frames_by_folder(settings: dict[str, Any]) -> dict[str, list[str]]:
    """The names of the working frames in each folder of frames/."""
    names = {"": [*SCORES, "datasets", "variants"]}
    for each in settings["experiments"]:
        own = COMPARISON_FRAMES + VALIDITY_FRAMES * (each["kind"] == "validity")
        names[each["folder"]] = [*dict.fromkeys([*names.get(each["folder"], names[""]), *own])]
    return names


def planned_figures(settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The plans of all experiments, by their paths in figures/ without an ending."""
    parts = settings["experiments"]
    return {x["folder"] + name: plan for x in parts for name, plan in x["figures"].items()}


def joined(parts: "list[pa.Table]") -> "pa.Table":
    """One below the other. An empty part has no types to go by."""
    import pyarrow as pa

    filled = [part for part in parts if len(part)] or parts[:1]
    return pa.concat_tables(filled, promote_options="permissive")


def with_frames(settings: dict[str, Any], folder: str) -> tuple[Results, list[Results]]:
    """The results of the whole study and of each experiment: settings, and frames by name."""
    from pyarrow.parquet import ParquetFile

    frames = {
        place: {
            name: ParquetFile(f"{folder}/frames/{place}{name}.parquet").read().to_pandas()
            for name in names
        }
        for place, names in frames_by_folder(settings).items()
    }
    whole, *parts = (x | frames[x["folder"]] for x in (settings["whole"], *settings["experiments"]))
    return whole, parts


def for_metric(results: Results, metric: str | None = None) -> Results:
    """With the frames cut to one metric, by default the first."""
    metric = metric or results["metrics"][0]
    frames = {x: results[x][results[x]["metric"] == metric] for x in BY_METRIC if x in results}
    about = {"metric_title": results["index_titles"][metric], "sign": results["signs"][metric]}
    return results | frames | about | {"metric": metric}


def entrants(results: Results, k: str | None = None) -> "pd.DataFrame":
    """The line of each ranked method on each data set that the metric scores."""
    lines = results["variants"]
    lines = lines[lines["compared"] & lines["ranked"]]
    return lines[lines["k"] == k] if k else lines


def in_order_of_methods(lines: "pd.DataFrame", results: Results) -> "pd.DataFrame":
    """As the config lists them, also where the first data set lacks some."""
    places = {name: place for place, name in enumerate(results["titles"])}
    return lines.sort_values("method", key=lambda names: names.map(places), kind="stable")


def at_first_k(results: Results) -> "pd.DataFrame":
    """The lines of the ranked methods. One that ran only with the other k says so in its title."""
    lines, first = results["variants"][results["variants"]["ranked"]], results["k"][0]
    is_first = lines["k"] == first
    has_first = is_first.groupby([lines["dataset"], lines["method"]]).transform("any")
    titles = lines["short_title"].where(is_first, lines["short_title"] + " (k " + lines["k"] + ")")
    return lines.assign(short_title=titles)[is_first | ~has_first]


def standings(means: "pd.DataFrame", k: str | None = None) -> "pd.DataFrame":
    """The ranked methods' lines of `comparison`, `kinds` or `tuning`, the best first.

    A method whose runs all failed comes last, with no `mean_rank`.
    """
    means = means.dropna(subset="best_on")
    return means[means["k"] == k] if k else means


def pair_test(tests: "pd.DataFrame", one: str, other: str) -> "pd.Series":
    """The test of two variants, whichever of them it names first."""
    names = [one, other]
    return tests[tests["first"].isin(names) & tests["second"].isin(names)].iloc[0]


def untuned(results: Results, k: str) -> "pd.DataFrame":
    """The standings on the data sets that HABOS+ was not tuned on, if it was tuned on any."""
    means = standings(results["tuning"], k)
    return means[~means["tuned_on"].astype(bool)]


def paper_rivals(results: Results) -> "pd.DataFrame":
    """The lines of every HABOS and CABOSFV_C, at the k with which CABOSFV_C is ranked."""
    methods = [*results["built_in"]["habos"], *results["built_in"]["cabosfv_c"]]
    lines = entrants(results, "chosen" if "chosen" in results["k"] else "given")
    return lines[lines["method"].isin(methods)]


def paper_means(results: Results) -> "pd.DataFrame":
    """The standings of the `paper_rivals`, in the config's order."""
    rivals = paper_rivals(results)[["k", "variant"]].drop_duplicates()
    return in_order_of_methods(standings(results["comparison"]).merge(rivals), results)


def index_title(results: Results, index: str, encoding: str = "") -> str:
    """CVISFD is tried under each encoding, which its title then names."""
    is_ambiguous = encoding and len(results["encodings"]) > 1
    return str(results["index_titles"][index]) + (f" ({encoding})" if is_ambiguous else "")

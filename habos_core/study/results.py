"""A study's results, as its tables, figures and sentences read them: settings and frames."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Results = dict[str, Any]
LEVEL = 0.05  # of every test
MIN_DATASETS = 5  # for tests and intervals
BY_METRIC = ["variants", "comparison", "kinds", "tuning", "tests", "pairs"]
# Columns that serve the sentences and figures, and are left out of the CSV files.
HELPERS = ["method", "short_title", "first_leads", "too_few", "crashed", "is_best"]


def joined(parts: "list[pa.Table]") -> "pa.Table":
    """One below the other. An empty part has no types to go by."""
    import pyarrow as pa

    filled = [part for part in parts if len(part)] or parts[:1]
    return pa.concat_tables(filled, promote_options="permissive")


def with_frames(settings: dict[str, Any], inputs: dict[str, list[str]]) -> Results:
    """The settings, a job's inputs, and each of its frames under its name."""
    from pyarrow.parquet import ParquetFile

    frames = {Path(path).stem: ParquetFile(path).read().to_pandas() for path in inputs["frames"]}
    return settings | inputs | frames


def for_metric(results: Results, metric: str | None = None) -> Results:
    """With the frames cut to one metric, by default the first."""
    metric = metric or results["metrics"][0]
    frames = {name: results[name][results[name]["metric"] == metric] for name in BY_METRIC}
    about = {"metric_title": results["index_titles"][metric], "sign": results["signs"][metric]}
    return results | frames | about | {"metric": metric}


def entrants(results: Results, k: str | None = None) -> "pd.DataFrame":
    """The line of each ranked method on each labelled data set."""
    lines = results["variants"]
    lines = lines[lines["compared"] & lines["ranked"]]
    return lines[lines["k"] == k] if k else lines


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


def index_title(results: Results, index: str, encoding: str = "") -> str:
    """CVISFD is tried under each encoding, which its title then names."""
    is_ambiguous = encoding and len(results["encodings"]) > 1
    return str(results["index_titles"][index]) + (f" ({encoding})" if is_ambiguous else "")

"""Says what a study did: its data, its methods, and how they are compared."""

from collections.abc import Iterator

import pandas as pd

from habos_core.methods.validity.external import TITLES
from habos_core.notices import counted
from habos_core.study.methods.k_parameter import PLACEHOLDER
from habos_core.study.results import LEVEL, Results
from habos_core.study.writeup.text import cite, refer
from habos_core.study.writeup.wording import listed

MAX_NAMED = 20
IN_FULL = {
    "ari": "the adjusted Rand index (ARI)",
    "nmi": "normalised mutual information (NMI)",
    "ami": "adjusted mutual information (AMI)",
    "accuracy": "accuracy under the best matching of clusters to classes",
    "rand": "the Rand index",
}


def headline(results: Results) -> str:
    units = list(dict.fromkeys(results["units"].values()))
    named = units if len(units) <= MAX_NAMED else [*units[:8], f"{len(units) - 8} more"]
    return f"{counted(len(results['titles']), 'method')} on {_size(results)}: {listed(named)}."


def _size(results: Results) -> str:
    units, versions = len(set(results["units"].values())), len(results["units"])
    return counted(units, "data set") + f" in {versions} versions" * (units < versions)


def data(results: Results) -> Iterator[str]:
    table = results["datasets"]
    spans = [
        " to ".join(dict.fromkeys(f"{end:,}" for end in (sizes.min(), sizes.max()))) + f" {thing}"
        for thing, column in {"rows": "rows", "columns": "columns", "classes": "true_k"}.items()
        if len(sizes := table[column].dropna())
    ]
    sources = cite(f"data:{name}" for name in results["catalogue_names"])
    size = _size(results)
    yield f"We use {size}{sources}, of {listed(spans)}{refer('tab:datasets')}."
    if len(controls := table.loc[table["control"], "dataset"]):
        yield f"Negative controls hold no clusters, and are not ranked: {listed(controls)}."
    if len(unlabelled := table.loc[table["true_k"].isna() & ~table["control"], "dataset"]):
        yield f"Those without classes are not ranked: {listed(unlabelled)}."
    if len(set(results["units"].values())) < len(table):
        yield "The degraded copies of a data set are averaged, and count once in means and tests."
    if results["tuned_on"]:
        tuned = dict.fromkeys(map(results["units"].get, results["tuned_on"]))
        rest = table["true_k"].notna() & ~table["control"] & ~table["tuned_on"]
        yield f"HABOS+ was tuned on {listed(tuned)}, which may favour it."
        yield (
            "So we also give the means without them."
            if rest.any()
            else ("It was tuned on every labelled data set here, so there is no mean without them.")
        )
    elif results["built_in"]["habos_plus"] and results["catalogue_names"]:
        yield "HABOS+ was not tuned on any table that this study takes from the catalogue."
    if results["built_in"]["habos_plus"] and results["has_planted"]:
        yield "It was developed with tables from the generator of the planted ones."


def methods(results: Results) -> Iterator[str]:
    titles, lines = results["titles"], results["variants"]
    cited = (title + cite(results["citations"][name]) for name, title in titles.items())
    yield f"We {'compare' if len(titles) > 1 else 'run'} {listed(cited)}."
    ours = {"HABOS": results["built_in"]["habos"], "CABOSFV_C": results["built_in"]["cabosfv_c"]}
    if rebuilt := [title for title, names in ours.items() if names]:
        yield f"For {listed(rebuilt)} we run a reconstruction, not the authors' code."
    if len(
        encodings := lines.loc[lines["ranked"] & (lines["encoding"] != ""), "encoding"].unique()
    ):
        quoted = listed(f"“{encoding}”" for encoding in encodings)
        yield f"Methods that take a sparse encoding are ranked under {quoted}."
    runs = lines.groupby("method", sort=False)["runs"].max()
    if len(run_here := runs.drop(results["stored"])):
        counts = _counts(run_here, titles)
        yield f"Each run has its own seed and order of the rows. On each data set we make {counts}."
    if results["stored"]:
        counts = _counts(runs[results["stored"]], titles)
        yield f"From stored partitions we score {counts}."
    for name, params in results["params"].items():
        settings = listed(f"{key} = {'k' if x == PLACEHOLDER else x}" for key, x in params.items())
        yield f"For {titles[name]} we set {settings}."
    for name in results["grids"]:
        yield from _grid(results, name)


def _counts(runs: pd.Series, titles: dict[str, str]) -> str:
    """Such as "20 runs of A and B; and 1 run of C"."""
    *others, last = [
        f"{counted(int(count), 'run')} of {listed(titles[name] for name in names.index)}"
        for count, names in runs.sort_values(ascending=False, kind="stable").groupby(
            runs, sort=False
        )
    ]
    return "; ".join([*others, "and " * bool(others) + last])


def _grid(results: Results, name: str) -> Iterator[str]:
    index, lines = results["index_titles"][results["picks"][name]], results["variants"]
    grid = (f"{key} {listed(map(str, each))}" for key, each in results["grid_values"][name].items())
    yield (
        f"For {results['titles'][name]} we try {', with '.join(grid)}, and in each order keep the "
        f"setting that {index} prefers among those with at least 2 clusters and, where k is "
        f"chosen, at most {results['max_clusters']}."
    )
    picked = lines[(lines["method"] == name) & lines["ranked"]]
    if undecided := picked["undecided"].sum():
        yield (
            f"In {undecided:,} of {counted(int(picked['runs'].sum()), 'case')} no such setting had "
            f"a finite {index}, and the setting with the fewest clusters stands in."
        )


def protocol(results: Results) -> Iterator[str]:
    modes = {
        "given": "With k given, a method is told the number of classes.",
        "chosen": "With k chosen, a method picks the number of clusters itself; where it takes an "
        f"upper bound, that is {results['max_clusters']}.",
    }
    yield from (modes[k] for k in results["k"])
    if results["comparison"].empty:
        yield "No data set has classes to compare with, so no method is ranked."
    else:
        metrics = (IN_FULL.get(name, results["index_titles"][name]) for name in results["metrics"])
        yield f"Partitions are scored against the classes by {listed(metrics)}."
        yield (
            "Over data sets we compare mean ranks by Friedman's test, and pairs of methods by "
            "Wilcoxon's signed-rank test with Holm's correction. Intervals are Student's t."
        )
        if results["variants"]["runs"].max() > 1:
            yield (
                "Within a data set we compare two methods' runs by the rank-sum test, or by the "
                "sign test if one ran once; that takes six runs of the other."
            )
        yield f"All tests are two-sided, at the {LEVEL:.0%} level."
    yield from failures(results)


def failures(results: Results) -> Iterator[str]:
    runs = results["runs"]
    failed = runs[runs["status"] != "ok"]
    yield f"Of {counted(len(runs), 'run')}, {f'{len(failed):,}' if len(failed) else 'none'} failed."
    in_grid = failed["method"].isin(list(results["grids"]))
    if in_grid.any():
        yield "In a grid, a setting that failed is passed over; an order fails only if all did."
    if results["comparison"]["failed_runs"].any():
        users = [results["index_titles"][x] for x in results["metrics"] if x not in TITLES]
        floor = f"; for {listed(users)}, as the worst run on its data set" * bool(users)
        subject = "Otherwise a" if in_grid.any() else "A"
        yield f"{subject} failed run counts as 0 in means and ranks{floor}."
    if results["comparison"]["crashed"].any():
        yield "A method whose runs all failed is left out of the ranks and the tests."

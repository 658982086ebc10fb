"""Puts a study's numbers into sentences. Each function yields those of one paragraph."""

from collections.abc import Iterator

import pandas as pd

from habos_core.notices import counted
from habos_core.study.results import (
    LEVEL,
    Results,
    entrants,
    index_title,
    pair_test,
    standings,
    untuned,
)
from habos_core.study.stats.estimated_k import estimates, recovery
from habos_core.study.stats.sweeps import along
from habos_core.study.writeup.tables import number, seconds
from habos_core.study.writeup.text import refer
from habos_core.study.writeup.wording import listed, p_is

MAX_NAMED = 3


def ranking(results: Results, k: str, floats: str, ranks: str) -> Iterator[str]:
    means, title = standings(results["comparison"], k), results["metric_title"]
    if means["crashed"].all():
        yield f"With k {k}, every run failed."
        return
    best, rest = means[means["is_best"]], means[~means["is_best"] & ~means["crashed"]]
    first, over = best.iloc[0], f"over {counted(int(means['datasets'].max()), 'data set')}"
    claim = "has a" if len(means) == 1 else "has the best" if len(best) == 1 else "share the best"
    followers = f", followed by {_scored(rest.head(2), 'mean')}" * bool(len(rest))
    yield (
        f"With k {k}, {listed(best['short_title'])} {claim} mean {title} {over}, at "
        f"{number(first['mean'])}{followers}{floats}."
    )
    top = means[means["mean_rank"] == means["mean_rank"].min()]
    if means["mean_rank"].count() > 1 == len(best) and top.index.equals(best.index):
        yield f"It also has the best mean rank, {number(first['mean_rank'], 2)}{ranks}."
    elif len(top) < means["mean_rank"].count():
        yield f"By mean rank the first is {_scored(top, 'mean_rank', 2)}{ranks}."


def significance(results: Results, k: str, floats: str = "") -> Iterator[str]:
    """What a reader needs beside a leaderboard, beginning with whether its leader has won."""
    means = standings(results["comparison"], k)
    ranked, failed = means[~means["crashed"]], means.loc[means["crashed"], "short_title"]
    if len(ranked) > 1:
        yield _lead(results["pairs"].query("k == @k"), ranked.iloc[0], ranked.iloc[1])
    if ranked["method"].isin(results["built_in"]["habos_plus"]).any():
        yield _tuning(results, k)
    if len(failed):
        left_out = f"{'it is' if len(failed) == 1 else 'they are'} left out"
        yield f"Every run of {listed(failed)} failed, so {left_out} of the ranks and the tests."
    if len(ranked) > 1:
        yield from _tests(results, k, floats)


def _lead(pairs: pd.DataFrame, leader: pd.Series, second: pd.Series) -> str:
    test = pair_test(pairs, leader["variant"], second["variant"])
    is_first = test["first"] == leader["variant"]
    first, other = f"The leader, {leader['short_title']},", f"the second, {second['short_title']}"
    if test["too_few"]:
        return f"{first} cannot be shown to be significantly ahead of {other}, on so few data sets."
    is_ahead = test["p_value"] < LEVEL and test["first_leads"] == is_first
    verdict = "is" if is_ahead else "is not"
    if test["p_value"] < LEVEL and not is_ahead:
        other += "; the test favours the second"
    return f"{first} {verdict} significantly ahead of {other} (Wilcoxon, {p_is(test['p_value'])})."


def _tuning(results: Results, k: str) -> str:
    lines = entrants(results, k)
    is_tuned = lines["tuned_on"].groupby(lines["dataset"].map(results["units"])).any()
    claim = f"tuned on {is_tuned.sum() or 'none'} of these {len(is_tuned)} data sets"
    if len(is_tuned) == 1:
        claim = f"{'' if is_tuned.all() else 'not '}tuned on this data set"
    if len(results["catalogue_names"]) < len(results["units"]):
        claim += ", counting only tables that the study takes from the catalogue"
    return f"HABOS+ was {claim}."


def _tests(results: Results, k: str, floats: str) -> Iterator[str]:
    means, tests = standings(results["comparison"], k), results["tests"].query("k == @k")
    if pd.notna(p := tests["p_value"].iloc[0]):
        verdict = "differ" if p < LEVEL else "do not differ"
        yield f"Over all methods together, the ranks {verdict} significantly (Friedman, {p_is(p)})."
    pairs = tests.iloc[1:]
    if pairs["too_few"].any():
        yield (
            "There are too few data sets for any pair of methods to differ significantly: with "
            f"{counted(len(pairs), 'comparison')}, that takes {pairs['datasets_needed'].max()}."
        )
    elif means["wins"].notna().any():
        yield f"{results['titles'][results['focus']]} {_verdicts(means, floats)}."
    else:
        apart = pairs["p_value"] < LEVEL
        yield (
            f"The difference is significant in {apart.sum() or 'none'} of "
            f"{counted(len(pairs), 'pair')} of methods{floats}."
        )


def _verdicts(means: pd.DataFrame, floats: str = "") -> str:
    """Sentences on the focus, without the subject of the first."""
    rivals = means.dropna(subset="wins")
    differs = rivals["p_value"] < LEVEL
    verdicts = {
        "is significantly ahead of {}": differs & rivals["first_leads"],
        "is significantly behind {}": differs & ~rivals["first_leads"],
    }
    found = [
        x.format(listed(rivals["short_title"][applies]))
        for x, applies in verdicts.items()
        if applies.any()
    ]
    if not differs.all():
        level = rivals["short_title"][~differs]
        others = f"the other {len(level)}" if found else "any other method"
        named = others if len(level) > MAX_NAMED else listed(level, "or")
        found.append(f"does not differ significantly from {named}")
    return ". It ".join([found[0] + floats, *found[1:]])


def losses(results: Results, k: str) -> Iterator[str]:
    """Where the focus is beaten."""
    lines = entrants(results, k)
    focus = lines[lines["method"] == results["focus"]].drop_duplicates("dataset")
    if focus.empty or lines["variant"].nunique() < 2:
        return
    winners = lines[lines["is_best"]].drop_duplicates("dataset")
    lost = focus[~focus["is_best"]].merge(winners, on="dataset", suffixes=("", "_best"))
    lost = lost.loc[(lost["score"] - lost["score_best"]).abs().nlargest(MAX_NAMED).index]
    worst = (
        f"{x.dataset} ({'failed' if x.crashed else number(x.score)} against "
        f"{number(x.score_best)} for {x.short_title_best})"
        for x in lost.itertuples()
    )
    means = standings(results["comparison"], k).set_index("variant").loc[focus["variant"].iloc[0]]
    yield (
        f"{means['short_title']} is best on {means['best_on'] or 'none'} of "
        f"{counted(int(means['datasets']), 'data set')}"
        + f", and loses most on {listed(worst)}" * bool(len(lost))
        + "."
    )


def without_tuning(results: Results, k: str) -> Iterator[str]:
    means = untuned(results, k)
    is_ours = means["method"].isin(results["built_in"]["habos_plus"])
    if not is_ours.any():
        return
    ours, others = means[is_ours].iloc[0], means[~is_ours]
    rival = f", and the best of the others is {_scored(others.head(1), 'mean')}" * bool(len(others))
    yield (
        f"On the {counted(int(ours['datasets']), 'data set')} that it was not tuned on, "
        f"{ours['short_title']} has a mean {results['metric_title']} of "
        f"{number(ours['mean'])}{rival}."
    )
    if means["too_few"].any():
        yield "Those are too few for any difference to be significant."
    elif means["wins"].notna().any():
        yield f"There, {results['titles'][results['focus']]} {_verdicts(means)}."


def _scored(lines: pd.DataFrame, column: str, decimals: int = 3) -> str:
    scores = zip(lines["short_title"], lines[column], strict=True)
    return listed(f"{title} at {number(score, decimals)}" for title, score in scores)


def number_of_clusters(results: Results) -> Iterator[str]:
    found = recovery(estimates(results["variants"])).dropna()
    for place, line in enumerate(found.itertuples()):
        if place == 0 or line.method == results["focus"]:
            nearest = " comes nearest to the number of classes. It" * (place == 0 < len(found) - 1)
            yield (
                f"{line.title}{nearest} finds the true k on {line.hits or 'none'} of "
                f"{counted(int(line.datasets), 'data set')}, with a mean error of {line.error:.2f} "
                f"clusters{refer('tab:estimated_k') * (place == 0)}."
            )
    lines = results["variants"].query("ranked and control and k_mode != 'given'")
    if len(lines):
        is_right = (lines["n_clusters_max"] == 1).groupby(lines["short_title"], sort=False).all()
        yield (
            f"On the {counted(lines['dataset'].nunique(), 'negative control')}, one cluster is "
            f"always the answer of {listed(is_right.index[is_right]) or 'no method'}"
            f"{refer('tab:controls')}."
        )


def stability(results: Results, floats: str) -> Iterator[str]:
    for k, means in (
        standings(results["comparison"]).dropna(subset="stability").groupby("k", sort=False)
    ):
        moved = means[means["stability"] < 1].sort_values("stability", ascending=False)
        if len(steady := means[means["stability"] == 1]):
            yield f"With k {k}, all runs give one partition for {listed(steady['short_title'])}."
        if len(moved):
            opening = "Otherwise," if len(steady) else f"With k {k},"
            scores = (f"{number(x.stability)} for {x.short_title}" for x in moved.itertuples())
            yield f"{opening} two runs agree at a mean ARI of {listed(scores)}{floats}."
            floats = ""


def robustness(results: Results, parameter: str, floats: str) -> Iterator[str]:
    table = along(results, parameter).dropna(subset="score")
    values = table.groupby("sweep")["value"]
    if table.empty:
        return
    first, last = (
        table[table["value"] == values.transform(end)]
        .groupby("short_title", sort=False)["score"]
        .mean()
        for end in ("min", "max")
    )
    changes = pd.DataFrame({"first": first, "last": last}).dropna()
    changes = changes.sort_values("last", ascending=results["sign"] < 0)
    moves = (
        f"from {number(x.first)} to {number(x.last)} for {x.Index}" for x in changes.itertuples()
    )
    ends = (f"{end:,.7g}" for end in (table["value"].min(), table["value"].max()))
    span = "from {} to {}".format(*ends)
    if values.min().nunique() > 1 or values.max().nunique() > 1:
        span = "from its least value to its greatest"
    yield (
        f"As “{parameter}” goes {span}, the mean {results['metric_title']} with k "
        f"{results['k'][0]} goes {listed(moves)}{floats}."
    )


def run_time(results: Results, floats: str) -> Iterator[str]:
    for k, means in (
        standings(results["comparison"]).dropna(subset="seconds").groupby("k", sort=False)
    ):
        times = (
            f"{seconds(x.seconds)} s for {x.short_title}"
            for x in means.sort_values("seconds").itertuples()
        )
        yield f"With k {k}, a run takes {listed(times)}{floats}."
        floats = ""
    if results["comparison"]["seconds"].count():
        yield "These are geometric means over the data sets."
        if results["grids"]:
            yield "For a grid they are of the picked setting alone."
        if results["stored"]:
            yield "Stored partitions have no time."


def internal_indices(results: Results, floats: str) -> Iterator[str]:
    table, metric, title = results["validity_summary"], results["metric"], results["metric_title"]
    if table.empty:
        return
    table = table.assign(
        title=[index_title(results, *x) for x in table[["index", "encoding"]].to_numpy()]
    )
    best, safest = table.iloc[0], table.loc[table[f"{metric}_lost"].fillna(float("inf")).idxmin()]
    yield (
        f"Each of {len(table)} internal indices ranks one pool of partitions per data set, drawn "
        f"from all methods{floats}."
    )
    yield (
        f"The one that follows {title} best is {best['title']}, with a mean rank correlation of "
        f"{number(best[f'spearman_{metric}'], 2)}."
    )
    yield (
        f"The partition that {safest['title']} prefers comes nearest to the best in the pool, "
        f"{number(safest[f'{metric}_lost'], 2)} {title} short of it."
    )

"""Compares methods over data sets. The unit is the data set, never the order.

Degraded copies of a table are no further evidence, so they are averaged with it into one unit.
"""

from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from habos_core.methods.validity.external import HEADLINE, TITLES
from habos_core.study.results import HELPERS
from habos_core.study.stats import significance
from habos_core.study.stats.columns import limits

MEANS = [
    *("k", "variant", "datasets", "mean_ari", "ci_low", "ci_high", "mean_rank", "failed_runs"),
    *("stability", "wins", "ties", "losses", "p_value", "metric", "title", "mean_nmi"),
    *("mean_accuracy", "mean", "best_on", "seconds"),
]
RECORD = ["wins", "ties", "losses"]
TESTS = [
    *("k", "test", "first", "second", "statistic", "p_value", "note", "metric"),
    *("p_uncorrected", *RECORD, "datasets_needed", "too_few", "too_few_alone", "first_leads"),
]
TYPES = dict.fromkeys([*RECORD, "best_on", "datasets_needed"], "Int64")
TYPES |= dict.fromkeys(["first_leads", "too_few", "too_few_alone", "crashed", "is_best"], "boolean")
TYPES |= dict.fromkeys(["statistic", "p_value", "p_uncorrected", "mean", "mean_rank"], "float")


def compare(lines: pd.DataFrame, settings: dict[str, Any], by: str | None = None) -> pd.DataFrame:
    """A line for each metric, k and variant, the best first; with `by`, within each of its values.

    `wins`, `ties`, `losses` and `p_value` are those of the focus against that variant.
    """
    keys = [*filter(None, [by]), "metric", "k"]
    records = [
        dict(zip(keys, values, strict=True)) | record
        for values, contest in _contests(lines, settings).groupby(keys, observed=True)
        for record in _means(contest, settings).reset_index().to_dict("records")
    ]
    means = [f"mean_{metric}" for metric in settings["metrics"]]
    return _frame(records, [*filter(None, [by]), *MEANS, *means, *HELPERS])


def tests(lines: pd.DataFrame, settings: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tests to report, which with a focus are those of its pairs; and those of all pairs."""
    reported, every = [], []
    for (metric, k), contest in _contests(lines, settings).groupby(["metric", "k"], observed=True):
        merit, about = _merit(contest, settings), {"metric": metric, "k": k}
        pairs = significance.wilcoxon_holm(merit, combinations(merit, 2))
        family = _tests_of_focus(contest, merit, settings) or pairs
        reported += [about | test for test in (significance.friedman(merit), *family)]
        # A pair has one p-value wherever it is shown: with a focus, that of the smaller family.
        by_pair = {frozenset((x["first"], x["second"])): x for x in (*pairs, *family)}
        every += [about | test for test in by_pair.values()]
    return _frame(reported, TESTS), _frame(every, TESTS)


def stability_tests(lines: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """Each HABOS against each CABOSFV_C, on the data sets where both finished two orders."""
    records, built_in = [], settings["built_in"]
    lines = lines[lines["ranked"] & (lines["metric"] == settings["metrics"][0])]
    for k, contest in _contests(lines, settings).groupby("k", observed=True):
        wide = contest.groupby(["unit", "variant"])["stability"].mean().unstack()
        sides = (
            contest.loc[contest["method"].isin(built_in[name]), "variant"].unique()
            for name in ("habos", "cabosfv_c")
        )
        for pair in product(*sides):
            tested = significance.wilcoxon_holm(wide[list(pair)].dropna(), [pair])
            records += [{"k": k} | test for test in tested]
    return _frame(records, TESTS)


def _contests(lines: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """They sort as the config lists them."""
    orders = {"metric": settings["metrics"], "k": settings["k"]}
    lines = lines[lines["compared"]].assign(unit=lines["dataset"].map(settings["units"]))
    return lines.astype({name: pd.CategoricalDtype(order) for name, order in orders.items()})


def _frame(records: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(records, columns=list(dict.fromkeys(columns)))
    return frame.astype({name: kind for name, kind in TYPES.items() if name in frame})


def _by_unit(contest: pd.DataFrame, column: str, sign: int | None = None) -> pd.DataFrame:
    """Units by variants. One that never ran scores 0, or with `sign` the worst of the rest."""
    wide = contest.groupby(["unit", "variant"])[column].mean().unstack()
    wide = wide[contest["variant"].unique()]
    return (wide.T.fillna(sign * (sign * wide).min(axis=1)).T if sign else wide).fillna(0)


def _scores(contest: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    metric = contest["metric"].iloc[0]
    return _by_unit(contest, "score", None if metric in TITLES else settings["signs"][metric])


def _merit(contest: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """The ranked variants' scores, signed so that higher is better.

    One whose runs all failed is left out: as a column of zeros it would make any test significant.
    """
    sign, ranked = settings["signs"][contest["metric"].iloc[0]], contest[contest["ranked"]]
    scores = _scores(ranked, settings)
    has_failed = ranked.groupby("variant")["crashed"].all()[scores.columns]
    return significance.tied_by_row(sign * scores.loc[:, ~has_failed])


def _tests_of_focus(
    contest: pd.DataFrame, merit: pd.DataFrame, settings: dict[str, Any]
) -> list[dict[str, Any]]:
    focus = contest.loc[contest["ranked"] & (contest["method"] == settings["focus"]), "variant"]
    focus = focus[focus.isin(merit.columns)]
    pairs = [(first, rival) for first in focus.head(1) for rival in merit if rival != first]
    return significance.wilcoxon_holm(merit, pairs)


def _means(contest: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    sign = settings["signs"][metric := contest["metric"].iloc[0]]
    scores, merit = _scores(contest, settings), _merit(contest, settings)
    groups = contest.assign(log_seconds=np.log(contest["seconds_mean"])).groupby("variant")
    finished = merit.mask(_by_unit(contest, "crashed")[merit.columns] == 1)
    finished = finished.reindex(columns=contest.loc[contest["ranked"], "variant"].unique())
    low, high = significance.intervals(scores, limits(metric))
    means = groups[["method", "title", "short_title"]].first().reindex(scores.columns)
    means = means.assign(
        datasets=len(scores),
        **{f"mean_{name}": _by_unit(contest, f"score_{name}").mean() for name in HEADLINE}
        | dict.fromkeys(["mean", f"mean_{metric}"], scores.mean()),
        ci_low=low,
        ci_high=high,
        mean_rank=merit.rank(axis=1, ascending=False).mean(),
        best_on=finished.eq(finished.max(axis=1), axis=0).sum(),
        failed_runs=groups["failed"].sum(),
        crashed=groups["crashed"].all(),
        stability=groups["stability"].mean(),
        seconds=np.exp(groups["log_seconds"].mean()),
    )
    leaders = (sign * means["mean"]).where(means["mean_rank"].notna())
    means["is_best"] = leaders >= leaders.max() - significance.tolerance_of(merit)
    if against := _tests_of_focus(contest, merit, settings):
        means = means.join(pd.DataFrame(against).set_index("second"))
    return means.sort_values(["crashed", "mean"], ascending=[True, sign < 0], kind="stable")

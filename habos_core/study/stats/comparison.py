"""Compares methods over data sets. The unit is the data set, never the order.

Degraded copies of a table are no further evidence, so they are averaged with it into one unit.
A method may be limited to some data sets. Means and ranks are then over those that all ranked
methods have, and the test of a pair is over all that the pair has.
"""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from habos_core.methods.validity.external import HEADLINE, TITLES
from habos_core.study.results import HELPERS, in_order_of_methods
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
    "mean_lead",
]
TYPES = dict.fromkeys([*RECORD, "best_on", "datasets_needed"], "Int64")
TYPES |= dict.fromkeys(["first_leads", "too_few", "too_few_alone", "crashed", "is_best"], "boolean")
TYPES |= dict.fromkeys(["statistic", "p_value", "p_uncorrected", "mean", "mean_rank"], "float")
TYPES |= {"mean_lead": "float"}


def compare(lines: pd.DataFrame, settings: dict[str, Any], by: str | None = None) -> pd.DataFrame:
    """A line for each metric, k and variant, the best first; with `by`, within each of its values.

    `wins`, `ties`, `losses` and `p_value` are those of the focus against that variant.
    """
    keys = [*filter(None, [by]), "metric", "k"]
    records = [
        dict(zip(keys, values, strict=True)) | record
        for values, contest in _contests(lines, settings).groupby(keys, observed=True)
        for record in Contest(contest, settings).means().reset_index().to_dict("records")
    ]
    means = [f"mean_{metric}" for metric in settings["metrics"]]
    return _frame(records, [*filter(None, [by]), *MEANS, *means, *HELPERS])


def tests(lines: pd.DataFrame, settings: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tests to report, which with a focus are those of its pairs; and those of all pairs."""
    reported, every = [], []
    for (metric, k), part in _contests(lines, settings).groupby(["metric", "k"], observed=True):
        contest, about = Contest(part, settings), {"metric": metric, "k": k}
        pairs = contest.tests(combinations(contest.entrants, 2))
        family = contest.tests_of_focus() or pairs
        reported += [about | test for test in (significance.friedman(contest.merit), *family)]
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
            lead = significance.leads(wide[list(pair)].dropna(), *pair)
            tested = significance.wilcoxon_holm({pair: lead})
            records += [{"k": k} | test for test in tested]
    return _frame(records, TESTS)


def _contests(lines: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """They sort as the config lists them."""
    orders = {"metric": settings["metrics"], "k": settings["k"]}
    lines = in_order_of_methods(lines[lines["compared"]], settings)
    lines = lines.assign(unit=lines["dataset"].map(settings["units"]))
    return lines.astype({name: pd.CategoricalDtype(order) for name, order in orders.items()})


def _frame(records: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(records, columns=list(dict.fromkeys(columns)))
    return frame.astype({name: kind for name, kind in TYPES.items() if name in frame})


class Contest:
    """The variants that are compared under one metric and one k."""

    def __init__(self, lines: pd.DataFrame, settings: dict[str, Any]) -> None:
        self.lines, self.settings = lines, settings
        self.metric = lines["metric"].iloc[0]
        self.sign = settings["signs"][self.metric]
        self.variants = lines.drop_duplicates("variant").set_index("variant")
        self.variants["crashed"] = lines.groupby("variant")["crashed"].all()
        # One whose runs all failed is left out: as a column of zeros it would make any test
        # significant.
        self.entrants = [*self.variants.index[self.variants["ranked"] & ~self.variants["crashed"]]]
        self._merit_on = cache(self._compute_merit)

    @cached_property
    def merit(self) -> pd.DataFrame:
        """Units by entrants, signed so that higher is better."""
        return self._merit_on(self._datasets_of(self.entrants))

    def tests(self, pairs: Iterable[tuple[str, str]]) -> list[dict[str, Any]]:
        return significance.wilcoxon_holm(
            {x: significance.leads(self._merit_on(self._datasets_of(x)), *x) for x in pairs}
        )

    def tests_of_focus(self) -> list[dict[str, Any]]:
        methods = self.variants["method"]
        focus = [each for each in self.entrants if methods[each] == self.settings["focus"]][:1]
        return self.tests((one, other) for one in focus for other in self.entrants if other != one)

    def means(self) -> pd.DataFrame:
        """By variant, the best first."""
        lines, merit = self._on(self._datasets_of(self.entrants)), self.merit
        scores, labelled = self._scores(lines), lines[lines["true_k"].notna()]
        groups = lines.assign(log_seconds=np.log(lines["seconds_mean"])).groupby("variant")
        finished = merit.mask(self._by_unit(lines, "crashed")[merit.columns] == 1)
        finished = finished.reindex(columns=self.variants.index[self.variants["ranked"]])
        low, high = significance.intervals(scores, limits(self.metric))
        means = self.variants[["method", "title", "short_title", "crashed"]].assign(
            datasets=len(scores),
            **{
                f"mean_{name}": self._by_unit(labelled, f"score_{name}").fillna(0).mean()
                for name in HEADLINE
            }
            | dict.fromkeys(["mean", f"mean_{self.metric}"], scores.mean()),
            ci_low=low,
            ci_high=high,
            mean_rank=merit.rank(axis=1, ascending=False).mean(),
            best_on=finished.eq(finished.max(axis=1), axis=0).sum(),
            failed_runs=self.lines.groupby("variant")["failed"].sum(),
            stability=groups["stability"].mean(),
            seconds=np.exp(groups["log_seconds"].mean()),
        )
        leaders = (self.sign * means["mean"]).where(means["mean_rank"].notna())
        means["is_best"] = leaders >= leaders.max() - significance.tolerance_of(merit)
        if against := self.tests_of_focus():
            means = means.join(pd.DataFrame(against).set_index("second"))
        return means.sort_values(
            ["crashed", "mean"], ascending=[True, self.sign < 0], kind="stable"
        )

    def _datasets_of(self, variants: Iterable[str]) -> frozenset[str]:
        """Those that all of these variants have."""
        methods, limited = (
            (self.variants.at[x, "method"] for x in variants),
            self.settings["limits"],
        )
        own = (limited[name] for name in methods if name in limited)
        return frozenset(self.settings["units"]).intersection(*own)

    def _on(self, datasets: frozenset[str]) -> pd.DataFrame:
        return self.lines[self.lines["dataset"].isin(datasets)]

    def _by_unit(self, lines: pd.DataFrame, column: str) -> pd.DataFrame:
        wide = lines.groupby(["unit", "variant"])[column].mean().unstack()
        return wide.reindex(columns=self.variants.index).astype(float)

    def _scores(self, lines: pd.DataFrame) -> pd.DataFrame:
        """Units by variants. One that should have run and did not counts as a failed run."""
        wide = self._by_unit(lines, "score")
        if self.metric not in TITLES:
            wide = wide.T.fillna(self.sign * (self.sign * wide).min(axis=1)).T
        return wide.fillna(0)

    def _compute_merit(self, datasets: frozenset[str]) -> pd.DataFrame:
        lines = self._on(datasets)
        scores = self._scores(lines[lines["ranked"]])[self.entrants]
        return significance.tied_by_row(self.sign * scores)

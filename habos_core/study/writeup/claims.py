"""Answers the three questions of HABOS's paper, each in a sentence."""

from typing import NamedTuple

import pandas as pd

from habos_core.notices import counted
from habos_core.study.results import LEVEL, Results, index_title, pair_test, paper_rivals, standings
from habos_core.study.writeup.tables import number
from habos_core.study.writeup.wording import listed, p_is

# Mean rank correlations from which an index is said to follow another closely, and at all.
CLOSE, LOOSE = 0.6, 0.2


class Answer(NamedTuple):
    question: str
    sentence: str
    figure: str


def answers(results: Results) -> list[Answer]:
    """None unless HABOS and CABOSFV_C both ran on a labelled data set."""
    lines = paper_rivals(results)
    means = standings(results["comparison"], next(iter(lines["k"]), "none")).set_index("variant")
    means = means.loc[lines["variant"].unique()]
    ours, theirs = (
        means[means["method"].isin(results["built_in"][x])] for x in ("habos", "cabosfv_c")
    )
    if ours.empty or theirs.empty:
        return []
    return [
        Answer(
            "Is HABOS more accurate than CABOSFV_C?",
            _accuracy(results, ours.iloc[0], theirs.iloc[0]),
            "habos_accuracy",
        ),
        Answer(
            "Is HABOS more stable over input orders?",
            _stability(results, ours, theirs.iloc[0]),
            "habos_stability",
        ),
        Answer("Does CVISFD follow the external indices?", _validity(results), "validity"),
    ]


def _accuracy(results: Results, habos: pd.Series, rival: pd.Series) -> str:
    if failed := [each["short_title"] for each in (habos, rival) if each["crashed"]]:
        return f"This study cannot tell, as every run of {listed(failed)} failed."
    verdict, record = _judged(results["pairs"], habos, rival, "less accurate")
    return (
        f"{verdict}: {habos['short_title']} has a mean {results['metric_title']} of "
        f"{number(habos['mean'])} against {number(rival['mean'])}, and {record}."
    )


def _stability(results: Results, ours: pd.DataFrame, rival: pd.Series) -> str:
    ours = ours.dropna(subset="stability")
    if ours.empty or pd.isna(rival["stability"]):
        return "This study cannot tell, as that takes two finished input orders of each method."
    verdict, record = _judged(results["stability_pairs"], ours.iloc[0], rival, "less stable")
    scores = listed(f"{number(x.stability)} for {x.short_title}" for x in ours.itertuples())
    return (
        f"{verdict}: the partitions of two orders agree at a mean ARI of {scores}, against "
        f"{number(rival['stability'])} for {rival['short_title']}, and "
        f"{ours['short_title'].iloc[0]} {record}."
    )


def _judged(tests: pd.DataFrame, habos: pd.Series, rival: pd.Series, worse: str) -> tuple[str, str]:
    """The verdict of their test, and HABOS's record. One question needs no correction."""
    test = pair_test(tests[tests["k"] == habos["k"]], habos.name, rival.name)
    is_first, p = test["first"] == habos.name, test["p_uncorrected"]
    wins, losses = test[["wins", "losses"] if is_first else ["losses", "wins"]]
    datasets = counted(int(wins + test["ties"] + losses), "data set")
    record = f"wins on {wins or 'none'} and loses on {losses or 'none'} of {datasets}"
    if test["too_few_alone"]:
        return "There are too few data sets to tell", record
    verdict = "Yes" if test["first_leads"] == is_first else f"No, it is {worse}"
    return (
        verdict if p < LEVEL else "The difference is not significant",
        f"{record}, with {p_is(p)} by Wilcoxon's test of this pair alone",
    )


def _validity(results: Results) -> str:
    table, encoding = results["validity_summary"].reset_index(drop=True), results["encodings"][0]
    lines = table[(table["index"] == "cvisfd") & (table["encoding"] == encoding)]
    if lines.empty:
        return "This study cannot tell, as no run gave a partition to try it on."
    line, metric = lines.iloc[0], results["metric"]
    agreement = line[f"spearman_{metric}"]
    verdict = "Yes" if agreement >= CLOSE else "Only loosely" if agreement >= LOOSE else "No"
    return (
        f"{verdict}: the mean rank correlation of {index_title(results, 'cvisfd', encoding)} with "
        f"{results['metric_title']} is {number(agreement, 2)}, which puts it in place "
        f"{lines.index[0] + 1} of {len(table)} internal indices."
    )

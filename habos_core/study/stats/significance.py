"""Ranks and tests whose ties do not turn on floating-point error."""

from math import comb, floor, log2
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from habos_core.methods.validity.holm import holm
from habos_core.study.results import LEVEL, MIN_DATASETS

# Of the largest score. Above the rounding error of an index, and below any real difference.
RELATIVE_TOLERANCE = 1e-11
FRIEDMAN, WILCOXON = "Friedman", "Wilcoxon-Holm"


def tolerance_of(scores: Any) -> float:
    sizes = np.abs(np.asarray(scores, float))
    return RELATIVE_TOLERANCE * sizes.max(initial=0, where=np.isfinite(sizes))


def with_exact_ties(values: np.ndarray, tolerance: float) -> np.ndarray:
    """Values within `tolerance` of their neighbour become equal to it.

    Rounding would not do: it parts two values that straddle a boundary, however close they are.
    """
    order = np.argsort(values)
    rising = values[order]
    with np.errstate(invalid="ignore"):
        is_new = ~(np.diff(rising, prepend=-np.inf) <= tolerance)
    firsts = np.maximum.accumulate(np.arange(len(values)) * is_new)
    return rising[firsts][np.argsort(order)]


def tied_by_row(merit: pd.DataFrame) -> pd.DataFrame:
    if merit.empty:
        return merit
    rows = np.apply_along_axis(with_exact_ties, 1, merit.to_numpy(float), tolerance_of(merit))
    return pd.DataFrame(rows, merit.index, merit.columns)


def leads(merit: pd.DataFrame, first: str, second: str) -> np.ndarray:
    """By how much the first column is ahead in each row, with exact ties and exact zeros."""
    lead = (merit[first] - merit[second]).fillna(0).to_numpy()  # inf - inf
    return np.sign(lead) * with_exact_ties(np.r_[0, np.abs(lead)], tolerance_of(merit))[1:]


def datasets_needed(pairs: int) -> int:
    """The fewest with which a clean sweep is significant, after correcting for so many pairs."""
    return floor(log2(pairs / LEVEL)) + 2


def friedman(merit: pd.DataFrame) -> dict[str, Any]:
    """`merit` is data sets by methods, with exact ties."""
    datasets, methods = merit.shape
    test = {"test": FRIEDMAN, "first": "", "second": "", "note": ""}
    if datasets < MIN_DATASETS:
        return test | {"note": f"too few data sets: {datasets}, where it needs {MIN_DATASETS}"}
    if methods < 3:
        return test | {"note": f"too few methods: {methods}, where it needs 3"}
    if (merit.nunique(axis=1) == 1).all():
        return test | {"note": "all methods tie on every data set"}
    statistic, p_value = stats.friedmanchisquare(*merit.to_numpy().T)
    return test | {"statistic": statistic, "p_value": p_value}


def wilcoxon_holm(leads_by_pair: dict[tuple[str, str], np.ndarray]) -> list[dict[str, Any]]:
    """A family of signed-rank tests, each with the first method's wins, ties and losses."""
    if not leads_by_pair:
        return []
    tests, needed = [], datasets_needed(len(leads_by_pair))
    for (first, second), lead in leads_by_pair.items():
        too_few = len(lead) < needed
        note = f"too few data sets: with {len(lead)}, no pair can reach p < {LEVEL}; that takes "
        tests.append(
            {"test": WILCOXON, "first": first, "second": second, "datasets_needed": needed}
            | {"too_few": too_few, "too_few_alone": len(lead) < datasets_needed(1)}
            | {"note": f"{note}{needed}" * too_few, "mean_lead": pd.Series(lead).mean()}
            | _signed_rank(lead)
        )
    corrected = holm(np.array([test["p_uncorrected"] for test in tests]))
    return [test | {"p_value": p} for test, p in zip(tests, corrected, strict=True)]


def _signed_rank(lead: np.ndarray) -> dict[str, Any]:
    record = {"wins": sum(lead > 0), "ties": sum(lead == 0), "losses": sum(lead < 0)}
    if len(lead) < MIN_DATASETS:
        return record | {"p_uncorrected": np.nan}
    lead = lead[lead != 0]
    statistic, p_value = stats.wilcoxon(lead) if len(lead) else (0, 1)
    first_leads = stats.rankdata(np.abs(lead)) @ np.sign(lead) > 0
    return record | {"statistic": statistic, "p_uncorrected": p_value, "first_leads": first_leads}


def beats_over_orders(one: np.ndarray, other: np.ndarray, tolerance: float) -> bool:
    """Whether the first runs are significantly higher, by the two-sided rank-sum test.

    A single run has no spread, so the other's runs are tested against it by the sign test.
    """
    one, other = np.split(with_exact_ties(np.r_[one, other], tolerance), [len(one)])
    if min(len(one), len(other)) == 1:
        return bool(2 * stats.binom.cdf(sum(one < other), sum(one != other), 0.5) < LEVEL)
    # With ties the p-value is an approximation, and can fall below the least exact one.
    if 2 / comb(len(one) + len(other), len(one)) >= LEVEL:
        return False
    return bool(2 * stats.mannwhitneyu(one, other, alternative="greater").pvalue < LEVEL)


def intervals(scores: pd.DataFrame, limits: tuple[float, float]) -> np.ndarray:
    """Student's t interval of each column's mean, at 95% and cut to the metric's `limits`.

    Its shape is (2, columns). A percentile bootstrap is too narrow for so few data sets.
    """
    if len(scores) < MIN_DATASETS:
        return np.full((2, scores.shape[1]), np.nan)
    margin = stats.t.ppf(1 - LEVEL / 2, len(scores) - 1) * scores.sem()
    return np.clip([scores.mean() - margin, scores.mean() + margin], *limits)

"""Summarises one method's runs on one data set over the input orders."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations, compress
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from habos_core.methods.validity.external import TITLES
from habos_core.study.stats.columns import signs

SUMMARISED = ["ari", "nmi", "accuracy", "purity", "rand", "n_clusters", "cvisfd", "seconds"]
# The selection where in no order the index had a setting to pick, so the fewest clusters won.
UNDECIDED = "fewest_clusters"
BY_ORDER = "_by_order"  # ends the columns that hold an array: an index's value in each order


def summarise(
    runs: pd.DataFrame, partitions: dict[str, np.ndarray], settings: dict[str, Any]
) -> pd.DataFrame:
    """A line for each setting. A grid gets two more, which take one setting for each order.

    One takes what an internal index picks, and `hindsight` the best by the metric `best_by`.
    """
    from sklearn.metrics import adjusted_rand_score

    grid, sign = settings["grid"], signs(settings["indices"])
    external = [*TITLES, *(index["name"] for index in settings["indices"] if index["external"])]
    metrics = [*external, *settings["internal_metrics"]]

    @cache  # encodings and picks often share their partitions
    def agreement(one: str, other: str) -> float:
        return float(adjusted_rand_score(partitions[one], partitions[other]))

    line = partial(_line, agreement, metrics)
    lines = []
    for (_, k_mode), group in runs.groupby(["encoding", "k_mode"], sort=False):
        for _, setting in group.groupby("params", sort=False):
            lines.append(line(setting, "grid" if grid else ""))
        if grid:
            merit = sign[grid["pick"]] * group[grid["pick"]]
            chooses_k = k_mode == "chosen" or grid["searches_k"]
            bound = settings["max_clusters"] if chooses_k else np.inf
            picked = _picked(group, merit, bound)
            done = picked[picked["status"] == "ok"]
            is_in_bound = done["n_clusters"].between(2, bound)
            undecided = (~is_in_bound | ~(merit[done.index] > -np.inf)).sum()
            selection = UNDECIDED if undecided == len(done) > 0 else grid["pick"]
            lines.append(line(picked, selection) | {"undecided": undecided})
        for metric in grid["metrics"] if grid else []:
            if metric not in external or group["true_k"].notna().all():
                best = group.sort_values(metric, ascending=sign[metric] < 0, kind="stable")
                lines.append(line(best.drop_duplicates("order"), "hindsight") | {"best_by": metric})
    return pd.DataFrame(lines).astype({"true_k": "Int64"})


def _picked(runs: pd.DataFrame, merit: pd.Series, bound: float) -> pd.DataFrame:
    """Within the bound on k, or else as near to it as the grid comes."""
    k = runs["n_clusters"].astype(float)
    excess = (k - bound).clip(lower=0).mask(k == 1, np.inf)
    ranked = runs.assign(_excess=excess, _loss=-merit).sort_values(
        ["_excess", "_loss", "n_clusters"], kind="stable"
    )
    return ranked.drop_duplicates("order")


def _line(
    agreement: Callable[[str, str], float], metrics: list[str], runs: pd.DataFrame, selection: str
) -> dict[str, Any]:
    is_done, first = (runs["status"] == "ok").to_numpy(), runs.iloc[0]
    line = {
        **{name: first[name] for name in ("dataset", "encoding", "method")},
        "params": mode(sorted(runs["params"])),
        "k_mode": first["k_mode"],
        "selection": selection,
        "best_by": "",
        "runs": len(runs),
        "failed": sum(~is_done),
        "true_k": first["true_k"],
    }
    by_order = {}
    for name in dict.fromkeys([*SUMMARISED, *metrics, "cpu_seconds", "peak_mb"]):
        values = np.where(is_done, runs[name].to_numpy(float, na_value=np.nan), np.nan)
        line |= {f"{name}_{kind}": value for kind, value in _described(values[is_done]).items()}
        if name in metrics:
            by_order[name + BY_ORDER] = values
    keys = list(compress(runs["partition"], is_done))
    return line | {"stability": stability(keys, agreement), "undecided": 0} | by_order


def _described(values: np.ndarray) -> dict[str, float]:
    known = values[~np.isnan(values)]
    if not len(known):
        return dict.fromkeys(["mean", "sd", "min", "max"], np.nan)
    sd = 0.0 if len(values) > 1 and known.min() == known.max() else sample_sd(values)
    return {"mean": known.mean(), "sd": sd, "min": known.min(), "max": known.max()}


def sample_sd(values: np.ndarray) -> float:
    """Exactly 0 for equal values, and NaN for a single one."""
    can_spread = len(values) > 1 and np.isfinite(values).all()
    return float(np.std(values - values[0], ddof=1)) if can_spread else np.nan


def stability(keys: list[str], agreement: Callable[[str, str], float]) -> float:
    """The mean ARI between the partitions of every two orders."""
    if len(keys) < 2:
        return np.nan
    counts = Counter(sorted(keys))
    total = sum(n * (n - 1) / 2 for n in counts.values())
    for one, other in combinations(counts, 2):
        total += counts[one] * counts[other] * agreement(one, other)
    return total / (len(keys) * (len(keys) - 1) / 2)

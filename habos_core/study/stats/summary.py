"""Summarises one method's runs on one data set over the input orders."""

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from habos_core.validity.external import ari

SUMMARISED = ["ari", "nmi", "accuracy", "purity", "rand", "n_clusters", "cvisfd", "seconds"]


def summarise(
    runs: pd.DataFrame, partitions: dict[str, np.ndarray], max_clusters: int, has_grid: bool
) -> pd.DataFrame:
    """A line for each setting. A grid gets two more, which take one setting for each order:

    `cvisfd` takes the one that CVISFD picks, and `hindsight` the one with the best ARI.
    """
    lines = []
    for _, group in runs.groupby(["encoding", "k_mode"], sort=False):
        for _, setting in group.groupby("params", sort=False):
            lines.append(_line(setting, "grid" if has_grid else "", partitions))
        if has_grid:
            lines.append(_line(_picked_by_cvisfd(group, max_clusters), "cvisfd", partitions))
        if has_grid and group["true_k"].notna().all():
            best = group.sort_values("ari", ascending=False, kind="stable")
            lines.append(_line(best.drop_duplicates("order"), "hindsight", partitions))
    return pd.DataFrame(lines).astype({"true_k": "Int64"})


def _picked_by_cvisfd(runs: pd.DataFrame, max_clusters: int) -> pd.DataFrame:
    """Within the study's bound on k, or else as near to it as the grid comes."""
    k = runs["n_clusters"].astype(float)
    excess = (k - max_clusters).clip(lower=0).mask(k == 1, np.inf)
    ranked = runs.assign(_excess=excess).sort_values(
        ["_excess", "cvisfd", "n_clusters"], kind="stable"
    )
    return ranked.drop_duplicates("order")


def _line(runs: pd.DataFrame, selection: str, partitions: dict[str, np.ndarray]) -> dict[str, Any]:
    done, first = runs[runs["status"] == "ok"], runs.iloc[0]
    line = {
        **{name: first[name] for name in ("dataset", "encoding", "method")},
        "params": runs["params"].mode().iloc[0],
        "k_mode": first["k_mode"],
        "selection": selection,
        "runs": len(runs),
        "failed": len(runs) - len(done),
        "true_k": first["true_k"],
    }
    for name in SUMMARISED:
        values = done[name].astype(float)
        spread = values.std() if np.isfinite(values).all() else np.nan
        line[f"{name}_mean"] = values.mean()
        line[f"{name}_sd"] = 0.0 if len(values) > 1 and values.min() == values.max() else spread
        line[f"{name}_min"], line[f"{name}_max"] = values.min(), values.max()
    return line | {"stability": stability(list(done["partition"]), partitions)}


def stability(keys: list[str], partitions: dict[str, np.ndarray]) -> float:
    """The mean ARI between the partitions of every two orders."""
    if len(keys) < 2:
        return np.nan
    counts = Counter(sorted(keys))
    total = sum(n * (n - 1) / 2 for n in counts.values())
    for one, other in combinations(counts, 2):
        total += counts[one] * counts[other] * ari(partitions[one], partitions[other])
    return total / (len(keys) * (len(keys) - 1) / 2)

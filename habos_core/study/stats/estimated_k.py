"""How well the methods that choose k find the number of classes."""

import pandas as pd


def estimates(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines of `variants` for one metric in which a ranked method chose k."""
    lines = lines[lines["ranked"] & ~lines["control"] & (lines["k_mode"] != "given")]
    lines = lines[~lines.groupby("variant")["crashed"].transform("all").astype(bool)]
    error = (lines["n_clusters_mean"] - lines["true_k"].astype(float)).abs()
    is_steady = lines["n_clusters_min"] == lines["n_clusters_max"]
    return lines.assign(error=error, is_true_k=is_steady & (error == 0))


def recovery(lines: pd.DataFrame, limits: dict[str, list[str]]) -> pd.DataFrame:
    """By variant, over the labelled data sets of `estimates` that all its methods have."""
    for method in limits.keys() & set(lines["method"]):
        lines = lines[lines["dataset"].isin(limits[method])]
    found = lines[lines["true_k"].notna()].groupby("variant", sort=False)
    return found.agg(hits=("is_true_k", "sum"), error=("error", "mean"))

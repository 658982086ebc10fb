"""How well each internal index follows the external ones, on a pool common to all."""

from typing import Any

import numpy as np
import pandas as pd

from habos_core.validity.external import HEADLINE
from habos_core.validity.internal import INDICES

COLUMNS = [
    *("dataset", "index", "encoding", "direction", "candidates"),
    *(f"spearman_{name}" for name in HEADLINE),
    *("true_k", "picked_k", "picked_ari", "best_ari", "ari_lost"),
]


def validity_table(
    candidates: pd.DataFrame, encodings: list[str], directions: dict[str, str]
) -> pd.DataFrame:
    """A line for each data set and index. `directions` names the user's indices."""
    directions = {name: index.direction for name, index in INDICES.items()} | directions
    indices = [("cvisfd", encoding, "lower") for encoding in encodings]
    indices += [(name, "", direction) for name, direction in directions.items()]
    lines = []
    for dataset, pool in candidates.groupby("dataset", sort=False):
        pool = pool.drop_duplicates("partition").sort_values(["n_clusters", "partition"])
        for name, encoding, direction in indices:
            values = pool[f"{name}_{encoding}" if encoding else name]
            line = {"dataset": dataset, "index": name, "encoding": encoding, "direction": direction}
            lines.append(line | _judge(values if direction == "higher" else -values, pool))
    kinds = dict.fromkeys(COLUMNS[4:], float) | dict.fromkeys(
        ["candidates", "true_k", "picked_k"], "Int64"
    )
    return pd.DataFrame(lines, columns=COLUMNS).astype(kinds)


def _judge(merit: pd.Series, pool: pd.DataFrame) -> dict[str, Any]:
    """Correlations are positive when the index agrees. Of tied picks the smaller k wins."""
    line = {
        "candidates": merit.count(),
        "true_k": pool["true_k"].iloc[0],
        "best_ari": pool["ari"].max(),
    }
    if not merit.count():
        return line
    pool, merit = pool[merit.notna()], merit.dropna()
    for name in HEADLINE:
        varies = merit.nunique() > 1 and pool[name].nunique() > 1
        line[f"spearman_{name}"] = merit.rank().corr(pool[name].rank()) if varies else np.nan
    pick = pool.iloc[merit.to_numpy().argmax()]
    lost = line["best_ari"] - pick["ari"]
    return line | {"picked_k": pick["n_clusters"], "picked_ari": pick["ari"], "ari_lost": lost}


def validity_summary(validity: pd.DataFrame) -> pd.DataFrame:
    """Means over the labelled data sets. An index that ranks nothing there correlates 0."""
    labelled = validity[validity["true_k"].notna()]
    labelled = labelled.assign(
        spearman_ari=labelled["spearman_ari"].fillna(0),
        found=(labelled["picked_k"] == labelled["true_k"]).fillna(False).astype(int),
        ari_lost=labelled["ari_lost"].fillna(labelled["best_ari"]),
    )
    summary = labelled.groupby(["index", "encoding"], sort=False, as_index=False).agg(
        datasets=("dataset", "size"),
        spearman_ari=("spearman_ari", "mean"),
        finds_true_k=("found", "sum"),
        ari_lost=("ari_lost", "mean"),
    )
    return summary.sort_values("spearman_ari", ascending=False, kind="stable")

"""Subsample stability: how well an answer comes back when part of the rows is clustered alone."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from habos_core.encoding.inputs import Table
from habos_core.errors import InputError
from habos_core.runtime.threads import map_in_threads
from habos_core.validity.external import ari

REFITS, SHARE, MAX_ROWS = 10, 0.8, 4000
# By least mean ARI. summary.json stores these words; people are shown "stable" for "firm".
VERDICTS = {"firm": 0.85, "fairly firm": 0.6, "not firm": -np.inf}


def subsample_stability(model: Any, table: Table, weights: np.ndarray) -> dict[str, Any] | None:
    """None if no part can be clustered as asked, as when k is near the number of rows."""
    rng, usable = np.random.default_rng(0), np.flatnonzero(weights)
    size = min(int(SHARE * len(usable)), MAX_ROWS)

    def refit(rows: np.ndarray) -> tuple[float, bool, pd.Series] | None:
        part = table.take(rows) if isinstance(table, pd.DataFrame) else table[rows]
        try:
            again = clone(model).fit(part, sample_weight=weights[rows])
        except InputError:
            return None
        same_k, before = again.n_clusters_ == model.n_clusters_, model.labels_[rows]
        return ari(before, again.labels_), same_k, _best_overlaps(before, again.labels_)

    samples = [np.sort(rng.choice(usable, size, replace=False)) for _ in range(REFITS)]
    with threadpool_limits(1, "blas"):
        refits = list(filter(None, map_in_threads(refit, samples, "Refitting on subsamples")))
    if not refits:
        return None
    agreements, same_ks, overlaps = zip(*refits, strict=True)
    by_cluster = pd.concat(overlaps, axis=1).mean(axis=1).reindex(range(model.n_clusters_))
    return {
        "verdict": next(word for word, least in VERDICTS.items() if np.mean(agreements) >= least),
        "refits": len(refits),
        "rows_per_refit": size,
        "mean_ari": float(np.mean(agreements)),
        "same_k": sum(same_ks),
        "cluster_jaccard": [None if np.isnan(value) else value for value in by_cluster],
    }


def _best_overlaps(before: np.ndarray, after: np.ndarray) -> pd.Series:
    """For each cluster, its highest Jaccard index with a cluster of the refit."""
    both = sparse.csr_array((np.ones(len(before)), (before, after))).tocoo()
    either = np.bincount(before)[both.row] + np.bincount(after)[both.col] - both.data
    return pd.Series(both.data / either).groupby(both.row).max()

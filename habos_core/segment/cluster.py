"""From a user's table to explained clusters."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from habos_core import __version__
from habos_core.io.files import sha256_of
from habos_core.runtime.validation import validated
from habos_core.schema.prepare import Prepared, prepare
from habos_core.segment.clustering import Clustering
from habos_core.segment.folder import OUTPUTS
from habos_core.segment.labels_file import assigned_blocks, labels_table
from habos_core.segment.model import Model, PathOrFrame
from habos_core.segment.model_file import ModelFile
from habos_core.segment.profiles import profiles
from habos_core.segment.score import agreement
from habos_core.segment.settings import ClusterSettings
from habos_core.segment.stability import subsample_stability
from habos_core.segment.stored_posterior import StoredPosterior
from habos_core.validity.dissimilarity import cvisfd

SUMMARY_VERSION = 1
HEAVY_MEAN_WEIGHT = 1.5


def cluster_table(source: PathOrFrame, **options: Any) -> Clustering:
    """Read a table, cluster its rows and explain the clusters, as `habos cluster` does.

    Parameters
    ----------
    source : path or DataFrame
    **options
        Those of `habos cluster`, spelt as under `settings` in summary.json: `k=3`,
        `ignore=["age"]`, `weight="w"`, `method="habos"`, `sheet="Data"` and so on.

    Returns
    -------
    Clustering

    Examples
    --------
    >>> import pandas as pd
    >>> from habos_core import cluster_table
    >>> says, eats = ["woof"] * 30 + ["meow"] * 10, ["bones"] * 30 + ["fish"] * 10
    >>> result = cluster_table(pd.DataFrame({"says": says, "eats": eats}))
    >>> result.summary["sizes"]
    [30, 10]
    >>> result.profiles.query("cluster == 1 and share == 1").value.tolist()
    ['meow', 'fish']
    """
    result = read_and_cluster(source, options)
    for warning in result.summary["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return result


def read_and_cluster(
    source: PathOrFrame, options: dict[str, Any], on_read: Callable[..., None] | None = None
) -> Clustering:
    """`on_read` gets the reader's decisions before the fit, which may be long."""
    settings = validated(ClusterSettings, options, "wrong options")
    prepared = prepare(source, settings, binned=True)
    estimator, weights = settings.estimator(prepared), settings.weights(prepared)
    if on_read:
        on_read(*prepared.notes)
    file = None if isinstance(source, pd.DataFrame) else Path(source)
    summary = {
        "version": SUMMARY_VERSION,
        "written_by": f"habos {__version__}",
        "file": file and file.name,
        "sha256": file and sha256_of(file),
        "settings": settings.model_dump(mode="json"),
        "decisions": prepared.notes,
        "column_kinds": prepared.schema.column_kinds,
        "bin_edges": prepared.schema.bin_edges,
    } | _fit(estimator, prepared, weights, settings)
    model, labels = None, labels_table(prepared, slice(None), estimator.labels_)
    if posterior := getattr(estimator, "_posterior", None):
        stored = StoredPosterior.of(posterior, len(prepared.names))
        model = Model(ModelFile.of(prepared.schema, stored))
        labels = pd.concat(assigned_blocks(prepared, posterior, weights > 0), ignore_index=True)
    summary["files"] = [name for name in OUTPUTS if model or name != "model.json"]
    return Clustering(
        labels.set_axis(source.index) if isinstance(source, pd.DataFrame) else labels,
        profiles(prepared, estimator.labels_, weights).round(6),
        _levels(estimator, prepared, weights),
        summary,
        model,
        file and file.absolute(),
    )


def _fit(
    model: Any, prepared: Prepared, weights: np.ndarray, settings: ClusterSettings
) -> dict[str, Any]:
    """Fits the model, and returns what the summary says about it."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        labels = model.fit_predict(prepared.features, sample_weight=weights)
    cautions = [f"{each.message}." for each in caught if each.category is UserWarning]
    with warnings.catch_warnings(action="ignore"):
        stability = subsample_stability(model, prepared.features, weights)
    if settings.method == "habos_plus":
        if model.n_clusters_ > 1 and model.scores_.idxmin() == 1:
            cautions.append(
                "The data show no clusters. These exist only because --k asked for them."
            )
        if not settings.k and 1 < model.n_clusters_ == model.scores_.index[-1] < len(labels):
            cautions.append("This is the highest k that was tried. --max-clusters allows more.")
    if (mean := weights[weights > 0].mean()) > HEAVY_MEAN_WEIGHT:
        cautions.append(
            f"The mean weight is {mean:,.1f}, and a row counts as that many. If these are survey "
            "weights, use --scale-weights, or too many clusters may be found."
        )
    return {
        "rows": len(labels),
        "clustered_columns": len(prepared.names),
        "n_clusters": model.n_clusters_,
        "sizes": np.bincount(labels[labels >= 0]).tolist(),
        "shares": (np.bincount(labels + 1, weights)[1:] / weights.sum()).tolist(),
        "firmness": stability,
        "agreement_with_label": agreement(prepared.classes, labels),
        "warnings": cautions,
    }


def _levels(model: Any, prepared: Prepared, weights: np.ndarray) -> pd.DataFrame:
    """CABOSFV_C has one level only."""
    k = model.n_clusters_
    if hasattr(model, "scores_"):
        scores = model.scores_
    elif k > 1:
        table, absent = prepared.features, model.absent
        scores = pd.Series({k: cvisfd(table, model.labels_, absent=absent, sample_weight=weights)})
    else:
        scores = pd.Series(dtype=float)
    scores = scores.reindex(sorted({*scores.index, k}))
    return pd.DataFrame(
        {"k": scores.index, "score": scores.to_numpy(), "chosen": scores.index == k}
    )

"""The usual tools, from their own packages. A missing cell is a category to all of them."""

from typing import Any

import numpy as np

from habos_core.errors import InputError
from habos_core.study.methods.sweep import Sweep, by_silhouette

MAX_LINKAGE_ROWS = 30_000


def kmodes(X: np.ndarray, n_clusters: int, random_state: int = 0, init: str = "Cao") -> Any:
    from kmodes.kmodes import KModes

    starts = 1 if init == "Cao" else 10  # Cao's start is not random
    model = KModes(n_clusters, init=init, n_init=starts, random_state=random_state).fit(X)
    # It sets no labels when there are no more distinct rows than clusters.
    return model.predict(X) if model.labels_ is None else model.labels_


def kmeans(X: Any, n_clusters: int, random_state: int = 0, n_init: int = 10) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(n_clusters, n_init=n_init, random_state=random_state).fit(X)


def average_linkage(X: np.ndarray, n_clusters: int | None = None, max_clusters: int = 20) -> Any:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist

    from habos_core.cluster.labels import cut_tree

    if len(X) > MAX_LINKAGE_ROWS:
        raise InputError(
            f"average linkage holds all distances, so it stops at {MAX_LINKAGE_ROWS:,} rows"
        )
    distances = pdist(np.ascontiguousarray(X, float), "hamming")
    # scipy's own cuts give fewer than k clusters when heights tie.
    tree = linkage(distances, "average")[:, :2].astype(int)
    if n_clusters:
        return cut_tree(tree, n_clusters)
    return by_silhouette(lambda k: cut_tree(tree, k), X, max_clusters)


def stepmix(
    X: np.ndarray,
    n_clusters: int | None = None,
    max_clusters: int = 20,
    random_state: int = 0,
    n_init: int = 10,
    abs_tol: float = 1e-4,
) -> Sweep:
    """A latent class model. BIC chooses k, and may choose 1."""
    from stepmix.stepmix import StepMix

    def fit_at(k: int) -> tuple[np.ndarray, float]:
        model = StepMix(
            k,
            measurement="categorical",
            n_init=n_init,
            abs_tol=abs_tol,
            random_state=random_state,
            progress_bar=0,
        ).fit(X)
        return model.predict(X), model.bic(X)

    return Sweep(fit_at, [n_clusters] if n_clusters else range(1, min(max_clusters, len(X)) + 1))

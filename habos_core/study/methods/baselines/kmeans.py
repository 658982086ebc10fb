"""k-means, on z-scores beside one-hot columns."""

from typing import Any

from sklearn.cluster import KMeans


def kmeans(X: Any, n_clusters: int, random_state: int = 0, n_init: int = 10) -> Any:
    return KMeans(n_clusters, n_init=n_init, random_state=random_state).fit(X)

"""k-modes, on codes."""

import numpy as np
from kmodes.kmodes import KModes


def kmodes(X: np.ndarray, n_clusters: int, random_state: int = 0, init: str = "Cao") -> np.ndarray:
    starts = 1 if init == "Cao" else 10  # Cao's start is not random
    model = KModes(n_clusters, init=init, n_init=starts, random_state=random_state).fit(X)
    # It sets no labels when there are no more distinct rows than clusters.
    return np.asarray(model.predict(X) if model.labels_ is None else model.labels_)

"""Chooses k for a method that only takes it."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from habos_core.encoding.inputs import as_table
from habos_core.encoding.items import to_items
from habos_core.validity.counts import Counts, silhouette


class Sweep:
    """Looks like a fitted estimator. `fit_at(k)` gives labels and a score; the lowest wins."""

    def __init__(
        self, fit_at: Callable[[int], tuple[np.ndarray, float]], ks: Iterable[int]
    ) -> None:
        self._levels = {k: fit_at(k) for k in ks}
        self.scores_ = pd.Series({k: score for k, (_, score) in self._levels.items()})
        self.labels_ = self.cut(int(self.scores_.idxmin()))

    def cut(self, k: int) -> np.ndarray:
        return self._levels[k][0]


def by_silhouette(labels_at: Callable[[int], np.ndarray], X: Any, max_clusters: int) -> Sweep:
    """The k in 2..max_clusters with the best silhouette under the Hamming distance on X."""
    items = to_items(as_table(X))

    def fit_at(k: int) -> tuple[np.ndarray, float]:
        labels = labels_at(k)
        counts = Counts(items, labels)
        return labels, -silhouette(counts) if counts.k > 1 else np.inf

    rows = np.split(items.matrix.indices, items.matrix.indptr[1:-1])
    top = min(max_clusters, len({row.tobytes() for row in rows}))
    return Sweep(fit_at, range(min(2, top), top + 1))

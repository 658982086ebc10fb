"""HABOS+: agglomeration, then refinement as a latent class model; the evidence picks the level."""

import warnings
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from habos_core.cluster.base import CategoricalClusterer, check_cluster_counts, check_level
from habos_core.cluster.labels import with_left_out_rows
from habos_core.cluster.plus.cells import to_cells
from habos_core.cluster.plus.classifier import Classifier, fit_classifier
from habos_core.cluster.plus.levels import Levels
from habos_core.encoding.inputs import as_table, as_weights
from habos_core.encoding.items import Items, to_items
from habos_core.errors import InputError

DEFAULT_MAX_CLUSTERS = 20
SAMPLE_ROWS = 4000

_thread_pools = cache(ThreadpoolController)


def _one_blas_thread() -> Any:
    """BLAS rounds differently with more threads, which could change a label."""
    return _thread_pools().limit(limits=1, user_api="blas")


class HABOSPlus(CategoricalClusterer):
    """Clusters categorical data with nothing to tune. Missing cells are ignored.

    The labels do not depend on the order of rows or columns, or on the names of categories.

    Parameters
    ----------
    n_clusters : the exact number of clusters. By default it is chosen, and may be 1.
    max_clusters : the highest number that is scored and may be chosen; 20 by default.

    Attributes
    ----------
    labels_ : 0 is the largest cluster, and -1 marks rows of weight 0.
    n_clusters_ : the number of clusters.
    scores_ : the score of each k. Lower is better, and one cluster scores 0.
    """

    def __init__(self, n_clusters: int | None = None, *, max_clusters: int | None = None) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. A row of weight w counts as w rows. `y` is ignored."""
        self._check_parameters()
        items = to_items(self._remember_columns(X))
        weights = self._weights = as_weights(sample_weight, items.n_rows)
        self._cells, self._position = to_cells(items.take_weighted(weights), weights[weights > 0])
        del items  # as large as the table, and no longer needed
        check_level(self.n_clusters or 1, len(self._cells))
        top = min(self.max_clusters or DEFAULT_MAX_CLUSTERS, len(self._cells))
        with _one_blas_thread():
            self._levels = Levels(self._cells, max(SAMPLE_ROWS, 4 * top))
            self._levels.search(top)
        self.scores_ = self._levels.scores()
        self._classifier, labels = self._fit_level(self.n_clusters or int(self.scores_.idxmin()))
        self._set_labels(labels)
        return self

    def cut(self, k: int) -> np.ndarray:
        """The labels that `n_clusters=k` would give, from the levels already fitted."""
        check_is_fitted(self, "scores_")
        check_level(k, len(self._cells))
        return self._fit_level(k)[1]

    def predict(self, X: Any) -> np.ndarray:
        """The most probable cluster of each row. A category never seen counts as missing."""
        items = self._new_items(X)
        return self._classifier.predict(items)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Rows by clusters: the probability of each membership."""
        items = self._new_items(X)
        return self._classifier.predict_proba(items)

    def _check_parameters(self) -> None:
        check_cluster_counts(self.n_clusters, self.max_clusters)

    def _fit_level(self, k: int) -> tuple[Classifier, np.ndarray]:
        with _one_blas_thread():
            levels = self._levels if k <= len(self._levels.sample) else Levels(self._cells, 2 * k)
            classifier, labels = fit_classifier(self._cells, levels, k)
        return classifier, with_left_out_rows(labels[self._position], self._weights)

    def _new_items(self, X: Any) -> Items:
        check_is_fitted(self, "scores_")
        table = as_table(X)
        if isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            table = _in_fitted_order(X, list(self.feature_names_in_))
        if table.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {table.shape[1]} features, but HABOSPlus is expecting "
                f"{self.n_features_in_} features as input"
            )
        items = to_items(table)
        if unseen := self._classifier.count_unseen(items).sum():
            warnings.warn(
                f"{unseen} cell(s) hold a category never seen in fit, and count as missing",
                stacklevel=3,
            )
        return items


def _in_fitted_order(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    if list(frame.columns) == names:
        return frame
    if lacking := [name for name in names if name not in frame]:
        raise InputError(f"X lacks columns that the model was fitted on: {lacking}")
    return frame[names]

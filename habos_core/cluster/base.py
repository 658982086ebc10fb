"""What the estimators share."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin

from habos_core.encoding.inputs import Table, as_table, check_count
from habos_core.errors import InputError


class CategoricalClusterer(ClusterMixin, BaseEstimator):
    labels_: np.ndarray
    n_clusters_: int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = True
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def _remember_columns(self, X: Any) -> Table:
        table = as_table(X)
        self.n_features_in_ = table.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        names = list(getattr(X, "columns", []))
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, object)
        return table

    def _set_labels(self, labels: np.ndarray) -> None:
        self.labels_ = labels
        self.n_clusters_ = int(labels.max()) + 1


def check_cluster_counts(n_clusters: int | None, max_clusters: int | None) -> None:
    if n_clusters is not None:
        check_count("n_clusters", n_clusters, 1)
    if max_clusters is not None:
        check_count("max_clusters", max_clusters, 2)


def check_level(k: int, distinct_rows: int) -> None:
    check_count("k", k, 1)
    if k > distinct_rows:
        raise InputError(
            f"cannot form {k} clusters: the table has only {distinct_rows} distinct "
            f"row{'s' if distinct_rows > 1 else ''}"
        )

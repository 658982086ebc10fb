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
from habos_core.cluster.plus.final import fit_posterior
from habos_core.cluster.plus.posterior import Assignment, Posterior
from habos_core.cluster.plus.search import Search
from habos_core.cluster.plus.table import encode_table
from habos_core.encoding.inputs import as_table, as_weights
from habos_core.encoding.items import to_items
from habos_core.errors import InputError

DEFAULT_MAX_CLUSTERS = 20
SAMPLE_ROWS = 4000

_thread_pools = cache(ThreadpoolController)


def _one_blas_thread() -> Any:
    """BLAS rounds differently with more threads, which could change a label."""
    return _thread_pools().limit(limits=1, user_api="blas")


class HABOSPlus(CategoricalClusterer):
    """Latent class clustering with nothing to tune. Missing cells are skipped.

    The cuts of Ward's tree start a leave-one-out EM, and the penalised evidence chooses k.

    Parameters
    ----------
    n_clusters : int, optional
        The exact number of clusters. By default it is chosen, and may be 1.
    max_clusters : int, default=20
        The highest number that is scored and may be chosen.

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        0 is the largest cluster, and -1 marks rows of weight 0.
    n_clusters_ : int
    scores_ : Series
        The score of each k. Lower is better, and one cluster scores 0.

    Notes
    -----
    The order of the rows never changes a label. Nor do the order of the columns and the names
    of the categories, unless the table is so symmetric that only names tell some of its rows
    or categories apart, as when it lists every combination once.

    Examples
    --------
    >>> X = 9 * [["red", "round", "sweet"]] + 6 * [["green", "long", "sour"]]
    >>> model = HABOSPlus().fit(X)
    >>> model.n_clusters_, model.predict([["green", None, "sour"]])
    (2, array([1]))
    """

    def __init__(self, n_clusters: int | None = None, *, max_clusters: int | None = None) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. A row of weight w counts as w rows. `y` is ignored."""
        self._check_parameters()
        items = to_items(self._remember_columns(X))
        weights = self._weights = as_weights(sample_weight, items.n_rows)
        self._table, self._position = encode_table(
            items.take_weighted(weights), weights[weights > 0]
        )
        del items  # as large as the table, and no longer needed
        check_level(self.n_clusters or 1, len(self._table))
        top = min(self.max_clusters or DEFAULT_MAX_CLUSTERS, len(self._table))
        with _one_blas_thread():
            self._levels = Search(self._table, max(SAMPLE_ROWS, 4 * top))
            self._levels.search(top)
        self.scores_ = self._levels.scores()
        self._posterior, labels = self._fit_level(self.n_clusters or int(self.scores_.idxmin()))
        self._set_labels(labels)
        return self

    def cut(self, k: int) -> np.ndarray:
        """The labels that `n_clusters=k` would give, from the levels already fitted."""
        check_is_fitted(self, "scores_")
        check_level(k, len(self._table))
        return self._fit_level(k)[1]

    def predict(self, X: Any) -> np.ndarray:
        """The most probable cluster of each row. A category never seen counts as missing."""
        return self._assign(X).labels

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each cluster, of shape (n_rows, n_clusters)."""
        return self._assign(X).probabilities

    def score_samples(self, X: Any) -> np.ndarray:
        """How well each row fits: the log-likelihood of its cells, of shape (n_rows,).

        Missing cells are skipped. A category never seen counts as its column's least likely one.
        """
        return self._assign(X).log_likelihood

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_cells" in state:  # pickled by version 0.1
            state["_table"], state["_posterior"] = state.pop("_cells"), state.pop("_classifier")
        super().__setstate__(state)

    def _posterior_at(self, k: int) -> Posterior:
        check_level(k, len(self._table))
        return self._fit_level(k)[0]

    def _check_parameters(self) -> None:
        check_cluster_counts(self.n_clusters, self.max_clusters)

    def _fit_level(self, k: int) -> tuple[Posterior, np.ndarray]:
        with _one_blas_thread():
            levels = self._levels if k <= len(self._levels.sample) else Search(self._table, 2 * k)
            posterior, labels = fit_posterior(self._table, levels, k)
        return posterior, with_left_out_rows(labels[self._position], self._weights)

    def _assign(self, X: Any) -> Assignment:
        check_is_fitted(self, "scores_")
        table = as_table(X)
        if isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            table = _in_fitted_order(X, list(self.feature_names_in_))
        if table.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {table.shape[1]} features, but HABOSPlus is expecting "
                f"{self.n_features_in_} features as input"
            )
        assignment = self._posterior.assign(table)
        if unseen := assignment.unseen.sum():
            warnings.warn(
                f"{unseen} cell(s) hold a category never seen in fit, and count as missing",
                stacklevel=3,
            )
        return assignment


def _in_fitted_order(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    if list(frame.columns) == names:
        return frame
    if lacking := [name for name in names if name not in frame]:
        raise InputError(f"X lacks columns that the model was fitted on: {lacking}")
    return frame[names]

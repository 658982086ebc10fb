"""HABOS+, a scikit-learn estimator. `mixture/` holds the steps of its fit."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.base import check_cluster_counts, check_k
from habos_core.methods.encoding.distinct import take
from habos_core.methods.encoding.inputs import as_table
from habos_core.methods.encoding.items import STAGE
from habos_core.methods.labels import LEFT_OUT
from habos_core.methods.mixture import notices, refinement
from habos_core.methods.mixture.design.kinds import check_kinds
from habos_core.methods.mixture.design.prepare import prepare, search_sample
from habos_core.methods.mixture.diagnostics.response_style import style_warnings
from habos_core.methods.mixture.maximum_likelihood import fit_table
from habos_core.methods.mixture.model_selection import score_each_k, verdict
from habos_core.methods.mixture.posterior import Assignment, Posterior
from habos_core.methods.mixture.search import Search
from habos_core.methods.mixture.state import restored, stored
from habos_core.methods.runtime import progress
from habos_core.methods.runtime.threads import one_blas_thread
from habos_core.methods.scikit_learn import CategoricalClusterer
from habos_core.notices import warn

DEFAULT_MAX_CLUSTERS = 20
ENCODING_PASSES, REFINING_PASSES = 24, 9  # the usual numbers, for the estimate of the time left


class HABOSPlus(CategoricalClusterer):
    """Latent class clustering with nothing to tune. Missing cells are skipped.

    Columns may be nominal, ordinal or measured, in any mixture.
    The cuts of Ward's tree start a leave-one-out EM, and the penalised evidence chooses k.

    Parameters
    ----------
    n_clusters : int, optional
        The exact number of clusters. By default it is chosen, and may be 1.
    max_clusters : int, default=20
        The highest number that is scored and may be chosen.
    kinds : {"nominal", "ordinal", "measurement"} or a dict of them by column, optional
        A column that is not named is ordinal if it is an ordered Categorical, a measurement if it
        holds fractional floats, and otherwise nominal. An array's columns go by position.
    response_style : {"keep", "remove"}, default="keep"
        "remove" sets each row's own level and spread on the rating scales aside. "keep" leaves
        the level in, as it may be what is measured, and evens out the spread only in a battery
        of ten or more ratings.

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        0 is the largest cluster, and -1 marks rows of weight 0.
    n_clusters_ : int
    scores_ : Series
        The score of each k. Lower is better, and one cluster scores 0. Where k is chosen, a small
        and very distinct cluster is looked for among all rows, and may lower the score of one more.
    structure_ : {"none", "continuum", "groups", "undecided"}
        What the table holds, whatever `n_clusters` is. In a continuum the columns go together,
        but no gap parts the clusters: they are slices of a gradient. It is undecided where no gap
        shows but more than 24 clusters score best, as gaps between so many can go unseen.
    history_ : ndarray of shape (n_steps,)
        The mean log-likelihood of a row after each EM step of the search's fit at that k.

    Warns
    -----
    UserWarning
        If columns determine one another, and so count once; if the best k is the highest tried;
        if a column that is nominal by default looks like a measurement; if the clusters differ
        mainly in how people use the scale.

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
    >>> X = [["cat", 4.0 + i / 20] for i in range(20)] + [["dog", 30 + i / 4] for i in range(15)]
    >>> model = HABOSPlus().fit(X)
    >>> model.structure_, model.predict([[None, 28.0]])
    ('groups', array([1]))
    """

    __module__ = "habos_core"  # so that a pickle survives a move of this file

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int | None = None,
        kinds: str | Mapping[Any, str] | None = None,
        response_style: str = "keep",
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.kinds = kinds
        self.response_style = response_style

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X.

        Parameters
        ----------
        X : DataFrame, array, list of rows or sparse matrix of shape (n_rows, n_columns)
        y : ignored
        sample_weight : array of shape (n_rows,), optional
            Whole numbers are copies of their rows. Any others are survey weights: their unit does
            not matter, and the evidence is that of Kish's effective number of rows.

        Returns
        -------
        HABOSPlus
        """
        self._check_parameters()
        X, removes_style = self._remember_columns(X), self.response_style == "remove"
        self._top = self.max_clusters or DEFAULT_MAX_CLUSTERS
        with one_blas_thread():
            with progress.in_passes(STAGE, ENCODING_PASSES):
                prepared = prepare(X, sample_weight, self.kinds, removes_style, self._top)
            table, position, standardiser, sample, self._answers, warnings = prepared
            check_k(self.n_clusters or 1, len(table))
            self._table, self._position, self._cuts = table, position, dict[int, np.ndarray]()
            self._search: Search | None = Search(sample, self._top)
            self._scores: pd.Series | None = None
            self._structure: str | None = None
            k = self.n_clusters or int(self.scores_.idxmin())
            partition = self._partition_at(k) if self.n_clusters else self._best_partition(k)
            self._posterior, labels = refinement.to_posterior(partition, standardiser)
        self._set_labels(self._of_all_rows(labels))
        self.history_ = np.array(self._search.fit_at(min(k, len(sample.rows))).history)
        if not self.n_clusters and k == self._top < len(table):
            warnings.append(notices.HighestKChosen(k))
        if not removes_style:
            is_long = bool(standardiser and standardiser.ratings)
            warnings += style_warnings(X, table, position, labels, is_long)
        for warning in warnings:
            warn(warning)
        return self

    @property
    def scores_(self) -> pd.Series:
        """With `n_clusters` given, the other k are fitted only when this is read."""
        self._check_fitted("_table")
        if self._scores is None:
            with one_blas_thread():
                search = self._searched()
                self._scores = score_each_k(search, range(1, search.top + 1))
        return self._scores

    @property
    def structure_(self) -> str:
        """Found when first read."""
        self._check_fitted()
        if self._structure is None:
            with one_blas_thread():
                self._structure = verdict(self._searched(), int(self.scores_.idxmin()))
        return self._structure

    def cut(self, k: int) -> np.ndarray:
        """The labels at k clusters, as `n_clusters=k` gives them, without a new search."""
        self._check_fitted()
        check_k(k, len(self._table))
        if k == self.n_clusters_:
            return self.labels_.copy()
        if k not in self._cuts:
            with one_blas_thread():
                self._cuts[k] = refinement.to_posterior(self._partition_at(k), None)[1]
        return self._of_all_rows(self._cuts[k])

    def predict(self, X: Any) -> np.ndarray:
        """The most probable cluster of each row. A category never seen counts as missing."""
        return self._assign(X).labels

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each cluster, of shape (n_rows, n_clusters)."""
        return self._assign(X).probabilities

    def score_samples(self, X: Any) -> np.ndarray:
        """How well each row fits: the log-likelihood of its cells, of shape (n_rows,).

        Missing cells are skipped. A category never seen counts as its column's least likely one.
        Measurements count by their density as standard scores, so their units do not matter.
        """
        return self._assign(X).log_likelihood

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of `score_samples`, by which scikit-learn's cross-validation compares models."""
        return float(np.mean(self.score_samples(X)))

    def _check_parameters(self) -> None:
        check_cluster_counts(self.n_clusters, self.max_clusters)
        check_kinds(self.kinds)
        if (style := self.response_style) not in ("keep", "remove"):
            raise InputError(f"response_style must be 'keep' or 'remove', not {style!r}")

    def _searched(self) -> Search:
        """A pickle does not hold the search, which is then made again."""
        self._search = self._search or Search(search_sample(self._table, self._top), self._top)
        return self._search

    def _partition_at(self, k: int) -> refinement.Partition:
        on_all_rows = partial(refinement.on_all_rows, self._table, self._searched())
        with progress.in_passes("Refining", REFINING_PASSES):
            return refinement.partition_at(k, on_all_rows)

    def _best_partition(self, k: int) -> refinement.Partition:
        """The search's k clusters, and any small ones that only all rows show."""
        with progress.in_passes("Refining", REFINING_PASSES):
            found = refinement.on_all_rows(self._table, self._searched(), k)
            top = min(self._top, len(self._table))
            partition, lowerings = refinement.with_small_clusters(found, top)
        for more, lowering in enumerate(lowerings, k + 1):
            self.scores_.loc[more], self._structure = self.scores_[more - 1] - lowering, "groups"
        return partition

    def _posterior_on_sample(self, k: int, converged: bool) -> Posterior:
        """A quick model at k for the report. If `converged`, EM goes as far as for `cut`."""
        if k == self.n_clusters_:
            return self._posterior
        with one_blas_thread():
            search = refinement.reaching(k, self._table, self._searched())
            found = refinement.Partition.of(refinement.on_sample(search, k, converged)[0])
        return refinement.to_posterior(found, self._posterior.standardiser)[0]

    def _fit_table(self) -> pd.DataFrame:
        """The maximum-likelihood fits of the sample, for the report."""
        standardiser = self._posterior.standardiser
        with one_blas_thread():
            has_battery = bool(standardiser and standardiser.ratings)
            return fit_table(self._searched().textbook_fits(self._answers, has_battery))

    def _of_all_rows(self, labels: np.ndarray) -> np.ndarray:
        """From those of the distinct rows."""
        left_out = labels.dtype.type(LEFT_OUT)
        return take(np.append(labels, left_out), self._position).astype(np.int64)

    def _assign(self, X: Any) -> Assignment:
        self._check_fitted()
        table = as_table(X)
        if isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            table = _in_fitted_order(X, list(self.feature_names_in_))
        if table.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {table.shape[1]} features, but HABOSPlus is expecting "
                f"{self.n_features_in_} features as input"
            )
        assignment = self._posterior.assign(table)
        if unseen := int(assignment.unseen.sum()):
            warn(notices.UnseenCategories(unseen), stacklevel=3)
        return assignment

    def __getstate__(self) -> dict[str, Any]:
        return stored(super().__getstate__())

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(restored(state))


def _in_fitted_order(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    if list(frame.columns) == names:
        return frame
    if lacking := [name for name in names if name not in frame]:
        raise InputError(f"X lacks columns that the model was fitted on: {lacking}")
    return frame[names]

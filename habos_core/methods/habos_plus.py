"""HABOS+ as a scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import as_table
from habos_core.methods.plus.fit import Fit, check_parameters
from habos_core.methods.plus.notices import UnseenCategories
from habos_core.methods.plus.posterior import Assignment
from habos_core.methods.plus.state import restored, stored
from habos_core.methods.scikit_learn import CategoricalClusterer
from habos_core.notices import warn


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
        self._fit = fit = Fit(self._remember_columns(X), sample_weight, **self.get_params())
        self.labels_, self.n_clusters_, self.history_ = fit.labels_, fit.n_clusters_, fit.history_
        return self

    @property
    def scores_(self) -> pd.Series:
        """With `n_clusters` given, the other k are fitted only when this is read."""
        self._check_fitted()
        return self._fit.scores_

    @property
    def structure_(self) -> str:
        """Found when first read."""
        self._check_fitted()
        return self._fit.structure_

    def cut(self, k: int) -> np.ndarray:
        """The labels at k clusters, as `n_clusters=k` gives them, without a new search."""
        self._check_fitted()
        return self._fit.cut(k)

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
        check_parameters(**self.get_params())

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
        assignment = self._fit.posterior.assign(table)
        if unseen := int(assignment.unseen.sum()):
            warn(UnseenCategories(unseen), stacklevel=3)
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

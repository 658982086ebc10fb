"""HABOS as we reconstruct it: agglomeration by SFD, with the level chosen by CVISFD."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.base import check_cluster_counts, check_k
from habos_core.methods.encoding.absent import Absent, check_absent, encode
from habos_core.methods.encoding.canonical import in_canonical_order
from habos_core.methods.encoding.distinct import DistinctRows, collapse
from habos_core.methods.encoding.inputs import check_count
from habos_core.methods.labels import cut_tree, number_by_size, with_left_out_rows
from habos_core.methods.sfd_engine.estimator import SFDClusterer
from habos_core.methods.sfd_engine.tree import build_tree
from habos_core.methods.validity.dissimilarity import mean_ratio
from habos_core.methods.validity.separation import separations
from habos_core.notices import Notice, warn

# Scores that are equal as fractions can differ by a few roundings as floats.
SCORE_TIE = 1e-14


@dataclass(frozen=True)
class InfiniteAtEveryLevel(Notice):
    k: int
    is_warning = True

    def __str__(self) -> str:
        return (
            f"CVISFD is infinite at every level, so the highest, k={self.k}, is returned: each has "
            "a cluster whose rows share no category. HABOS+ tolerates such tables"
        )


@dataclass(frozen=True)
class SingletonsChosen(Notice):
    k: int
    is_warning = True

    def __str__(self) -> str:
        return (
            f"CVISFD chose k={self.k}, where every distinct row is its own cluster: "
            "the index is always 0 there, as it favours singletons"
        )


class HABOS(SFDClusterer):
    """Merges the two clusters whose union has least SFD, and keeps the level with least CVISFD.

    Parameters
    ----------
    n_clusters : int, optional
        The level to return. By default CVISFD chooses it.
    max_clusters : int, optional
        The highest level scored. By default floor(sqrt(n_rows)), within 2..30.
    absent : {"zero", "mode", "none"} or list, default="zero"
        What is absent besides missing cells.
    drop_constant : bool, default=True
        Whether to drop columns whose cells are all alike.
    ties : {"canonical", "input"}, default="canonical"
        Tied merges follow the table's content, so that the order of its rows changes no label,
        or they follow that order.
    max_distinct_rows : int, default=250_000
        Larger tables are refused, because time is quadratic in distinct rows.

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        0 is the largest cluster, and -1 marks rows of weight 0.
    n_clusters_ : int
    scores_ : Series
        CVISFD by k. Lower is better.
    children_, distances_ : ndarray of shapes (n_rows - 1, 2) and (n_rows - 1,)
        The merges and their SFD, as in AgglomerativeClustering. Rows of weight 0 join last.

    Examples
    --------
    >>> HABOS().fit_predict([[1, 1, 1], [1, 1, 2], [1, 1, 3], [2, 2, 1], [2, 2, 2]])
    array([0, 0, 0, 1, 1])
    """

    __module__ = "habos_core"  # so that a pickle survives a move of this file

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int | None = None,
        absent: Absent = "zero",
        drop_constant: bool = True,
        ties: str = "canonical",
        max_distinct_rows: int = 250_000,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.absent = absent
        self.drop_constant = drop_constant
        self.ties = ties
        self.max_distinct_rows = max_distinct_rows

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. A row of weight w counts as w rows. `y` is ignored."""
        self._check_parameters()
        table = self._remember_columns(X)
        items, weights = encode(table, self.absent, self.drop_constant, sample_weight)
        rows = collapse(items, weights[weights > 0])
        if len(rows) > self.max_distinct_rows:
            raise InputError(
                f"the table has {len(rows):,} distinct rows, and HABOS, whose time is quadratic in "
                f"them, stops at {self.max_distinct_rows:,}. Use HABOS+ (HABOSPlus, habos_plus), "
                "whose time is linear, or raise max_distinct_rows"
            )
        check_k(self.n_clusters or 1, len(rows))
        if self.ties == "canonical":
            rows = in_canonical_order(rows)
        tree, heights = build_tree(rows)
        bound = self.max_clusters or min(max(math.isqrt(int(math.fsum(weights))), 2), 30)
        self._tree, self._weights = tree, weights
        self._position, self._distinct_weights = rows.position, rows.weights
        self._scores = _score_each_k(rows, tree, heights, min(bound, len(rows)))
        self.children_, self.distances_ = _over_all_rows(tree, heights, rows.position, weights)
        self._set_labels(self.cut(self.n_clusters or _choose_level(self.scores_, len(rows))))
        return self

    @property
    def scores_(self) -> pd.Series:
        """CVISFD by k."""
        self._check_fitted("_scores")
        ks = pd.Index(np.arange(len(self._scores)) + 2, name="k")
        return pd.Series(self._scores, ks, name="cvisfd")

    def cut(self, k: int) -> np.ndarray:
        """The labels at level k of the fitted tree."""
        self._check_fitted("_scores")
        check_k(k, len(self._distinct_weights))
        labels = number_by_size(cut_tree(self._tree, k), self._distinct_weights)
        return with_left_out_rows(labels[self._position], self._weights)

    def _check_parameters(self) -> None:
        check_cluster_counts(self.n_clusters, self.max_clusters)
        check_count("max_distinct_rows", self.max_distinct_rows, 1)
        check_absent(self.absent)
        if self.ties not in ("canonical", "input"):
            raise InputError(f'ties must be "canonical" or "input", not {self.ties!r}')


def _score_each_k(
    rows: DistinctRows, tree: np.ndarray, heights: np.ndarray, top: int
) -> np.ndarray:
    """CVISFD for k = 2..top. Clusters are numbered from the finest level up."""
    n = len(rows)
    finest, labels = np.unique(cut_tree(tree, top), return_inverse=True)
    nodes = np.concatenate([finest, np.arange(2 * n - top, 2 * n - 1)])
    merges = np.searchsorted(nodes, tree[n - top :])
    parent = np.full(len(nodes), len(nodes) - 1)
    parent[merges] = np.arange(top, len(nodes))[:, None]
    seps = separations(rows.items, labels, parent)
    sfds = np.concatenate([np.zeros(n), heights])[nodes]
    sizes = np.bincount(labels, rows.weights, len(nodes))
    live = np.arange(len(nodes)) < top
    scores = []
    for union, parts in enumerate(merges, top):
        scores.append(mean_ratio(sfds[live] / sizes[live], seps[live]))
        live[parts], live[union], sizes[union] = False, True, sizes[parts].sum()
    return np.array(scores[::-1], float)


def _choose_level(scores: pd.Series, distinct_rows: int) -> int:
    if scores.empty:
        return 1
    if np.isinf(scores).all():
        k = int(scores.index[-1])
        warn(InfiniteAtEveryLevel(k), stacklevel=3)
        return k
    k = int((scores <= scores.min() * (1 + SCORE_TIE)).idxmax())
    if k == distinct_rows:
        warn(SingletonsChosen(k), stacklevel=3)
    return k


def _over_all_rows(
    tree: np.ndarray, heights: np.ndarray, position: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Put the merges of identical rows before the tree, and those of left-out rows after it."""
    n, left_out = len(weights), np.flatnonzero(weights == 0)
    grouped = np.flatnonzero(weights)[np.argsort(position, kind="stable")]
    is_copy = np.diff(np.sort(position), prepend=-1) == 0
    node_so_far = np.where(is_copy, n + np.cumsum(is_copy) - 1, grouped)
    copies = np.column_stack([np.roll(node_so_far, 1)[is_copy], grouped[is_copy]])
    leaves = node_so_far[~np.roll(is_copy, -1)]
    nodes = np.concatenate([leaves, n + len(copies) + np.arange(len(tree))])
    roots = np.append(nodes[-1], n + len(copies) + len(tree) + np.arange(len(left_out)))
    children = np.vstack([copies, nodes[tree], np.column_stack([roots[:-1], left_out])])
    return children, np.r_[np.zeros(len(copies)), heights, np.full(len(left_out), np.inf)]

"""CABOSFV_C as we reconstruct it: one pass over the rows under a bound on SFD."""

from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from habos_core.errors import InputError
from habos_core.methods.encoding.absent import Absent, check_absent, encode
from habos_core.methods.encoding.items import Items
from habos_core.methods.labels import number_by_size, with_left_out_rows
from habos_core.methods.runtime import progress
from habos_core.methods.runtime.kernel import inlined, kernel
from habos_core.methods.runtime.threads import PAIRS_PER_PIECE
from habos_core.methods.sfd_engine.bitsets import (
    BitRows,
    UsedColumns,
    count_united_columns,
    pack,
    popcount,
    shareable_items,
    toggle_columns,
    unite_columns,
    used_columns,
)
from habos_core.methods.sfd_engine.estimator import SFDClusterer
from habos_core.methods.sfd_engine.vectors import sfd_key


class CABOSFVC(SFDClusterer):
    """Each row joins the cluster whose union with it has least SFD, or opens a new one.

    The result depends on the order of the rows.

    Parameters
    ----------
    threshold : float, default=0.5
        The highest SFD at which a row may join a cluster.
    absent, drop_constant
        As in `HABOS`.

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        0 is the largest cluster, and -1 marks rows of weight 0.
    n_clusters_ : int

    Examples
    --------
    >>> CABOSFVC(threshold=0.25).fit_predict([[1, 1, 1], [2, 2, 1], [1, 1, 2]])
    array([0, 1, 0])
    """

    __module__ = "habos_core"  # so that a pickle survives a move of this file

    def __init__(
        self, threshold: float = 0.5, *, absent: Absent = "zero", drop_constant: bool = True
    ) -> None:
        self.threshold = threshold
        self.absent = absent
        self.drop_constant = drop_constant

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X. A row of weight w counts as w rows. `y` is ignored."""
        self._check_parameters()
        table = self._remember_columns(X)
        items, weights = encode(table, self.absent, self.drop_constant, sample_weight)
        sizes = weights[weights > 0]
        clusters = one_pass(items, sizes, float(self.threshold))
        self._set_labels(with_left_out_rows(number_by_size(clusters, sizes), weights))
        return self

    def _check_parameters(self) -> None:
        check_absent(self.absent)
        is_number = isinstance(self.threshold, Real) and not isinstance(self.threshold, bool)
        if not (is_number and self.threshold >= 0):
            raise InputError(f"threshold must be a number of at least 0, not {self.threshold!r}")


class Pass(NamedTuple):
    """A cluster's sparse feature vector overwrites that of the row that opened it."""

    size: np.ndarray
    shared: BitRows
    used: UsedColumns
    openers: np.ndarray
    opener_of: np.ndarray
    row_items: np.ndarray
    row_columns: np.ndarray


def one_pass(items: Items, weights: np.ndarray, threshold: float) -> np.ndarray:
    """For each row, the row that opened its cluster."""
    n = items.n_rows
    if threshold == np.inf:
        return np.zeros(n, np.int64)
    shared, used = pack(shareable_items(items)), used_columns(items)
    state = Pass(
        size=weights.copy(),
        shared=shared,
        used=used,
        openers=np.empty(n, np.int64),
        opener_of=np.empty(n, np.int64),
        row_items=np.zeros(shared.n_words, np.uint64),
        row_columns=np.zeros(used.n_words, np.uint64),
    )
    pairs = PAIRS_PER_PIECE // (1 + len(shared.word) // n) + 1
    row = clusters = 0
    while row < n:
        row, clusters = _place_rows(state, threshold, row, clusters, pairs)
        progress.advance("Placing rows", row / n)
    return state.opener_of


@inlined
def _toggle_row(state: Pass, row: int) -> None:
    for entry in range(state.shared.start[row], state.shared.start[row + 1]):
        state.row_items[state.shared.word[entry]] ^= state.shared.bits[entry]
    toggle_columns(state.used, row, state.row_columns)


@kernel
def _place_rows(
    state: Pass, threshold: float, row: int, clusters: int, pairs: int
) -> tuple[int, int]:
    """A row joins the first cluster C with least SFD(C + row), if that is at most `threshold`.

    Stops after about so many `pairs` of a row and a cluster, and returns where to go on.
    """
    start, word, bits, _ = state.shared
    size, used = state.size, state.used
    while row < len(size) and pairs > 0:
        _toggle_row(state, row)
        best, home = np.nextafter(threshold, np.inf), row
        for opener in state.openers[:clusters]:
            a = 0
            for entry in range(np.uint64(start[opener]), np.uint64(start[opener + 1])):
                a += popcount(bits[entry] & state.row_items[np.uint64(word[entry])])
            united_size = size[opener] + size[row]
            if sfd_key(a, used.count[opener] - a, united_size) < best:
                e = count_united_columns(used, row, state.row_columns, opener) - a
                if (a > 0 or e == 0) and sfd_key(a, e, united_size) < best:
                    best, home = sfd_key(a, e, united_size), opener
        if home == row:
            state.openers[clusters] = row
            clusters += 1
        for entry in range(start[home], start[home + 1]):
            bits[entry] &= state.row_items[word[entry]]
        _toggle_row(state, row)
        if home != row:
            size[home] += size[row]
            unite_columns(used, home, row)
        state.opener_of[row] = home
        pairs -= clusters
        row += 1
    return row, clusters

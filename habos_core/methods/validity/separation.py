"""Sep: the least SFD of a pair with one row inside a cluster and one outside."""

from threading import Lock
from typing import NamedTuple

import numpy as np

from habos_core.methods.encoding.items import Items
from habos_core.methods.runtime.kernel import kernel
from habos_core.methods.runtime.threads import map_in_threads, row_slices, scans_per_piece
from habos_core.methods.sfd_engine.scan import Scratch, best_partner, new_scratch
from habos_core.methods.sfd_engine.vectors import MIN_INFINITE_KEY, Vectors, key_to_sfd, row_vectors


class Nesting(NamedTuple):
    """Clusters as ranges of rows, each inside its parent's. The last one holds all rows."""

    start: np.ndarray
    stop: np.ndarray
    parent: np.ndarray


def separations(items: Items, labels: np.ndarray, parent: np.ndarray) -> np.ndarray:
    """Sep of every cluster of a hierarchy, in one pass over the pairs of rows.

    `labels` gives each row's finest cluster. Every cluster comes before its `parent`.
    """
    root = len(parent) - 1
    rows = np.bincount(labels, minlength=len(parent))
    start = np.zeros_like(rows)
    for cluster in range(root):
        start[cluster] = rows[parent[cluster]]
        rows[parent[cluster]] += rows[cluster]
    for cluster in reversed(range(root)):
        start[cluster] += start[parent[cluster]]
    nesting = Nesting(start, start + rows, parent)
    order = np.argsort(start[labels], kind="stable")
    vectors, finest = row_vectors(items.take(order), np.ones(len(order))), labels[order]
    least, lock = np.full(len(parent), MIN_INFINITE_KEY), Lock()

    def search(piece: slice) -> None:
        with lock:
            found = least.copy()  # what others found so far speeds up this search
        scratch = new_scratch(vectors)
        _lower_separations(vectors, nesting, finest, piece.start, piece.stop, found, scratch)
        with lock:
            np.minimum(least, found, out=least)

    pieces = row_slices(len(order), scans_per_piece(len(order), items.matrix.nnz))
    map_in_threads(search, pieces, "Scoring the levels")
    return key_to_sfd(least)


@kernel
def _lower_separations(
    vectors: Vectors,
    nesting: Nesting,
    finest: np.ndarray,
    first: int,
    last: int,
    least: np.ndarray,
    scratch: Scratch,
) -> None:
    """least[c] falls to SFD({x, y}), for the rows x in first..last that c holds, and y outside c.

    `finest` goes by row and `least` by cluster. This is Sep of Wu, Jiang and Wang (2016), eq. 2.
    """
    start, stop, parent = nesting
    for row in range(first, last):
        cluster, best = finest[row], 0.0
        while cluster != len(parent) - 1:
            # Rows in the parent but not in the cluster lie outside every cluster on the way here,
            # so a pair matters if it is below the highest Sep on that way.
            best = highest = max(best, least[cluster])
            above = parent[cluster]
            for low, high in ((start[above], start[cluster]), (stop[cluster], stop[above])):
                if low < high:
                    best, _ = best_partner(vectors, row, vectors.live, low, high, best, scratch)
            inner = finest[row]
            while best < highest and inner != above:
                least[inner], inner = min(least[inner], best), parent[inner]
            cluster = above

"""Agglomeration by least SFD, in memory linear in the table.

Merge heights can fall, which rules out the nearest-neighbour chain. Instead every pair has an
owner that remembers its best partner: a single row owns its pairs with later single rows, and a
union owns its pairs with all that it met when it formed. An entry whose partner has changed is
still a lower bound, so it is looked at again only when it comes up as the minimum.
"""

from typing import NamedTuple

import numpy as np

from habos_core.methods.encoding.distinct import DistinctRows
from habos_core.methods.runtime import progress
from habos_core.methods.runtime.kernel import inlined, kernel
from habos_core.methods.runtime.threads import map_in_threads, row_slices, scans_per_piece
from habos_core.methods.sfd_engine.bitsets import bit
from habos_core.methods.sfd_engine.scan import NOBODY, Scratch, best_partner, new_scratch
from habos_core.methods.sfd_engine.vectors import Vectors, key_to_sfd, merge, row_vectors


class Partners(NamedTuple):
    key: np.ndarray
    partner: np.ndarray
    partner_node: np.ndarray  # what the partner was when it was found
    node: np.ndarray  # what each cluster is now, numbered as in `children`
    single: np.ndarray  # a bit for each row that has not been merged
    tournament: np.ndarray  # entry 1 is the owner of the least pair; cluster c enters at n + c


def build_tree(rows: DistinctRows) -> tuple[np.ndarray, np.ndarray]:
    """The merged nodes and the SFD of each union. Ties go to the least pair of row numbers."""
    n = len(rows)
    vectors = row_vectors(rows.items, rows.weights)
    partners = Partners(
        key=np.full(n, np.inf),
        partner=np.full(n, NOBODY),
        partner_node=np.full(n, NOBODY),
        node=np.arange(n),
        single=vectors.live.copy(),
        tournament=np.tile(np.arange(n), 2),
    )
    scans = scans_per_piece(n, rows.items.matrix.nnz)
    map_in_threads(
        lambda some: _find_partners(vectors, partners, some.start, some.stop, new_scratch(vectors)),
        row_slices(n, scans),
        "Pairing rows",
    )
    _play_tournament(partners)
    children, keys = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    scratch, done = new_scratch(vectors), 0
    while done < n - 1:
        done = _merge_some(vectors, partners, children, keys, done, scans, scratch)
        progress.advance("Merging", done / (n - 1))
    return children, key_to_sfd(keys)


@inlined
def _find_partner(vectors: Vectors, partners: Partners, cluster: int, scratch: Scratch) -> None:
    n = len(partners.node)
    is_single = partners.node[cluster] < n
    allowed, start = (partners.single, cluster + 1) if is_single else (vectors.live, 0)
    if not is_single:
        allowed[cluster >> 6] ^= bit(cluster)
    key, other = best_partner(vectors, cluster, allowed, start, n, np.inf, scratch)
    if not is_single:
        allowed[cluster >> 6] ^= bit(cluster)
    partners.key[cluster], partners.partner[cluster] = key, other
    partners.partner_node[cluster] = partners.node[other]


@kernel
def _find_partners(
    vectors: Vectors, partners: Partners, first: int, last: int, scratch: Scratch
) -> None:
    """For the clusters first..last: the least SFD of a union that each owns, and its partner."""
    for cluster in range(first, last):
        _find_partner(vectors, partners, cluster, scratch)


@inlined
def _play_match(partners: Partners, match: int) -> None:
    one, other = partners.tournament[2 * match], partners.tournament[2 * match + 1]
    wins = partners.key[one] < partners.key[other]
    if partners.key[one] == partners.key[other]:
        mate, others_mate = partners.partner[one], partners.partner[other]
        wins = (min(one, mate), max(one, mate)) < (min(other, others_mate), max(other, others_mate))
    partners.tournament[match] = one if wins else other


@kernel
def _play_tournament(partners: Partners) -> None:
    """Fills the tournament tree from its leaves up."""
    for match in range(len(partners.node) - 1, 0, -1):
        _play_match(partners, match)


@inlined
def _replay(partners: Partners, cluster: int) -> None:
    match = (len(partners.node) + cluster) // 2
    while match:
        _play_match(partners, match)
        match //= 2


@kernel
def _merge_some(
    vectors: Vectors,
    partners: Partners,
    children: np.ndarray,
    keys: np.ndarray,
    done: int,
    scans: int,
    scratch: Scratch,
) -> int:
    """Writes merges to `children` (n - 1 by 2) and `keys`, for so many scans; returns how many.

    This is Müllner's generic linkage algorithm (2011, arXiv:1109.2378).
    """
    node = partners.node
    for _ in range(scans):
        if done == len(keys):
            break
        cluster = partners.tournament[1]
        other = partners.partner[cluster]
        if node[other] == partners.partner_node[cluster]:
            keys[done] = partners.key[cluster]
            cluster, gone = min(cluster, other), max(cluster, other)
            children[done, 0], children[done, 1] = node[cluster], node[gone]
            merge(vectors, cluster, gone)
            node[cluster], node[gone] = len(node) + done, NOBODY
            partners.single[cluster >> 6] &= ~bit(cluster)
            partners.single[gone >> 6] &= ~bit(gone)
            partners.key[gone] = np.inf
            _replay(partners, gone)
            done += 1
        _find_partner(vectors, partners, cluster, scratch)
        _replay(partners, cluster)
    return done

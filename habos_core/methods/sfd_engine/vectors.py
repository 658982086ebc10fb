"""Sparse feature vectors, stored by item: bit c of an item's bitmap says that cluster c shares it.

Cluster c starts as row c, and a union takes the lower number of its parts.
"""

from typing import NamedTuple

import numpy as np

from habos_core.methods.encoding.items import Items
from habos_core.methods.runtime.kernel import inlined
from habos_core.methods.sfd_engine.bitsets import (
    BitRows,
    UsedColumns,
    bit,
    pack,
    shareable_items,
    unite_columns,
    used_columns,
)

# Infinite unions are ordered by e / |X|. Scaling by a power of two keeps that order exact and
# puts them all above the finite ones, so one float is the whole key.
INFINITE_SCALE = 2.0**700
MIN_INFINITE_KEY = 2.0**400

# An item gets a full bitmap when at least one word in this many would hold a bit.
FULL_BITMAP_DENSITY = 8
BLOCK_WORDS = 64  # a scan counts so many words at a time
BLOCK_BITS = 64 * BLOCK_WORDS


class Vectors(NamedTuple):
    size: np.ndarray
    shared_start: np.ndarray  # cluster c shares shared[shared_start[c]:][:shared_count[c]]
    shared_count: np.ndarray
    shared: np.ndarray
    used: UsedColumns
    bitmap_of: np.ndarray  # an item's row in `bitmaps`; 0, an empty bitmap, for a rare item
    bitmaps: np.ndarray
    rare: BitRows
    live: np.ndarray  # a bit for each cluster that has not been merged away
    largest: np.ndarray  # for each word, the largest size among its 64 clusters
    largest_in_block: np.ndarray


def row_vectors(items: Items, weights: np.ndarray) -> Vectors:
    matrix = shareable_items(items)
    holders = pack(matrix.T.tocsr())
    words_per_item = np.diff(holders.start)
    is_full = words_per_item * FULL_BITMAP_DENSITY >= holders.n_words
    bitmap_of = np.cumsum(is_full) * is_full
    blocks = -(-len(weights) // BLOCK_BITS)
    bitmaps = np.zeros((is_full.sum() + 1, blocks * BLOCK_WORDS), np.uint64)
    bitmaps[np.repeat(bitmap_of, words_per_item), holders.word] = holders.bits
    bitmaps[0] = 0
    size = np.pad(weights, (0, blocks * BLOCK_BITS - len(weights)))
    return Vectors(
        size=size,
        shared_start=matrix.indptr.astype(np.int64),
        shared_count=np.diff(matrix.indptr).astype(np.int64),
        shared=matrix.indices.copy(),
        used=used_columns(items),
        bitmap_of=bitmap_of,
        bitmaps=bitmaps,
        rare=holders,
        live=np.packbits(size > 0, bitorder="little").view("<u8"),
        largest=size.reshape(-1, 64).max(axis=1),
        largest_in_block=size.reshape(-1, BLOCK_BITS).max(axis=1),
    )


@inlined
def sfd_key(a: int, e: int, size: float) -> float:
    """SFD = e / (size a): all rows share a category in `a` columns, and differ in `e`.

    It is one correctly rounded quotient, so that equal fractions give equal floats.
    """
    return e * (1.0 if a > 0 else INFINITE_SCALE) / (size * max(a, 1))


def key_to_sfd(keys: np.ndarray) -> np.ndarray:
    return np.where(keys >= MIN_INFINITE_KEY, np.inf, keys)


@inlined
def _unshare(vectors: Vectors, cluster: int, item: int) -> None:
    if vectors.bitmap_of[item]:
        vectors.bitmaps[vectors.bitmap_of[item], cluster >> 6] &= ~bit(cluster)
        return
    entry = vectors.rare.start[item]
    while vectors.rare.word[entry] != cluster >> 6:
        entry += 1
    vectors.rare.bits[entry] &= ~bit(cluster)


@inlined
def merge(vectors: Vectors, kept: int, gone: int) -> None:
    """Sizes add, shared items intersect and used columns unite."""
    kept_items = vectors.shared[vectors.shared_start[kept] :][: vectors.shared_count[kept]]
    gone_items = vectors.shared[vectors.shared_start[gone] :][: vectors.shared_count[gone]]
    count = place = 0
    for item in kept_items:
        while place < len(gone_items) and gone_items[place] < item:
            place += 1
        if place < len(gone_items) and gone_items[place] == item:
            kept_items[count] = item
            count += 1
        else:
            _unshare(vectors, kept, item)
    vectors.shared_count[kept] = count
    unite_columns(vectors.used, kept, gone)
    vectors.size[kept] += vectors.size[gone]
    vectors.size[gone] = 0
    vectors.live[gone >> 6] &= ~bit(gone)
    for word in (kept >> 6, gone >> 6):
        vectors.largest[word] = _largest(vectors.size, word, 64)
        block = word // BLOCK_WORDS
        vectors.largest_in_block[block] = _largest(vectors.largest, block, BLOCK_WORDS)


@inlined
def _largest(sizes: np.ndarray, group: int, group_length: int) -> float:
    largest = 0.0
    for size in sizes[group * group_length : (group + 1) * group_length]:
        largest = max(largest, size)
    return largest

"""Finds the cluster whose union with a given one has least SFD, 4,096 clusters at a time.

Adding up the bitmaps of the given cluster's items yields `a` for a whole block of partners, as
a binary number spread over bit planes. The best SFD so far says how high `a` has to be to beat
it. Most blocks hold no such partner, and only the few that reach it are worked out in full.
"""

from typing import Any, NamedTuple

import numpy as np

from habos_core.methods.runtime.kernel import inlined
from habos_core.methods.sfd_engine.bitsets import (
    BitRows,
    bit,
    count_united_columns,
    popcount,
    toggle_columns,
)
from habos_core.methods.sfd_engine.vectors import BLOCK_BITS, BLOCK_WORDS, Vectors, sfd_key

NOBODY = -1
ADDER_INPUTS, ADDER_PLANES = 8, 3


class Scratch(NamedTuple):
    """One thread's working memory."""

    addends: np.ndarray  # the bitmaps to add
    rare_planes: np.ndarray  # the counts of rare items, for all partners; zero between scans
    planes: np.ndarray  # the counts of one block
    hopeful: np.ndarray  # the partners in that block whose count is high enough
    spread: np.ndarray  # the cluster's used columns; zero between scans


def new_scratch(vectors: Vectors) -> Scratch:
    most_items = int(vectors.shared_count.max())
    depth = max(ADDER_PLANES, most_items.bit_length())
    return Scratch(
        addends=np.empty(most_items + ADDER_INPUTS, np.uint64),
        rare_planes=np.zeros((depth, len(vectors.live)), np.uint64),
        planes=np.zeros((depth, BLOCK_WORDS), np.uint64),
        hopeful=np.zeros(BLOCK_WORDS, np.uint64),
        spread=np.zeros(vectors.used.n_words, np.uint64),
    )


@inlined
def _full_adder(x: np.uint64, y: np.uint64, z: np.uint64) -> tuple[np.uint64, np.uint64]:
    return (x & y) | (z & (x ^ y)), x ^ y ^ z


@inlined
def _count_block(
    bitmaps: np.ndarray,
    at: np.ndarray,
    addends: int,
    rare_planes: np.ndarray,
    first: int,
    words: int,
    depth: int,
    planes: np.ndarray,
    carries: np.ndarray,
) -> None:
    """Adds up a block of the bitmaps `at`, with Harley and Seal's carry-save adders."""
    for level in range(max(depth, ADDER_PLANES)):
        for w in range(words):
            planes[level, w] = rare_planes[level, np.uint64(first + w)]
    for i in range(0, addends, ADDER_INPUTS):
        a, b, c, d = at[i], at[i + 1], at[i + 2], at[i + 3]
        e, f, g, h = at[i + 4], at[i + 5], at[i + 6], at[i + 7]
        for w in range(words):
            word = np.uint64(first + w)
            first_two, ones = _full_adder(planes[0, w], bitmaps[a, word], bitmaps[b, word])
            second_two, ones = _full_adder(ones, bitmaps[c, word], bitmaps[d, word])
            first_four, twos = _full_adder(planes[1, w], first_two, second_two)
            first_two, ones = _full_adder(ones, bitmaps[e, word], bitmaps[f, word])
            second_two, planes[0, w] = _full_adder(ones, bitmaps[g, word], bitmaps[h, word])
            second_four, planes[1, w] = _full_adder(twos, first_two, second_two)
            carries[w], planes[2, w] = _full_adder(planes[2, w], first_four, second_four)
        for level in range(ADDER_PLANES, depth):
            for w in range(words):
                planes[level, w], carries[w] = (
                    planes[level, w] ^ carries[w],
                    planes[level, w] & carries[w],
                )


@inlined
def _mark_at_least(
    count: int, planes: np.ndarray, words: int, depth: int, hopeful: np.ndarray
) -> None:
    """The partners whose count is at least `count`, compared from the lowest bit up."""
    for w in range(words):
        hopeful[w] = ~np.uint64(0)
    for level in range(depth):
        is_set = count >> level & 1
        for w in range(words):
            hopeful[w] = hopeful[w] & planes[level, w] if is_set else hopeful[w] | planes[level, w]


@inlined
def _prepare(
    bitmap_of: np.ndarray, rare: BitRows, items: np.ndarray, at: np.ndarray, rare_planes: np.ndarray
) -> int:
    """Count the rare items, list the others' bitmaps, and return the padded length of the list."""
    addends = 0
    for item in items:
        if bitmap_of[item]:
            at[addends] = bitmap_of[item]
            addends += 1
            continue
        for entry in range(rare.start[item], rare.start[item + 1]):
            word, carry, level = rare.word[entry], rare.bits[entry], 0
            while carry:
                before = rare_planes[level, word]
                rare_planes[level, word] = before ^ carry
                carry &= before
                level += 1
    while addends % ADDER_INPUTS:
        at[addends] = 0
        addends += 1
    return addends


@inlined
def _clear_rare_planes(
    bitmap_of: np.ndarray, rare: BitRows, items: np.ndarray, depth: int, rare_planes: np.ndarray
) -> None:
    for item in items:
        if not bitmap_of[item]:
            for entry in range(rare.start[item], rare.start[item + 1]):
                for level in range(depth):
                    rare_planes[level, rare.word[entry]] = 0


@inlined
def _needed_count(columns: int, size: float, best: float) -> int:
    """The least `a` that could beat `best`, given that a union uses at least these columns."""
    a = int(columns / (1 + best * size) * 0.999999)
    while a <= columns and sfd_key(a, columns - a, size) >= best:
        a += 1
    return a


@inlined
def _highest_count(planes: np.ndarray, depth: int, word: int, among: np.uint64) -> tuple[int, Any]:
    """The highest count among these partners of one word, and those that reach it."""
    count = 0
    for level in range(depth - 1, -1, -1):
        ahead = among & planes[level, word]
        among, count = (ahead if ahead else among), 2 * count + (1 if ahead else 0)
    return count, among


@inlined
def best_partner(
    vectors: Vectors,
    cluster: int,
    allowed: np.ndarray,
    start: int,
    stop: int,
    best: float,
    scratch: Scratch,
) -> tuple[float, int]:
    """The least key below `best` among the allowed clusters start..stop, and the first with it."""
    partner = NOBODY
    items = vectors.shared[vectors.shared_start[cluster] :][: vectors.shared_count[cluster]]
    # numba counts a reference to each array of a tuple that is passed on, so loops pass few.
    used, sizes, (addends, rare_planes, planes, hopeful, spread) = (
        vectors.used,
        vectors.size,
        scratch,
    )
    columns, size, depth = used.count[cluster], sizes[cluster], 0
    while len(items) >> depth:
        depth += 1
    n_addends = _prepare(vectors.bitmap_of, vectors.rare, items, addends, rare_planes)
    toggle_columns(used, cluster, spread)
    for block in range(start // BLOCK_BITS, (stop - 1) // BLOCK_BITS + 1):
        needed = _needed_count(columns, size + vectors.largest_in_block[block], best)
        if needed > len(items):
            continue
        first = max(block * BLOCK_WORDS, start >> 6)
        words = min((block + 1) * BLOCK_WORDS, (stop + 63) >> 6) - first
        _count_block(
            vectors.bitmaps, addends, n_addends, rare_planes, first, words, depth, planes, hopeful
        )
        _mark_at_least(needed, planes, words, depth, hopeful)
        for word in range(first, first + words):
            remaining = hopeful[word - first] & allowed[word]
            if word == start >> 6:
                remaining &= ~(bit(start) - np.uint64(1))
            if word == stop >> 6:
                remaining &= bit(stop) - np.uint64(1)
            while remaining:  # in order of falling `a`, until the rest cannot win
                a, leaders = _highest_count(planes, depth, word - first, remaining)
                bound = sfd_key(a, columns - a, size + vectors.largest[word])
                if bound > best:
                    break
                remaining ^= leaders
                while leaders:
                    other = word * 64 + popcount(~leaders & (leaders - np.uint64(1)))
                    if bound == best and other > partner:
                        break
                    leaders ^= bit(other)
                    e = count_united_columns(used, cluster, spread, other) - a
                    key = sfd_key(a, e, size + sizes[other])
                    if key < best or (key == best and other < partner):
                        best, partner = key, other
    toggle_columns(used, cluster, spread)
    _clear_rare_planes(vectors.bitmap_of, vectors.rare, items, depth, rare_planes)
    return best, partner

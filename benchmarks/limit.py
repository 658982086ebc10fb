"""This machine's plain rate of AND, OR and bit counts, and the HABOS scan against it."""

import timeit
from collections.abc import Iterator
from typing import Any

import numba
import numpy as np

from benchmarks import tables
from habos_core.methods.encoding.absent import encode
from habos_core.methods.sfd_engine.bitsets import popcount
from habos_core.methods.sfd_engine.scan import Scratch, best_partner, new_scratch
from habos_core.methods.sfd_engine.vectors import Vectors, row_vectors

WORDS, PASSES, ROWS = 1024, 100_000, 20_000  # both arrays of words stay in the first-level cache


@numba.njit
def _plain_loop(shared: np.ndarray, used: np.ndarray) -> int:
    total = 0
    for other in range(PASSES):
        own_shared, own_used = shared[other % WORDS], used[other % WORDS]
        for word in range(WORDS):
            total += popcount(shared[word] & own_shared) + popcount(used[word] | own_used)
    return total


@numba.njit
def _scan_all_pairs(vectors: Vectors, scratch: Scratch) -> int:
    total = 0
    for row in range(ROWS - 1):
        total += best_partner(vectors, row, vectors.live, row + 1, ROWS, np.inf, scratch)[1]
    return total


def limit() -> Iterator[dict[str, Any]]:
    """A word is 64 bits that are read, combined and counted. All on one thread."""
    words = np.random.default_rng(0).integers(2**63, size=(2, WORDS), dtype=np.uint64)
    plain = 2 * WORDS * PASSES / min(timeit.repeat(lambda: _plain_loop(*words), number=1))
    items, weights = encode(tables.planted(ROWS)[0], "zero", drop_constant=True)
    vectors = row_vectors(items, weights)
    scratch = new_scratch(vectors)
    seconds = min(timeit.repeat(lambda: _scan_all_pairs(vectors, scratch), number=1))
    pairs = ROWS * (ROWS - 1) / 2 / seconds
    scanned = pairs * items.matrix.nnz / ROWS / 64
    words_a_pair = -(-items.matrix.shape[1] // 64) - (-items.n_columns // 64)
    for loop, word_rate, pair_rate in (
        ("plain AND, OR and count", plain, plain / words_a_pair),
        ("HABOS scan", scanned, pairs),
    ):
        yield {
            "loop": loop,
            "billion_words_a_second": word_rate / 1e9,
            "share_of_word_rate": word_rate / plain,
            "billion_pairs_a_second": pair_rate / 1e9,
            "share_of_pair_rate": pair_rate * words_a_pair / plain,
        }

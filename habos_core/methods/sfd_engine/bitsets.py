"""Bitsets that store only their non-zero words, so a wide sparse table stays sparse."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from habos_core.methods.encoding.items import Items
from habos_core.methods.runtime.kernel import inlined, kernel

END = -1


class BitRows(NamedTuple):
    """Row r has the words `word[start[r]:start[r + 1]]`, ascending, with those `bits`."""

    start: np.ndarray
    word: np.ndarray
    bits: np.ndarray
    n_words: int


class UsedColumns(NamedTuple):
    """For each set of rows, the columns where any row is not absent.

    A set is a linked list of words, so a union reuses its parts' memory. Columns that all rows
    use, or only one, need no bits: they are counted in `everywhere` and in `count`.
    """

    count: np.ndarray  # type: ignore[assignment]
    head: np.ndarray
    next: np.ndarray
    word: np.ndarray
    bits: np.ndarray
    n_words: int
    everywhere: int


def pack(matrix: sparse.csr_array) -> BitRows:
    start = np.zeros(matrix.shape[0] + 1, np.int64)
    n_words = (matrix.shape[1] + 63) // 64
    room = min(matrix.nnz, matrix.shape[0] * n_words)
    word, bits = np.empty(room, np.int32), np.empty(room, np.uint64)
    _pack(matrix.indptr, matrix.indices, start, word, bits)
    return BitRows(start, word[: start[-1]], bits[: start[-1]], n_words)


def shareable_items(items: Items) -> sparse.csr_array:
    """Rows by the items that two rows could share."""
    return items.keep(items.rows_per_item() > 1).matrix


def used_columns(items: Items) -> UsedColumns:
    matrix = items.used_columns()
    users = np.bincount(matrix.indices, minlength=items.n_columns)
    rows = pack(matrix[:, (users > 1) & (users < items.n_rows)])
    has_words = np.diff(rows.start) > 0
    following = np.arange(1, len(rows.word) + 1)
    following[rows.start[1:][has_words] - 1] = END
    return UsedColumns(
        count=np.diff(matrix.indptr).astype(np.int64),
        head=np.where(has_words, rows.start[:-1], END),
        next=following,
        word=rows.word,
        bits=rows.bits,
        n_words=rows.n_words,
        everywhere=int((users == items.n_rows).sum()),
    )


@inlined
def bit(position: int) -> np.uint64:
    return np.uint64(1) << np.uint64(position & 63)


@inlined
def popcount(word: np.uint64) -> int:
    """The number of set bits. The compiler knows this sum, and uses the processor's own count."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + (
        (word >> np.uint64(2)) & np.uint64(0x3333333333333333)
    )
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]


@kernel
def _pack(
    indptr: np.ndarray, indices: np.ndarray, start: np.ndarray, word: np.ndarray, bits: np.ndarray
) -> None:
    """Fills the arrays of `BitRows` from a CSR matrix with sorted indices."""
    filled = 0
    for row in range(len(indptr) - 1):
        for index in indices[indptr[row] : indptr[row + 1]]:
            if filled == start[row] or word[filled - 1] != index >> 6:
                word[filled], bits[filled] = index >> 6, 0
                filled += 1
            bits[filled - 1] |= bit(index)
        start[row + 1] = filled


@inlined
def toggle_columns(used: UsedColumns, member: int, spread: np.ndarray) -> None:
    """Spread a set's words into a zeroed array; a second call zeroes it again."""
    node = used.head[member]
    while node != END:
        spread[used.word[node]] ^= used.bits[node]
        node = used.next[node]


@inlined
def count_united_columns(used: UsedColumns, member: int, spread: np.ndarray, other: int) -> int:
    """The size of the union of two sets, the first of which is spread out."""
    common = used.everywhere
    node = used.head[other]
    while node != END:
        common += popcount(used.bits[node] & spread[used.word[node]])
        node = used.next[node]
    return used.count[member] + used.count[other] - common


@inlined
def unite_columns(used: UsedColumns, kept: int, gone: int) -> None:
    common = used.everywhere
    previous, node, incoming = END, used.head[kept], used.head[gone]
    while incoming != END:
        while node != END and used.word[node] < used.word[incoming]:
            previous, node = node, used.next[node]
        following = used.next[incoming]
        if node != END and used.word[node] == used.word[incoming]:
            common += popcount(used.bits[node] & used.bits[incoming])
            used.bits[node] |= used.bits[incoming]
        else:
            used.next[incoming] = node
            if previous == END:
                used.head[kept] = incoming
            else:
                used.next[previous] = incoming
            previous = incoming
        incoming = following
    used.count[kept] += used.count[gone] - common

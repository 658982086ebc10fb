"""Spreads short pieces of work over threads. Short, so that Ctrl-C is heard between them."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import joblib

from habos_core.runtime import progress

Piece = TypeVar("Piece")
Result = TypeVar("Result")

PAIRS_PER_PIECE = 20_000_000


def thread_count() -> int:
    """All cores, unless a variable grants fewer. Snakemake sets the first for every job."""
    granted = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"))
    return max(1, min([joblib.cpu_count(), *(int(text) for text in granted if text.isdigit())]))


def scans_per_piece(rows: int, items: int) -> int:
    """How many scans over all rows, which hold `items` in all, fit in a fraction of a second."""
    return max(4, PAIRS_PER_PIECE // max(rows, items // 32, 1))


def row_ranges(rows: int, step: int) -> list[tuple[int, int]]:
    return [(start, min(start + step, rows)) for start in range(0, rows, step)]


def map_in_threads(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], stage: str
) -> list[Result]:
    threads = thread_count() if len(pieces) > 1 else 1
    results = []
    pool = ThreadPoolExecutor(threads)
    try:
        for result in (pool.map if threads > 1 else map)(work, pieces):
            results.append(result)
            progress.advance(stage, len(results) / len(pieces))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return results

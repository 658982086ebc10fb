"""Spreads short pieces of work over threads. Short, so that Ctrl-C is heard between them."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from threading import Event
from typing import TypeVar

import joblib

from habos_core.runtime import progress

Piece = TypeVar("Piece")
Result = TypeVar("Result")

PAIRS_PER_PIECE = 20_000_000

_abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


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
    """Results in the order of the pieces. A call from within a piece stays in its thread."""
    if (abandoned := _abandoned.get()) is not None:
        return [_work_unless(abandoned, work, piece) for piece in pieces]
    threads = thread_count() if len(pieces) > 1 else 1
    pool, abandoned, results = ThreadPoolExecutor(threads), Event(), []
    try:
        run = partial(_work_unless, abandoned, work)
        for result in (pool.map if threads > 1 else map)(run, pieces):
            results.append(result)
            progress.advance(stage, len(results) / len(pieces))
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)
    return results


def _work_unless(abandoned: Event, work: Callable[[Piece], Result], piece: Piece) -> Result:
    if abandoned.is_set():
        raise CancelledError
    token = _abandoned.set(abandoned)
    try:
        return work(piece)
    finally:
        _abandoned.reset(token)

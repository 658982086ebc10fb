"""Spreads short pieces of work over threads. Short, so that Ctrl-C is heard between them."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache, partial
from threading import Event
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from habos_core.methods.runtime import progress

Piece = TypeVar("Piece")
Result = TypeVar("Result")

PAIRS_PER_PIECE = 20_000_000
# A fit of fewer cells is mostly Python, and threads would only fight over the interpreter.
MIN_CELLS_FOR_THREADS = 20_000

_abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


@cache
def _cores() -> int:
    import joblib  # slow to import, and small tables never ask

    return int(joblib.cpu_count())


_thread_pools = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS rounds differently with more threads, which could change a label."""
    return _thread_pools().limit(limits=1, user_api="blas")


def thread_count() -> int:
    """All cores, unless a variable grants fewer. Snakemake sets the first for every job."""
    granted = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"))
    return max(1, min([_cores(), *(int(text) for text in granted if text.isdigit())]))


def scans_per_piece(rows: int, items: int) -> int:
    """How many scans over all rows, which hold `items` in all, fit in a fraction of a second."""
    return max(4, PAIRS_PER_PIECE // max(rows, items // 32, 1))


def row_slices(rows: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def map_in_threads(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], stage: str, cells: float = math.inf
) -> list[Result]:
    return list(stream_from_threads(work, pieces, stage, cells))


def stream_from_threads(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], stage: str, cells: float = math.inf
) -> Iterator[Result]:
    """Results in the order of the pieces. A call from within a piece stays in its thread.

    `cells` is the size of the table, where each piece is a whole fit.
    """
    if (abandoned := _abandoned.get()) is not None:
        yield from (_work_unless(abandoned, work, piece) for piece in pieces)
    elif len(pieces) < 2:
        yield from map(work, pieces)
    else:
        threads = thread_count() if cells >= MIN_CELLS_FOR_THREADS else 1
        pool, abandoned = ThreadPoolExecutor(threads), Event()
        try:
            run = partial(_work_unless, abandoned, work)
            for done, result in enumerate((pool.map if threads > 1 else map)(run, pieces), 1):
                progress.advance(stage, done / len(pieces))
                yield result
        finally:
            abandoned.set()
            pool.shutdown(wait=False, cancel_futures=True)


def _work_unless(abandoned: Event, work: Callable[[Piece], Result], piece: Piece) -> Result:
    if abandoned.is_set():
        raise CancelledError
    token = _abandoned.set(abandoned)
    try:
        return work(piece)
    finally:
        _abandoned.reset(token)

"""Settings of the interpreter for processes that import much and end soon."""

import atexit
import gc
from collections.abc import Callable


def collect_seldom() -> None:
    """Walking the libraries' objects, on import and at exit, is a third of a short job's time."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)


def call_on_roomy_stack(work: Callable[[], object]) -> None:
    """Calls `work` from a frame so large that CPython maps one chunk for all the frames above it.

    It otherwise maps and frees a chunk at every call across a chunk's edge (python/cpython#142183),
    which can make a loop at the wrong depth twenty times slower.
    """

    def caller() -> None:
        work()

    caller.__code__ = caller.__code__.replace(co_stacksize=2**16)
    caller()

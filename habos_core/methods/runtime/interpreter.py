"""Settings of the interpreter for processes that import much and end soon."""

import atexit
import gc


def collect_seldom() -> None:
    """Walking the libraries' objects, on import and at exit, is a third of a short job's time."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)

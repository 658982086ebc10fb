"""Sends a job's output to its log, and turns a user's mistake into one line."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from habos_core.runtime.collector import collect_seldom
from habos_core.runtime.mistakes import MISTAKE_MARK, MISTAKES, describe


@contextmanager
def logged(path: str) -> Iterator[None]:
    collect_seldom()
    terminal = os.fdopen(os.dup(2), "w", buffering=1)
    try:
        with Path(path).open("w") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        yield
    except MISTAKES as error:
        print(MISTAKE_MARK + describe(error), file=terminal)
        with suppress(OSError):  # the disk may be full
            traceback.print_exc()
            sys.stderr.flush()
        os._exit(2)
    except Exception:
        traceback.print_exc(file=terminal)
        raise

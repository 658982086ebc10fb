"""Sends a job's output to its log, and turns a user's mistake into one line."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from habos_core.errors import ERROR_MARK, InputError
from habos_core.runtime.gc import collect_seldom


@contextmanager
def logged(path: str) -> Iterator[None]:
    collect_seldom()
    terminal = os.fdopen(os.dup(2), "w", buffering=1)
    try:
        with Path(path).open("w") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        yield
    except InputError as error:
        print(f"{ERROR_MARK}{error}", file=terminal)
        with suppress(OSError):  # the disk may be full
            traceback.print_exc()
            sys.stderr.flush()
        os._exit(2)
    except Exception:
        traceback.print_exc(file=terminal)
        raise

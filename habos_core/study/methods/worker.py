"""Runs others' code in a child process, so that a crash or a hang is only a failed run."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, Self

import psutil

SECONDS_TO_LOAD = 180  # on top of the timeout: for imports and compiling kernels


class Refusal(Exception):
    """The method declines this input."""


class Outcome(NamedTuple):
    status: str
    reason: str = ""
    value: Any = None


class Worker:
    """Calls methods of what `setup` builds in the child, which is replaced if it dies."""

    def __init__(self, setup: Callable[[], object], timeout: float) -> None:
        self._setup, self._timeout = setup, timeout
        self._process: Any = None
        self._loaded = Outcome("ok")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def call(self, method: str, *arguments: Any) -> Outcome:
        if self._process is None and self._loaded.status == "ok":
            self._pipe, far_end = multiprocessing.Pipe()
            self._process = multiprocessing.get_context("fork").Process(
                target=_serve, args=(self._setup, far_end)
            )
            self._process.start()
            far_end.close()
            self._loaded = self._answer(self._timeout + SECONDS_TO_LOAD)
        if self._loaded.status != "ok":
            return self._loaded
        with suppress(ConnectionError):  # the wait for an answer finds out why
            self._pipe.send((method, arguments))
        return self._answer(self._timeout)

    def _answer(self, seconds: float) -> Outcome:
        if not wait([self._pipe, self._process.sentinel], seconds):
            self._stop()
            return Outcome("timeout", f"passed the timeout of {seconds:g} seconds")
        with suppress(EOFError, ConnectionError):
            if self._pipe.poll():
                return Outcome(*self._pipe.recv())
        process = self._process
        process.join(5)
        self._stop()
        code = process.exitcode
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit status {code}"
        return Outcome("error", f"crashed with {cause}")

    def _stop(self) -> None:
        if self._process is not None:
            _kill_descendants(self._process.pid)
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None


def _kill_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def _serve(setup: Callable[[], object], pipe: Connection) -> None:
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    loaded = _attempt(setup)
    pipe.send(loaded._replace(value=None))
    while True:
        method, arguments = pipe.recv()
        pipe.send(_attempt(getattr(loaded.value, method), *arguments))


def _attempt(work: Callable[..., Any], *arguments: Any) -> Outcome:
    try:
        return Outcome("ok", "", work(*arguments))
    except Refusal as refusal:
        return Outcome("refused", str(refusal))
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        return Outcome("error", f"{type(error).__name__}: {error}"[:1000])
    finally:
        sys.stdout.flush()


def _leave_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    _kill_descendants(os.getpid())
    os._exit(1)

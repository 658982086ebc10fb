"""Runs others' code in a process of its own, so that a crash or a hang is only a failed run.

Pools such as Pebble's stop the worker alone, and leave what a crashed method had started.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from pkgutil import resolve_name
from typing import Any, NamedTuple, Self

from habos_core.methods.runtime.interpreter import collect_seldom
from habos_core.study.methods.output import Relay

WARM_START_VARIABLE = "HABOS_WARM_START"  # the address of the process in warm_start.py
LOG_CHARACTERS = 4000
SECONDS_TO_LOAD = 180  # on top of the timeout: for imports and compiling kernels
SECONDS_BETWEEN_LOOKS = 0.1  # at the clock, or at whether a program has ended
# Another Python, that of a method's conda environment, finds what it lacks where this one does.
START_GUARD = f"""
import sys
sys.path += [folder for folder in {sys.path!r} if folder and folder not in sys.path]
from habos_core.study.methods.guard import guard
from {__name__} import serve
guard(int(sys.argv[1]), serve, *map(int, sys.argv[2:]))
"""


class Refusal(Exception):
    """The method declines this input."""


class Outcome(NamedTuple):
    status: str
    reason: str = ""
    value: Any = None
    log: str = ""  # the end of what a failed call printed


class Worker:
    """Calls methods of an object in the worker, which is replaced if it dies.

    `setup` is "module:name" of what builds that object from `arguments`. Of what each call prints,
    the start and the end reach this process's standard error.
    """

    def __init__(
        self, setup: str, *arguments: Any, timeout: float, python: str = sys.executable
    ) -> None:
        self._setup, self._timeout, self._python = (setup, arguments), timeout, python
        self._line: Any = None
        self._guard: subprocess.Popen[bytes] | None = None
        self._loaded = Outcome("ok")

    def __enter__(self) -> Self:
        # Both ends stay open here, so the pipe never ends, and it outlasts a worker that dies.
        self._output, self._printed = os.pipe()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        Relay(self._output).finish()
        os.close(self._output)
        os.close(self._printed)

    def call(self, method: str, *arguments: Any) -> Outcome:
        if self._line is None and self._loaded.status == "ok":
            self._start()
            self._loaded = self._ask(self._setup, self._timeout + SECONDS_TO_LOAD)
        if self._loaded.status != "ok":
            return self._loaded
        return self._ask((method, arguments), self._timeout)

    def _start(self) -> None:
        # Its temporary files are ours to delete, as it may be killed.
        self._scratch = tempfile.TemporaryDirectory(prefix="habos-", ignore_cleanup_errors=True)
        self._pipe, far_end = Pipe()
        with far_end:
            environment = os.environ | {"TMPDIR": self._scratch.name}
            if (address := os.environ.get(WARM_START_VARIABLE)) and self._python == sys.executable:
                self._line, self._guard = socket.socket(socket.AF_UNIX), None
                self._line.connect(address)
                socket.send_fds(self._line, [b"."], [far_end.fileno(), self._printed])
                self._pipe.send(environment)
            else:
                self._start_cold(far_end.fileno(), environment)

    def _start_cold(self, pipe: int, environment: dict[str, str]) -> None:
        self._line, far_end = socket.socketpair()
        with far_end:
            descriptors = [far_end.fileno(), pipe, self._printed]
            self._guard = subprocess.Popen(
                [self._python, "-P", "-u", "-c", START_GUARD, *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                env=environment,
                pass_fds=descriptors,
                start_new_session=True,
            )

    def _ask(self, question: object, seconds: float) -> Outcome:
        relay = Relay(self._output)
        outcome = self._await(question, seconds, relay)
        log = relay.finish()[-LOG_CHARACTERS:]
        return outcome if outcome.status == "ok" else outcome._replace(log=log)

    def _await(self, question: object, seconds: float, relay: Relay) -> Outcome:
        deadline = time.monotonic() + seconds
        with suppress(EOFError, OSError):
            self._pipe.send(question)
            # A dead worker's children may hold the pipe open, so its guard is heard too.
            heard = [self._pipe, self._line, self._output]
            while (ready := wait(heard, SECONDS_BETWEEN_LOOKS)) in ([], [self._output]):
                relay.read()
                if time.monotonic() > deadline:
                    self._stop()
                    return Outcome("timeout", f"passed the timeout of {seconds:g} seconds")
            if self._pipe in ready:
                return Outcome(*self._pipe.recv())
        wait([self._line], 5)
        return Outcome("error", f"crashed with {exit_cause(self._stop())}")

    def _stop(self) -> int:
        """Returns the worker's exit code."""
        if self._line is None:
            return 0
        with suppress(OSError):
            self._line.shutdown(socket.SHUT_WR)
        code = int(self._line.recv(16) or -signal.SIGKILL)
        if self._guard:
            self._guard.wait()
        self._line.close()
        self._pipe.close()
        self._scratch.cleanup()
        self._line = None
        return code


def exit_cause(code: int) -> str:
    return f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit status {code}"


def serve(pipe_descriptor: int, output: int) -> None:
    """The worker's own side."""
    collect_seldom()
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.set_inheritable(pipe_descriptor, False)
    pipe = Connection(pipe_descriptor)
    with suppress(EOFError):
        setup, arguments = pipe.recv()
        loaded = _attempt(lambda: resolve_name(setup)(*arguments))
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

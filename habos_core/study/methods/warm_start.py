"""A process that imports the libraries once, and forks the workers of one `habos run`.

Importing them anew costs each fit two seconds, which is more than most spend on their runs.
Without this process a worker starts cold, and gives the same results.
"""

import gc
import os
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from select import select

from habos_core.study.methods.guard import guard
from habos_core.study.methods.worker import WARM_START_VARIABLE, serve

# Snakemake sets these for each job, and libraries read them when they are imported.
THREAD_VARIABLES = [
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
    *("GOTO_NUM_THREADS", "NUMEXPR_NUM_THREADS"),
]


@contextmanager
def warm_start(methods: list[str]) -> Iterator[None]:
    """For one-threaded jobs. Each of `methods` is a built-in one's reference and its input form."""
    with (
        tempfile.TemporaryDirectory(prefix="habos-") as folder,
        socket.socket(socket.AF_UNIX) as line,
    ):
        try:
            line.bind(address := f"{folder}/line")  # only the folder's owner can reach it
        except OSError:  # the path is too long for a socket
            yield
            return
        line.listen(socket.SOMAXCONN)
        server = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", __name__, str(line.fileno()), *methods],
            stdin=subprocess.PIPE,
            env=os.environ | dict.fromkeys(THREAD_VARIABLES, "1"),
            pass_fds=[line.fileno()],
            start_new_session=True,  # so that its guards can still clean up after a Ctrl-C
        )
        line.close()
        os.environ[WARM_START_VARIABLE] = address
        try:
            yield
        finally:
            del os.environ[WARM_START_VARIABLE]
            with suppress(subprocess.TimeoutExpired):  # it may still be compiling
                server.communicate(timeout=2)
            server.kill()


def _serve(listener: socket.socket, methods: list[str]) -> None:
    """Until its input closes, which it does however the study ends."""
    gc.set_threshold(1_000_000)
    from habos_core.study.methods.fitting import warm_up

    for method in methods:
        with suppress(Exception):  # the job that needs it reports this
            warm_up(*method.split())
    gc.freeze()  # or a collection in a fork would copy every page
    while sys.stdin not in select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as line:
            if not os.fork():
                listener.close()
                _be_guard(line)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        while os.wait():  # so that their CPU time counts as the study's
            pass
    os._exit(0)


def _be_guard(line: socket.socket) -> None:
    """The line brings the worker's pipe and its output, and the pipe its environment."""
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        pipe, output = socket.recv_fds(line, 1, 2)[1]
        os.environ.update(Connection(os.dup(pipe)).recv())
        tempfile.tempdir = None
        guard(line.detach(), serve, pipe, output)
    except BaseException:
        traceback.print_exc()
    os._exit(0)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])

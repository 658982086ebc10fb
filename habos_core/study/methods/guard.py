"""The process that forks a worker, and ends it and all that it has started when its job asks.

It has a session of its own, so it still cleans up after a Ctrl-C, or when the job is killed.
"""

import os
import signal
import socket
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress

import psutil


def guard(line_descriptor: int, work: Callable[..., None], *descriptors: int) -> None:
    """The worker ends when the line closes. Its exit code goes back over the line."""
    line = socket.socket(fileno=line_descriptor)
    if not (child := os.fork()):
        try:
            line.close()
            os.setpgid(0, 0)
            work(*descriptors)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    worker = psutil.Process(child)
    for descriptor in descriptors:
        os.close(descriptor)

    def end_when_asked() -> None:
        with suppress(OSError):
            line.recv(1)
        with suppress(psutil.Error):
            for process in [*worker.children(recursive=True), worker]:  # some may leave the group
                with suppress(psutil.Error):
                    process.kill()

    threading.Thread(target=end_when_asked, daemon=True).start()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    with suppress(OSError):
        line.sendall(str(code).encode())

"""Copies what a method prints to the job's log, in bounded memory and space."""

import os
import sys
from select import select

PIPE_BYTES = 2**20  # no pipe holds more, so one read empties it
KEPT_BYTES = 20_000  # of the start of a run's output, and again of its end


class Relay:
    """Passes the first `kept_bytes` of a pipe on at once, and the last ones at `finish`."""

    def __init__(self, pipe: int, kept_bytes: int = KEPT_BYTES) -> None:
        self._pipe, self._kept_bytes = pipe, kept_bytes
        self._size, self._end = 0, b""

    def read(self, timeout: float = 0) -> bool:
        """Takes what has arrived by then. Returns whether any process can still write."""
        if not select([self._pipe], [], [], timeout)[0]:
            return True
        chunk = os.read(self._pipe, PIPE_BYTES)
        _log(chunk[: max(self._kept_bytes - self._size, 0)])
        self._size += len(chunk)
        self._end = (self._end + chunk)[-KEPT_BYTES:]
        return bool(chunk)

    def finish(self) -> str:
        """Returns the end of the output."""
        self.read()
        if (withheld := self._size - self._kept_bytes) > len(self._end):
            _log(f"\n[{withheld - len(self._end):,} bytes of output are left out]\n".encode())
        if withheld > 0:
            _log(self._end[-withheld:])
        return self._end.decode(errors="replace")


def _log(output: bytes) -> None:
    if output:
        sys.stderr.buffer.write(output)
        sys.stderr.flush()

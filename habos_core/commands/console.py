"""What the commands on a user's file print while they work."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from habos_core.runtime import progress

QUIET_SECONDS = 2  # quicker work shows no progress


def say(*lines: str) -> None:
    """A file's text cannot steer the terminal, or fail in one that lacks its letters."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        text = "".join(letter if letter.isprintable() else "?" for letter in line)
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


class _Bar:
    """One bar in a terminal. A log gets one line for each stage instead."""

    def __init__(self, display: Progress) -> None:
        self._display, self._task = display, display.add_task("", total=1, visible=False)
        self._start, self._said = 0.0, set[str]()

    def advance(self, stage: str, share_done: float) -> None:
        self._start = self._start or time.monotonic()
        if time.monotonic() - self._start < QUIET_SECONDS:
            return
        if self._display.disable:
            self.announce(f"{stage}...")
        # A finished task would stop the clock for the stages after it.
        self._display.update(
            self._task, description=stage, completed=min(share_done, 0.999), visible=True
        )

    def announce(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._display.console.print(message, highlight=False)


@contextmanager
def showing_progress() -> Iterator[None]:
    console = Console(stderr=True)
    display = Progress(
        *Progress.get_default_columns()[:3],
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    )
    with display, progress.listening(_Bar(display)):
        yield

"""Lets long computations tell a front end how far they are. Silent unless one listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Listener(Protocol):
    def advance(self, stage: str, share_done: float) -> None: ...

    def announce(self, message: str) -> None: ...


_listeners: list[Listener] = []


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def advance(stage: str, share_done: float) -> None:
    for listener in _listeners:
        listener.advance(stage, share_done)


def announce(message: str) -> None:
    for listener in _listeners:
        listener.announce(message)

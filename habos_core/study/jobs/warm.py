"""Runs a rule's function in a fork of the study's server, where its imports are done already."""

import math
import os
import sys
from pkgutil import resolve_name
from typing import Any

from habos_core.errors import InputError
from habos_core.study.methods.fork_server import ADDRESS_VARIABLE
from habos_core.study.methods.worker import Refusal, Worker


def call(reference: str, *arguments: Any, is_plain: bool = True) -> None:
    """`reference` is "module:name". The server suits a plain job: one thread, and no conda."""
    if not is_plain:
        os.environ.pop(ADDRESS_VARIABLE, None)
    if ADDRESS_VARIABLE not in os.environ:
        resolve_name(reference)(*arguments)
        return
    setup = f"{__name__}:_Function"
    # The job's own workers bound what each run prints.
    with Worker(setup, reference, timeout=math.inf, kept_bytes=sys.maxsize) as worker:
        outcome = worker.call("run", *arguments)
    if outcome.status == "refused":
        raise InputError(outcome.reason)
    if outcome.status != "ok":
        raise RuntimeError(f"{outcome.reason}\n{outcome.log}")


class _Function:
    def __init__(self, reference: str) -> None:
        self._function = resolve_name(reference)

    def run(self, *arguments: Any) -> None:
        try:
            self._function(*arguments)
        except InputError as error:
            raise Refusal(error) from None

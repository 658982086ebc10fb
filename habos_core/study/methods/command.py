"""A method that is a program: it reads a CSV file, and writes a label a line."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from habos_core.errors import InputError
from habos_core.study.datasets.kinds import kinds_of
from habos_core.study.methods.output import Relay
from habos_core.study.methods.worker import SECONDS_BETWEEN_LOOKS, exit_cause

RIVALS = Path(__file__).parents[1] / "rivals"
FILES = ["input", "output", "kinds"]
OFFERED = ["n_clusters", "max_clusters", "seed"]
PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}|\{([^\W\d]\w*)\}")


class CommandError(Exception):
    """The program failed."""


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"cannot split it into words: {error}") from None
    if not words:
        raise InputError("it is empty")
    return words


def with_rivals(word: str) -> str:
    """{rivals} is the folder of the scripts that come with the package."""
    return word.replace("{rivals}", str(RIVALS))


def placeholders(words: list[str]) -> set[str]:
    return {match[2] for word in words for match in PLACEHOLDER.finditer(word) if match[2]}


def run_command(words: list[str], X: Any, **values: Any) -> list[str]:
    from habos_core.study.methods.inputs import dense, with_ranks

    table = dense(X)
    with TemporaryDirectory() as name:
        folder = Path(name)
        files = {"input": "input.csv", "output": "labels.txt", "kinds": "kinds.txt"}
        paths = {key: folder / files[key] for key in FILES}
        with_ranks(table).to_csv(paths["input"], index=False)
        paths["kinds"].write_text("".join(f"{kind}\n" for kind in kinds_of(table).values()))
        known = {"n_clusters": 0, "rivals": RIVALS} | values | paths

        def fill(match: re.Match[str]) -> str:
            return str(known[match[2]]) if match[2] else f"{{{match[1]}}}"

        _run([PLACEHOLDER.sub(fill, word) for word in words])
        if not paths["output"].is_file():
            raise CommandError("it ended without writing {output}")
        lines = paths["output"].read_text("utf-8-sig", "replace").rstrip().splitlines()
    labels = [line.strip() for line in lines]
    if len(labels) != len(table):
        raise CommandError(f"it wrote {len(labels):,} lines for {len(table):,} rows")
    if unlabelled := [row for row, label in enumerate(labels, 1) if label in ("", "NA")]:
        raise CommandError(f"it wrote no label on line {unlabelled[0]}")
    return labels


def _run(words: list[str]) -> None:
    try:
        program = subprocess.Popen(words, stderr=subprocess.PIPE)
    except OSError as error:
        raise CommandError(f"cannot start {words[0]!r}: {error.strerror}") from None
    with program:
        assert program.stderr
        relay = Relay(program.stderr.fileno(), sys.maxsize)  # the worker bounds the log
        # A child of the program may keep the pipe open after the program has ended.
        while program.poll() is None and relay.read(SECONDS_BETWEEN_LOOKS):
            pass
        code, said = program.wait(), relay.finish()
    if code:
        ending = " ".join(said[-500:].split())
        verb = "crashed" if code < 0 else "ended"
        raise CommandError(f"it {verb} with {exit_cause(code)}" + f": {ending}" * bool(ending))

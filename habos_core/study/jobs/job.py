"""One job of the workflow: a function of this package, with its settings and its files."""

import hashlib
import json
import os
import shlex
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from habos_core.errors import InputError
from habos_core.study.jobs import checksums
from habos_core.tables.files.writing import sha256_of

Files = dict[str, list[str]]
RUNNER = [sys.executable, "-P", "-m", "habos_core.study.jobs"]  # its argument is the log
KEY_LENGTH = 16


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:KEY_LENGTH]


@dataclass(frozen=True)
class Job:
    function: str  # "module:name" of what takes the job
    key: str  # a hash of all that the outputs depend on
    settings: dict[str, Any]
    inputs: Files
    outputs: Files
    timeout: float = 0  # it is in no key, so raising it repeats no run that finished
    users_files: dict[str, str] = field(default_factory=dict)  # with their hashes in the key
    optional_outputs: list[str] = field(default_factory=list)  # it returns those that it wrote
    conda_prefix: str | None = field(default_factory=lambda: os.environ.get("CONDA_PREFIX"))

    def input(self, name: str) -> str:
        return self.inputs[name][0]

    def output(self, name: str) -> str:
        return self.outputs[name][0]

    @property
    def checksums(self) -> str:
        return self.output("checksums")

    @property
    def all_inputs(self) -> list[str]:
        return [path for paths in self.inputs.values() for path in paths]

    @property
    def all_outputs(self) -> list[str]:
        return [path for paths in self.outputs.values() for path in paths]

    def command(self) -> str:
        """For bash. The job goes to standard input, as it may be too long for an argument."""
        return f"printf %s {shlex.quote(self.as_json())} | {shlex.join(RUNNER)}"

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    def run(self) -> None:
        further = resolve_name(self.function)(self) or []
        for path, then in self.users_files.items():
            if not Path(path).is_file() or sha256_of(path) != then:
                for output in self.all_outputs:  # they are not what their key says
                    Path(output).unlink(missing_ok=True)
                raise InputError(f"{path} was changed while the study ran. Run it again")
        if "checksums" in self.outputs:
            checksums.write(self.checksums, self.all_inputs, [*self.all_outputs, *further])

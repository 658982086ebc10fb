"""A config's entries that name code: methods and indices."""

import inspect
import json
from glob import glob
from importlib.util import find_spec
from itertools import pairwise, product
from os.path import isfile
from pathlib import Path
from shutil import which
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationInfo,
    field_validator,
    model_validator,
)

from habos_core.errors import InputError
from habos_core.study.download import is_address, pinned
from habos_core.study.methods import command as commands
from habos_core.study.methods import k_parameter, plugins
from habos_core.study.methods.built_in import BUILT_IN, Input
from habos_core.study.names import Sha256, check_name, will_run
from habos_core.study.references import check_citation

Name = Annotated[str, AfterValidator(check_name)]
Count = Annotated[int, Field(strict=True, ge=1)]
Title = Annotated[str, Field(min_length=1, max_length=200)]

LABELS_KEYS = {"sha256", "cells"}
CODE_KEYS = {"use", "command", "conda", "input", "params", "grid", "pick", "orders"}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


def _is_code(reference: str, info: ValidationInfo) -> str:
    return plugins.check_reference(reference) if will_run(info) else reference


def _matches_files(pattern: str, info: ValidationInfo) -> str:
    if will_run(info) and not _files(pattern):
        raise InputError(f"no file matches {pattern!r} in {Path.cwd()}")
    return pattern


def _files(pattern: str) -> list[str]:
    found = glob(commands.with_rivals(pattern), recursive=True)  # noqa: PTH207 - may be absolute
    return sorted(str(Path(path).absolute()) for path in found if Path(path).is_file())


class Code(Settings):
    name: Name
    title: Title | None = None
    params: dict[str, JsonValue] = {}
    depends: list[Annotated[str, AfterValidator(_matches_files)]] = []

    def _depends(self) -> list[str]:
        return [path for pattern in self.depends for path in _files(pattern)]


class Method(Code):
    use: str | None = None
    command: str | None = None
    labels: str | None = Field(default=None, min_length=1)
    sha256: Sha256 | None = None
    cells: list[str] = []
    k: Literal["chosen", "given"] | None = None
    conda: str | None = None
    input: Input | None = None
    grid: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = {}
    pick: str | None = None
    orders: Count | None = None
    datasets: list[str] | None = Field(default=None, min_length=1)
    cite: list[Annotated[str, AfterValidator(check_citation)]] = []

    @property
    def built_in(self) -> str | None:
        """Its name among the built-in methods, however the config refers to it."""
        key = "" if self.command or self.labels else self.use or self.name
        if key in BUILT_IN:
            return key
        if not key.startswith(("habos_core:", "habos_core.")):
            return None
        name = key.rpartition(":")[2]
        return next((k for k, b in BUILT_IN.items() if b.reference.endswith(f":{name}")), None)

    @property
    def reference(self) -> Any:
        """Python code's "module:name", or a command's words."""
        if self.command:
            return commands.split_command(self.command)
        return BUILT_IN[self.built_in].reference if self.built_in else self.use

    @property
    def form(self) -> Input:
        usual = BUILT_IN[self.built_in].input if self.built_in else "table"
        return usual if usual == "categories" and self.input == "table" else self.input or usual

    @property
    def shown_name(self) -> str:
        is_plain = self.name == self.built_in
        return self.title or (BUILT_IN[self.name].title if is_plain else self.name)

    @property
    def citations(self) -> list[str]:
        return [*(BUILT_IN[self.built_in].cite.split() if self.built_in else []), *self.cite]

    @property
    def varied(self) -> list[str]:
        """The parameters along which its grid runs."""
        return [name for name, values in self.grid.items() if len(values) > 1] or [*self.grid][:1]

    def runs_on(self, dataset: str) -> bool:
        return self.datasets is None or dataset in self.datasets

    def sources(self) -> list[str]:
        """The modules and files whose change makes its results stale."""
        if self.labels:
            return ["habos_core.study.methods.partitions", *self._depends()]
        if not self.command:
            return [plugins.split_reference(self.reference)[0], *self._depends()]
        program, *words = map(commands.with_rivals, self.reference)
        paths = [which(program) or "", *(word.rpartition("=")[2] for word in words)]
        files = [str(Path(path).absolute()) for path in paths if isfile(path)]  # noqa: PTH113
        modules = [
            word
            for flag, word in pairwise(words)
            if flag == "-m" and word.replace(".", "_").isidentifier()
        ]
        return [*files, *modules, *self._depends()]

    def origin(self) -> dict[str, Any]:
        """The arguments of `download`, if its labels are at an address."""
        return pinned(self.labels, self.sha256) if self.labels and self.sha256 else {}

    def labels_file(self, dataset: str) -> str:
        return str(self.labels).replace("{dataset}", dataset)

    def check_covers(self, datasets: list[str]) -> None:
        """That there are labels for each of these data sets, if the method is made of labels."""
        for name in datasets if self.labels else []:
            lack = f"methods: {self.name}: it has no labels for data set {name!r}"
            if self.cells and name not in self.cells:
                raise InputError(f"{lack}, which `cells` does not list")
            if not (self.origin() or Path(file := self.labels_file(name)).is_file()):
                raise InputError(f"{lack}: there is no file {file!r} in {Path.cwd()}")

    def settings(self) -> list[dict[str, Any]]:
        every = [
            dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())
        ]
        return list({json.dumps(each): self.params | each for each in every}.values())

    @field_validator("use")
    @classmethod
    def _can_be_found(cls, use: str | None, info: ValidationInfo) -> str | None:
        if use is not None and ":" not in use and use not in BUILT_IN:
            raise InputError(_unknown_method(use))
        return _is_code(use, info) if use and ":" in use else use

    @field_validator("conda")
    @classmethod
    def _is_an_environment(cls, conda: str | None, info: ValidationInfo) -> str | None:
        return conda and _matches_files(conda, info)

    @property
    def environment(self) -> str | None:
        return _files(self.conda)[0] if self.conda else None

    @model_validator(mode="after")
    def _can_run(self, info: ValidationInfo) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if stray := sorted(given & (CODE_KEYS if self.labels else LABELS_KEYS)):
            place = "does not go with" if self.labels else "is only for a method with"
            raise InputError(f"{stray[0]} {place} labels")
        if self.labels:
            return self._check_labels(self.labels)
        if self.k == "given":
            raise InputError("k is only for a method with labels, except for k: chosen")
        if self.k and (aliases := k_parameter.aliases(self.params)):
            raise InputError(f"k: chosen does not go with handing k over as {aliases[0]}")
        if both := sorted(self.params.keys() & self.grid.keys()):
            raise InputError(f"{', '.join(both)} is in both params and grid")
        if self.command and self.use:
            raise InputError("give only one of use and command")
        if not (self.built_in or self.use or self.command):
            raise InputError(_unknown_method(self.name))
        if self.command:
            self._check_placeholders()
        if not (self.built_in and will_run(info)):
            return self
        extra = BUILT_IN[self.built_in].extra
        if extra and not find_spec(extra[0]):
            raise InputError(
                f"{self.built_in} needs an extra. In the checkout, run: pip install '.[{extra[1]}]'"
            )
        if self.params or self.grid:
            self._check_built_in_parameters()
        return self

    def _check_labels(self, labels: str) -> Self:
        if is_address(labels) != bool(self.sha256):
            raise InputError("sha256 must be given if labels is an address, and only then")
        if is_address(labels) and "{dataset}" in labels:
            raise InputError("labels: an address holds no {dataset}, as one sha256 pins one file")
        if labels.lower().endswith(".mat") != bool(self.cells):
            raise InputError("cells must name the data sets of a .mat file, and is only for those")
        return self

    def _check_placeholders(self) -> None:
        used, given = commands.placeholders(self.reference), {*self.params, *self.grid}
        known = [*commands.FILES, *commands.OFFERED, "rivals", *sorted(given)]
        if unknown := sorted(used - set(known)):
            raise InputError(
                f"command: {{{unknown[0]}}} is not one of {', '.join(known)}. "
                "Double the braces to keep them"
            )
        if aliases := k_parameter.aliases(self.params):
            raise InputError(f"command: write {{n_clusters}} in it, in place of {{{aliases[0]}}}")
        if unused := sorted(given - used):
            raise InputError(f"command: it has no {{{unused[0]}}} for that parameter")

    def _check_built_in_parameters(self) -> None:
        code = plugins.load(self.reference)
        known = plugins.parameters(code)
        for key, given in (("params", self.params), ("grid", self.grid)):
            if unknown := [name for name in given if name not in known]:
                raise InputError(
                    f"{key}: unknown {', '.join(unknown)}. It takes {', '.join(known)}"
                )
        for setting in self.settings() if inspect.isclass(code) else []:
            code(**setting)._check_parameters()


def _unknown_method(name: str) -> str:
    return (
        f"{name!r} is not one of {', '.join(BUILT_IN)}. "
        "For your own, set `use` to file.py:name or package.module:name, or give a `command` "
        "or `labels`"
    )


class Index(Code):
    use: Annotated[str, AfterValidator(_is_code)]
    direction: Literal["lower", "higher"]
    external: bool = False
    input: Input = "table"

    def sources(self) -> list[str]:
        return [plugins.split_reference(self.use)[0], *self._depends()]

    @model_validator(mode="after")
    def _is_free(self) -> Self:
        from habos_core.study.stats.columns import RESERVED

        if self.name in RESERVED or (self.external and self.name == "rank"):
            raise InputError(f"the name {self.name!r} is already a column of the results")
        return self

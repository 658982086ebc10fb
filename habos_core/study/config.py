"""A study's config: checked whole, before any job."""

import inspect
import json
from collections import Counter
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
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    ValidationInfo,
    field_validator,
    model_validator,
)

from habos_core.datasets.dataset import Dataset
from habos_core.encoding.names import Encoding
from habos_core.errors import InputError
from habos_core.runtime.validation import validated
from habos_core.study import batteries
from habos_core.study.methods import command as commands
from habos_core.study.methods import plugins
from habos_core.study.methods.built_in import BUILT_IN, Input
from habos_core.study.names import check_name
from habos_core.study.references import check_citation

FORMAT_VERSION = 1

Name = Annotated[str, AfterValidator(check_name)]
Count = Annotated[int, Field(strict=True, ge=1)]
Title = Annotated[str, Field(min_length=1, max_length=200)]
NamedOnly = BeforeValidator(lambda entry: {"name": entry} if isinstance(entry, str) else entry)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class StudyDataset(Dataset):
    name: Name
    control: bool = False
    source: Title | None = None

    @field_validator("name")
    @classmethod
    def _is_free(cls, name: str) -> str:
        if name in ("k chosen/given", "method/variant"):
            raise InputError(f"{name!r} is already a column of the results")
        return name

    @property
    def is_control(self) -> bool:
        is_told = "control" in self.model_fields_set
        return self.control if is_told else self.entry.get("control") is True

    @property
    def is_ranked(self) -> bool:
        return bool(self.entry or self.planted or self.label) and not self.is_control

    def table_settings(self) -> dict[str, Any]:
        """All that decides its table."""
        return self.model_dump(include=set(Dataset.model_fields), exclude_unset=True)


def _matches_files(pattern: str) -> str:
    if not _files(pattern):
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
    conda: str | None = None
    input: Input | None = None
    grid: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = {}
    pick: str | None = None
    orders: Count | None = None
    cite: list[Annotated[str, AfterValidator(check_citation)]] = []

    @property
    def built_in(self) -> str | None:
        """Its name among the built-in methods, however the config refers to it."""
        key = self.command or self.use or self.name
        if key in BUILT_IN and not self.command:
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
        own = BUILT_IN[self.built_in].input if self.built_in else "table"
        return own if own == "categories" and self.input == "table" else self.input or own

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

    def sources(self) -> list[str]:
        """The modules and files whose change makes its results stale."""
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

    def settings(self) -> list[dict[str, Any]]:
        every = [
            dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())
        ]
        return list({json.dumps(each): self.params | each for each in every}.values())

    @field_validator("use")
    @classmethod
    def _can_be_found(cls, use: str | None) -> str | None:
        if use is not None and ":" not in use and use not in BUILT_IN:
            raise InputError(_unknown_method(use))
        return plugins.check_reference(use) if use and ":" in use else use

    @field_validator("conda")
    @classmethod
    def _is_an_environment(cls, conda: str | None) -> str | None:
        return conda and _matches_files(conda)

    @property
    def environment(self) -> str | None:
        return _files(self.conda)[0] if self.conda else None

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if both := sorted(self.params.keys() & self.grid.keys()):
            raise InputError(f"{', '.join(both)} is in both params and grid")
        if self.command and self.use:
            raise InputError("give only one of use and command")
        if not (self.built_in or self.use or self.command):
            raise InputError(_unknown_method(self.name))
        if self.command:
            self._check_placeholders()
        extra = BUILT_IN[self.built_in].extra if self.built_in else None
        if extra and not find_spec(extra[0]):
            raise InputError(
                f"{self.built_in} needs an extra. In the checkout, run: pip install '.[{extra[1]}]'"
            )
        if self.built_in and (self.params or self.grid):
            self._check_built_in_parameters()
        return self

    def _check_placeholders(self) -> None:
        used, own = commands.placeholders(self.reference), {*self.params, *self.grid}
        known = [*commands.FILES, *commands.OFFERED, "rivals", *sorted(own)]
        if unknown := sorted(used - set(known)):
            raise InputError(
                f"command: {{{unknown[0]}}} is not one of {', '.join(known)}. "
                "Double the braces to keep them"
            )
        if unused := sorted(own - used):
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
        "For your own, set `use` to file.py:name or package.module:name, or give a `command`"
    )


class Index(Code):
    use: Annotated[str, AfterValidator(plugins.check_reference)]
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


class Study(Settings):
    version: Literal[1] = FORMAT_VERSION  # type: ignore[assignment]
    name: Name
    seed: int = Field(strict=True)
    orders: Count
    max_clusters: int = Field(strict=True, ge=2)
    k: list[Literal["chosen", "given"]] = Field(min_length=1)
    timeout: float = Field(gt=0, le=1e6)
    threads: Count = 1
    datasets: list[StudyDataset] = Field(min_length=1)
    encodings: list[Encoding] = Field(min_length=1)
    methods: list[Annotated[Method, NamedOnly]] = Field(min_length=1)
    indices: list[Index] = []
    metric: str = "ari"
    pick: str = "cvisfd"
    focus: str | None = None

    @field_validator("name")
    @classmethod
    def _is_a_folder(cls, name: str) -> str:
        if set(name) & set("{}/"):
            raise InputError(f"{name!r} must not hold braces or a slash")
        return name

    @field_validator("metric", "pick")
    @classmethod
    def _is_an_index(cls, name: str, info: ValidationInfo) -> str:
        if "indices" in info.data:
            _check_index(name, info.data["indices"], external=info.field_name == "metric")
        return name

    @field_validator("focus")
    @classmethod
    def _is_a_method(cls, name: str | None, info: ValidationInfo) -> str | None:
        names = [method.name for method in info.data.get("methods", [])]
        if name is not None and names and name not in names:
            raise InputError(f"{name!r} is not one of the methods: {', '.join(names)}")
        return name

    @model_validator(mode="after")
    def _picks_are_indices(self) -> Self:
        for method in self.methods:
            if method.pick:
                _check_index(method.pick, self.indices, False, f"methods: {method.name}: pick: ")
        return self

    def job(self, dataset: Dataset, method: Method) -> dict[str, Any]:
        """All that decides the runs of one method on one data set."""
        return {
            "dataset": dataset.name,
            "method": method.name,
            "reference": method.reference,
            "built_in": bool(method.built_in),
            "input": method.form,
            "settings": method.settings(),
            "orders": method.orders or self.orders,
            **self.model_dump(include={"seed", "max_clusters", "k", "encodings"}),
        }


def _check_index(name: str, own: list[Index], external: bool, key: str = "") -> None:
    from habos_core.study.stats.columns import built_in_indices

    known = [*built_in_indices(external), *(i.name for i in own if i.external == external)]
    if name not in known:
        kind = "external" if external else "internal"
        raise InputError(f"{key}{name!r} is not one of the {kind} indices: {', '.join(known)}")


def load_study(config: dict[str, Any]) -> Study:
    title, entries = "the config is wrong", config.get("datasets")
    if not isinstance(entries, list):
        return validated(Study, config, title, also=_repeats(config))
    # With one member for each entry, an error names the place that the user wrote.
    firsts = config | {"datasets": [batteries.members(entry)[0] for entry in entries]}
    validated(Study, firsts, title, also=_repeats(config))
    whole = config | {"datasets": batteries.expanded(entries)}
    return validated(Study, whole, title, also=_repeats(whole))


def _repeats(config: dict[str, Any]) -> list[str]:
    repeats = []
    for key in ("datasets", "methods", "indices", "encodings", "k"):
        entries = config[key] if isinstance(config.get(key), list) else []
        names = (entry.get("name") if isinstance(entry, dict) else entry for entry in entries)
        counts = Counter(str(name).casefold() for name in names if name is not None)
        repeats += [f"{key}: {name!r} is there twice" for name in counts if counts[name] > 1]
    return repeats

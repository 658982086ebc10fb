"""A study's config: checked whole, before any job."""

import inspect
import json
from collections import Counter
from importlib.util import find_spec
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    field_validator,
    model_validator,
)

from habos_core.datasets.dataset import Dataset
from habos_core.encoding.names import Encoding
from habos_core.errors import InputError
from habos_core.runtime.validation import validated
from habos_core.study.methods import plugins
from habos_core.study.names import check_name

FORMAT_VERSION = 1

Name = Annotated[str, AfterValidator(check_name)]
Count = Annotated[int, Field(strict=True, ge=1)]
NamedOnly = BeforeValidator(lambda entry: {"name": entry} if isinstance(entry, str) else entry)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class StudyDataset(Dataset):
    name: Name


class Method(Settings):
    name: Name
    use: str | None = None
    input: plugins.Input | None = None
    params: dict[str, JsonValue] = {}
    grid: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = {}
    orders: Count | None = None

    @property
    def built_in(self) -> str | None:
        return key if (key := self.use or self.name) in plugins.BUILT_IN else None

    @property
    def reference(self) -> str:
        return plugins.BUILT_IN[self.built_in][0] if self.built_in else self.use or self.name

    def settings(self) -> list[dict[str, Any]]:
        every = [
            dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())
        ]
        return list({json.dumps(each): self.params | each for each in every}.values())

    @field_validator("use")
    @classmethod
    def _can_be_found(cls, use: str | None) -> str | None:
        if use is not None and ":" not in use and use not in plugins.BUILT_IN:
            raise InputError(_unknown_method(use))
        return plugins.check_reference(use) if use and ":" in use else use

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if both := sorted(self.params.keys() & self.grid.keys()):
            raise InputError(f"{', '.join(both)} is in both params and grid")
        if not self.built_in and not self.use:
            raise InputError(_unknown_method(self.name))
        if self.built_in == "stepmix" and not find_spec("stepmix"):
            raise InputError("stepmix is an extra. In the checkout, run: pip install '.[stepmix]'")
        if self.built_in and (self.params or self.grid):
            self._check_built_in_parameters()
        return self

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
        f"{name!r} is not one of {', '.join(plugins.BUILT_IN)}. "
        "For your own, set `use` to file.py:name or package.module:name"
    )


class Index(Settings):
    name: Name
    use: Annotated[str, AfterValidator(plugins.check_reference)]
    direction: Literal["lower", "higher"]
    input: plugins.Input = "table"
    params: dict[str, JsonValue] = {}

    @field_validator("name")
    @classmethod
    def _is_free(cls, name: str) -> str:
        from habos_core.study.stats.columns import RESERVED

        if name in RESERVED:
            raise InputError(f"{name!r} is already a column of the results")
        return name


class Study(Settings):
    version: Literal[1] = FORMAT_VERSION  # type: ignore[assignment]
    name: Name
    seed: int = Field(strict=True)
    orders: Count
    max_clusters: int = Field(strict=True, ge=2)
    k: list[Literal["chosen", "given"]] = Field(min_length=1)
    timeout: float = Field(gt=0, le=1e6)
    threads: Count = 1
    datasets: list[Annotated[StudyDataset, NamedOnly]] = Field(min_length=1)
    encodings: list[Encoding] = Field(min_length=1)
    methods: list[Annotated[Method, NamedOnly]] = Field(min_length=1)
    indices: list[Index] = []

    @field_validator("name")
    @classmethod
    def _is_no_wildcard(cls, name: str) -> str:
        if "{" in name or "}" in name:
            raise InputError(f"{name!r} must not hold braces")
        return name

    def job(self, dataset: Dataset, method: Method) -> dict[str, Any]:
        """All that decides the runs of one method on one data set."""
        return {
            "dataset": dataset.name,
            "method": method.name,
            "reference": method.reference,
            "built_in": bool(method.built_in),
            "input": method.input or plugins.BUILT_IN.get(method.built_in or "", ("", "table"))[1],
            "settings": method.settings(),
            "orders": method.orders or self.orders,
            **self.model_dump(include={"seed", "max_clusters", "k", "encodings"}),
        }


def load_study(config: dict[str, Any]) -> Study:
    repeats = []
    for key in ("datasets", "methods", "indices", "encodings", "k"):
        entries = config[key] if isinstance(config.get(key), list) else []
        names = (entry.get("name") if isinstance(entry, dict) else entry for entry in entries)
        counts = Counter(str(name).casefold() for name in names if name is not None)
        repeats += [f"{key}: {name!r} is there twice" for name in counts if counts[name] > 1]
    return validated(Study, config, "the config is wrong", also=repeats)

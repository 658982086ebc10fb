"""A study's data sets: from the catalogue, a local file, a URL or a planted recipe."""

from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import yaml
from pydantic import Field, field_validator, model_validator

from habos_core.datasets.download import copy_file, download, file_name
from habos_core.datasets.planted import Planted
from habos_core.errors import InputError
from habos_core.io.cells import Cells, as_texts
from habos_core.io.files import sha256_of
from habos_core.io.read import format_of, read_source
from habos_core.io.source import Source
from habos_core.schema.options import TableOptions
from habos_core.schema.prepare import Prepared, prepare

FOLDER = Path(__file__).parents[1] / "data"


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load((FOLDER / "catalogue.yaml").read_bytes()))


def bundled_file(name: str) -> Path:
    return FOLDER / "bundled" / f"{name}.csv"


class Dataset(TableOptions):
    name: str
    path: str | None = None
    url: str | None = Field(None, pattern="^https?://")
    sha256: str | None = Field(None, pattern="^[0-9a-fA-F]{64}$")
    planted: Planted | None = None
    control: bool = False

    @field_validator("path")
    @classmethod
    def _exists(cls, path: str | None) -> str | None:
        if path is not None and not Path(path).is_file():
            raise InputError(f"there is no file {path!r} in {Path.cwd()}")
        return path

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        origins = [key for key in ("path", "url", "planted") if getattr(self, key)]
        if len(origins) > 1:
            raise InputError(f"give only one of {' and '.join(origins)}")
        if self.url and not self.sha256:
            raise InputError("sha256 must be given with a url")
        if not origins and self.name not in catalogue():
            raise InputError(
                f"{self.name!r} needs a path, a url or a planted recipe, as it is not in the "
                f"catalogue: {', '.join(catalogue())}"
            )
        return self

    @property
    def entry(self) -> dict[str, Any]:
        """What the catalogue says; nothing for a user's own data set."""
        return {} if self.path or self.url or self.planted else catalogue()[self.name]

    def origin(self) -> dict[str, Any]:
        """The arguments of `fetch`; none for a local or planted data set."""
        if url := self.url or self.entry.get("url"):
            return {"url": url, "sha256": (self.sha256 or self.entry["sha256"]).lower()}
        if self.entry:
            return {"bundled": self.name, "sha256": sha256_of(bundled_file(self.name))}
        return {}

    def load(self, file: Path | None) -> Prepared:
        if self.planted:
            table, groups = self.planted.draw()
            told = TableOptions(label="class", categorical=list(table))
            return prepare(table.assign(**{"class": groups}), told, binned=True)
        assert file is not None
        if (expected := self.origin().get("sha256", self.sha256)) and sha256_of(
            file
        ) != expected.lower():
            advice = "" if self.path else ": it is corrupt. Delete it and run again"
            raise InputError(f"{file} does not match its sha256{advice}")
        settings = self.model_copy()
        if self.url:
            settings.format = self.format or format_of(file_name(self.url))
        if self.entry:
            settings.header, settings.keep_case = "url" not in self.entry, True
            settings.label = self.label or self.entry["label"]
            settings.ignore = [*self.ignore, *self.entry.get("ignore", [])]
        source = read_source(file, settings)
        if self.entry:
            _spread_letters(source, self.entry.get("letters"))
            settings.categorical = list(source.columns)
        return prepare(source, settings, binned=True)


def fetch(target: str, sha256: str, url: str | None = None, bundled: str = "") -> None:
    copy_file(download(url, sha256) if url else bundled_file(bundled), target)


def _spread_letters(source: Source, column: str | None) -> None:
    if column:
        texts = source.columns.pop(column).as_text()
        for place, letters in enumerate(np.array([list(text) for text in texts]).T, 1):
            source.columns[f"p{place}"] = Cells.of(as_texts(letters.tolist()))

"""A study's data sets: from the catalogue, a local file, a URL or a planted recipe."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import Field, ValidationInfo, field_validator, model_validator

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import Table
from habos_core.notices import Notice
from habos_core.study.datasets import recipe
from habos_core.study.datasets.catalogue import BATTERIES, bundled_file, catalogue
from habos_core.study.datasets.degrade import Degrade
from habos_core.study.datasets.planted import Planted
from habos_core.study.download import download, pinned
from habos_core.study.names import Sha256, will_run
from habos_core.tables.files.options import Reading
from habos_core.tables.files.writing import sha256_of
from habos_core.tables.schema.options import TableOptions

# Options that say where a file's cells are; the others also apply to a typed table.
LAYOUT = set(Reading.model_fields) - {"missing", "keep_case", "keep_spelling"}
NO_WEIGHTS = "a study's methods take no weights"


@dataclass(frozen=True)
class RowsSampled(Notice):
    taken: int
    total: int

    def __str__(self) -> str:
        return f"Took {self.taken:,} random rows of {self.total:,}. (sample)"


class Loaded(NamedTuple):
    features: Table
    classes: pd.Series | None
    notices: list[Notice]


class Dataset(TableOptions):
    name: str
    use: str | None = None
    path: str | None = None
    url: str | None = Field(None, pattern="^https?://")
    sha256: Sha256 | None = None
    planted: Planted | None = None
    sample: int | None = Field(None, ge=2)
    degrade: Degrade | None = None

    @field_validator("path", "codebook")
    @classmethod
    def _exists(cls, path: str | None, info: ValidationInfo) -> str | None:
        if path is not None and will_run(info) and not Path(path).is_file():
            raise InputError(f"there is no file {path!r} in {Path.cwd()}")
        return path

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        origins = [key for key in ("use", "path", "url", "planted") if getattr(self, key)]
        if len(origins) > 1:
            raise InputError(f"give only one of {' and '.join(origins)}")
        if self.url and not self.sha256:
            raise InputError("sha256 must be given with a url")
        if self._key is not None and self._key not in catalogue():
            raise InputError(
                f"{self._key!r} needs a path, a url or a planted recipe, as it is "
                f"neither a battery ({', '.join(BATTERIES)}) nor in the catalogue: "
                + ", ".join(catalogue())
            )
        if self.weight:
            raise InputError(f"weight is for `habos cluster`: {NO_WEIGHTS}")
        if self.planted and (given := self._given(LAYOUT | {"sha256"})):
            raise InputError(f"{', '.join(given)} needs a file, and a planted table has none")
        return self

    @property
    def catalogue_name(self) -> str | None:
        """Its name in the catalogue, or that of the table that it is a version of."""
        return self.entry.get("version_of", self._key)

    @cached_property
    def has_label(self) -> bool:
        if self._is_matlab and "label" not in self.model_fields_set:
            return True  # the file's one vector, or else reading it stops
        if self.label or not self.codebook:
            return bool(self.label)
        if not Path(self.codebook).is_file():
            return True  # a study that is only drawn then goes by its stored classes
        from habos_core.tables.schema.codebook_file import read_lines

        return any(line["role"].lower() == "label" for line in read_lines(self.codebook).values())

    @property
    def _is_matlab(self) -> bool:
        name = self.path or (self.url and self.origin()["file"]) or ""
        return name.lower().endswith(".mat") and not self.format

    @property
    def _key(self) -> str | None:
        return None if self.path or self.url or self.planted else self.use or self.name

    @property
    def entry(self) -> dict[str, Any]:
        """What the catalogue says; nothing for a user's own data set."""
        return catalogue()[self._key] if self._key else {}

    @property
    def local_file(self) -> Path | None:
        if self._key and "url" not in self.entry:
            return bundled_file(self._key)
        return Path(self.path) if self.path else None

    def origin(self) -> dict[str, Any]:
        """The arguments of `download`; none for a local or planted data set."""
        if not (url := self.url or self.entry.get("url")):
            return {}
        return pinned(url, self.sha256 or self.entry["sha256"], self.entry.get("file"))

    def load(self, file: Path | None) -> Loaded:
        expected = self.origin().get("sha256", self.sha256)
        if file and expected and sha256_of(file) != expected.lower():
            advice = ": it is corrupt. Delete it and run again" if self.origin() else ""
            raise InputError(f"{file} does not match its sha256{advice}")
        if self.path or self.url:
            assert file is not None
            loaded = self._from_matlab(file) if self._is_matlab else _prepared(file, self)
        else:
            loaded = self._from_typed(self._typed(file))
        features, classes, notices = loaded
        rows = np.arange(total := features.shape[0])
        if self.sample is not None and self.sample < total:
            rows = recipe.sampled_rows(total, self.sample)
            features = features.iloc[rows] if isinstance(features, pd.DataFrame) else features[rows]
            notices = [*notices, RowsSampled(self.sample, total)]
        if self.degrade:
            features, kept = self.degrade.apply(features)
            rows = rows[kept]
        return Loaded(features, None if classes is None else classes.iloc[rows], notices)

    def _given(self, keys: set[str]) -> dict[str, Any]:
        return self.model_dump(include=keys, exclude_defaults=True)

    def _from_matlab(self, file: Path) -> Loaded:
        from habos_core.study.datasets.matlab import read_matlab

        if given := self._given(LAYOUT - {"sheet"}):
            raise InputError(f"{', '.join(given)} does not apply to a MATLAB file")
        table, label = read_matlab(file, self.sheet, self.label, self.has_label)
        return _prepared(table, self.model_copy(update={"sheet": None, "label": label}))

    def _typed(self, file: Path | None) -> pd.DataFrame:
        if self.planted:
            return self.planted.typed()
        assert file is not None
        return recipe.typed_table(
            self.entry, recipe.read_cells(self.entry, file, self._given(LAYOUT))
        )

    def _from_typed(self, table: pd.DataFrame) -> Loaded:
        label, ignored = self.entry.get("label", "class"), self.entry.get("ignore", [])
        if not (given := self._given(set(TableOptions.model_fields) - LAYOUT)):
            return Loaded(table.drop(columns=[label, *ignored]), table[label], [])
        literal = {"keep_spelling": True, "keep_codes": True, "missing": []}
        options = TableOptions.model_validate({"label": label} | literal | given)
        options.ignore += [label, *(name for name in ignored if name not in options.columns)]
        return _prepared(table, options, is_typed=True)


def _prepared(source: Path | pd.DataFrame, options: TableOptions, is_typed: bool = False) -> Loaded:
    """A typed table comes from a recipe, which leaves nothing to a guess."""
    from habos_core.tables.schema.prepare import prepare

    prepared = prepare(source, options, private=False, is_typed=is_typed)
    if prepared.weight:
        raise InputError(f"the codebook makes {prepared.weight!r} a weight, but {NO_WEIGHTS}")
    return Loaded(prepared.features, prepared.classes, [*prepared.notes, *prepared.warnings])


def load(name: str) -> pd.DataFrame:
    """A table of the catalogue, with each column's kind in its dtype and the label in `class`.

    Examples
    --------
    >>> load("zoo").shape
    (101, 17)
    """
    dataset = Dataset.model_validate({"name": name})
    features, classes, _ = dataset.load(dataset.local_file or download(**dataset.origin()))
    return features.assign(**{"class": classes})

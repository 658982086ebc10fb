"""model.json: a model's content, and the checks that a loaded one must pass."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from habos_core import __version__
from habos_core.errors import InputError
from habos_core.segment.predict.baseline import Baseline
from habos_core.segment.stored_posterior import StoredPosterior
from habos_core.tables.files.writing import as_input_error, json_text, read_json
from habos_core.tables.schema.schema import Schema
from habos_core.validation import validated

FORMAT, VERSION = "habos model", 4


class ModelFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: str
    version: Literal[2, 3, 4]  # each only adds to what the one before may hold
    written_by: str
    table: Schema = Field(alias="schema")  # pydantic has a method of that name
    posterior: StoredPosterior
    baseline: Baseline | None = None
    names: list[str] | None = None

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, stored: dict[str, Any]) -> dict[str, Any]:
        if stored["version"] != 1:
            return stored
        from habos_core.migrations.json_files import model_json

        return model_json(stored)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if len(self.table.features) != self.posterior.n_columns:
            raise InputError("its parts disagree on the number of columns")
        kinds = list(self.table.kinds.values())
        is_misread = [kinds[each.column] != "measurement" for each in self.posterior.measurements]
        is_misread += [
            kind == "measurement" and bool(scores)
            for kind, scores in zip(kinds, self.posterior.columns, strict=True)
        ]
        if any(is_misread):
            raise InputError("its parts disagree on which columns are measurements")
        if self.baseline and self.baseline.lengths() != {self.posterior.n_clusters}:
            raise InputError("its parts disagree on the number of clusters")
        if self.names and not len(self.names) == len(set(self.names)) == self.posterior.n_clusters:
            raise InputError("it does not have one name for each cluster")
        return self

    @classmethod
    def of(cls, schema: Schema, posterior: StoredPosterior, baseline: Baseline | None) -> Self:
        about = {"format": FORMAT, "version": VERSION, "written_by": f"habos {__version__}"}
        parts = {"schema": schema, "posterior": posterior, "baseline": baseline}
        return cls.model_validate(about | parts)

    @classmethod
    def read(cls, path: Path) -> Self:
        with as_input_error("read", path):
            try:
                stored = read_json(path)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{path} is cut short or is no model: not valid JSON ({error})"
                ) from None
        version = stored.get("version") if isinstance(stored, dict) else None
        if version is None or stored.get("format") != FORMAT:
            raise InputError(f"{path} is not a model that `habos cluster` wrote")
        if isinstance(version, int) and version > VERSION:
            raise InputError(
                f"{path} is of format version {version}, from a newer habos. "
                f"This one reads up to version {VERSION}: upgrade it"
            )
        return validated(cls, stored, f"{path} is damaged", most=1)

    def content(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def text(self) -> str:
        return json_text(self.content(), indent=None)

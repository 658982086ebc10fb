"""model.json: a fitted HABOS+ under the user's own names, with how the file was read."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from habos_core import __version__
from habos_core.cluster.plus.posterior import Posterior
from habos_core.errors import InputError
from habos_core.io.files import read_json
from habos_core.io.options import Reading
from habos_core.runtime.validation import validated
from habos_core.schema.roles import Prepared

FORMAT_VERSION = 1


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Column(Strict):
    name: str
    edges: list[float] | None = None  # of a measurement's bins
    scores: dict[str, list[float]]  # for each category, one for each component


class SavedModel(Strict):
    """A row goes to the component with the highest sum of `bias` and its categories' scores."""

    format: Literal["habos model"]
    version: Literal[1]
    written_by: str
    reading: Reading
    sparse: bool  # a column that a sparse file lacks is all zeros
    identifiers: list[str]
    clusters: list[int] = Field(min_length=1)  # each component's label
    bias: list[float]
    columns: list[Column]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        lengths = {len(scores) for column in self.columns for scores in column.scores.values()}
        if lengths - {len(self.bias)} or sorted(self.clusters) != list(range(len(self.bias))):
            raise InputError("its parts disagree on the number of clusters")
        if any(
            column.edges != sorted(set(column.edges)) for column in self.columns if column.edges
        ):
            raise InputError("a column's edges do not rise")
        return self

    @classmethod
    def of(cls, posterior: Posterior, prepared: Prepared, reading: Reading, sparse: bool) -> Self:
        scores: dict[str, dict[str, list[float]]] = {}
        for column, category, own in sorted(
            zip(posterior.column, posterior.name, posterior.item_scores.tolist(), strict=True)
        ):
            scores.setdefault(prepared.names[column], {})[category] = own
        return cls(
            format="habos model",
            version=1,
            written_by=f"habos {__version__}",
            reading=reading,
            sparse=sparse,
            identifiers=prepared.of_kind("identifier"),
            clusters=posterior.label.tolist(),
            bias=posterior.bias.tolist(),
            columns=[Column(name=n, edges=prepared.edges.get(n), scores=scores[n]) for n in scores],
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            content = read_json(path)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path} is cut short or is no model: not valid JSON ({error})"
            ) from None
        version = content.get("version") if isinstance(content, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(
                f"{path} is of format version {version}, from a newer habos. "
                f"This one reads version {FORMAT_VERSION}: upgrade it"
            )
        if version is None or content.get("format") != "habos model":
            raise InputError(f"{path} is not a model that `habos cluster` wrote")
        return validated(cls, content, f"{path} is damaged")

    def posterior(self) -> Posterior:
        scores = [own for column in self.columns for own in column.scores.values()]
        widths = np.array([len(column.scores) for column in self.columns], int)
        return Posterior(
            column=np.repeat(np.arange(len(widths)), widths),
            name=np.array([name for column in self.columns for name in column.scores], object),
            item_scores=np.reshape(scores, (len(scores), len(self.bias))),
            bias=np.array(self.bias),
            label=np.array(self.clusters),
        )

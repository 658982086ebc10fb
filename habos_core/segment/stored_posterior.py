"""A posterior as plain JSON."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from habos_core.cluster.plus.posterior import Posterior
from habos_core.errors import InputError

MAX_SCORE = 1e15  # far above any fitted score, and no sum of them overflows
Score = Annotated[float, Field(ge=-MAX_SCORE, le=MAX_SCORE)]


class StoredPosterior(BaseModel):
    """A row goes to the component with the highest sum of `bias` and its categories' scores."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    clusters: list[int] = Field(min_length=1)  # each component's label
    bias: list[Score]
    columns: list[dict[str, list[Score]]]  # for each feature and category, one for each component

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        lengths = {len(scores) for column in self.columns for scores in column.values()}
        if lengths - {len(self.bias)} or sorted(self.clusters) != list(range(len(self.bias))):
            raise InputError("its parts disagree on the number of clusters")
        if self.n_clusters > 1 and not lengths:
            raise InputError("it has no columns to tell its clusters apart")
        return self

    @property
    def n_clusters(self) -> int:
        return len(self.clusters)

    @property
    def n_columns(self) -> int:
        return len(self.columns)

    @classmethod
    def of(cls, posterior: Posterior, n_columns: int) -> Self:
        columns: list[dict[str, list[float]]] = [{} for _ in range(n_columns)]
        for column, category, scores in sorted(
            zip(posterior.column, posterior.name, posterior.item_scores.tolist(), strict=True)
        ):
            columns[column][category] = scores
        return cls(clusters=posterior.label.tolist(), bias=posterior.bias.tolist(), columns=columns)

    @classmethod
    def from_version_1(cls, stored: dict[str, Any]) -> Self:
        columns = [column["scores"] for column in stored["columns"]]
        return cls(clusters=stored["clusters"], bias=stored["bias"], columns=columns)

    def posterior(self) -> Posterior:
        scores = [own for column in self.columns for own in column.values()]
        return Posterior(
            column=np.repeat(np.arange(self.n_columns), np.array([*map(len, self.columns)], int)),
            name=np.array([name for column in self.columns for name in column], object),
            item_scores=np.reshape(scores, (len(scores), self.n_clusters)),
            bias=np.array(self.bias),
            label=np.array(self.clusters),
        )

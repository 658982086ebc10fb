"""model.json: a model's content, and the checks that a loaded one must pass."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from habos_core import __version__
from habos_core.errors import InputError
from habos_core.methods.mixture.design.ratings import Ratings
from habos_core.methods.mixture.design.scaling import Scaling
from habos_core.methods.mixture.normal import Normal, Standardiser
from habos_core.methods.mixture.posterior import Posterior
from habos_core.segment.predict.baseline import Baseline
from habos_core.tables.files.writing import as_input_error, json_text, read_json
from habos_core.tables.schema.schema import Schema
from habos_core.validation import validated

FORMAT, VERSION = "habos model", 4
MAX_SCORE = 1e15  # far above any fitted score, and no sum of them overflows
Score = Annotated[float, Field(ge=-MAX_SCORE, le=MAX_SCORE)]
Spread = Annotated[float, Field(ge=1 / MAX_SCORE, le=MAX_SCORE)]
Loading = Annotated[float, Field(ge=-1e3, le=1e3)]  # a fitted one is below 15
MAX_FACTORS = 64


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class StoredScaling(_Strict):
    origin: float
    unit: float
    is_logarithmic: bool
    low: Score
    high: Score
    mean: Score
    sd: Spread

    @model_validator(mode="after")
    def _can_be_applied(self) -> Self:
        if self.unit == 0 or not self.low <= self.mean <= self.high <= self.low + 1e3 * self.sd:
            raise InputError("a measurement's unit is 0, or its bounds do not fit its mean and sd")
        return self


class _NormalColumn(_Strict):
    """The fields of `Normal`, for one column."""

    column: int = Field(ge=0)
    means: list[Score]
    sds: list[Spread]
    log_heights: list[Score]
    loadings: list[Loading] = Field(max_length=MAX_FACTORS)


class StoredMeasurement(_NormalColumn):
    scaling: StoredScaling


class StoredRating(_NormalColumn):
    levels: list[str] = Field(min_length=2)
    mean: Loading
    sd: float = Field(ge=1e-3, le=MAX_SCORE)


class StoredRatings(_Strict):
    is_centred: bool
    usual_square: Spread
    columns: list[StoredRating] = Field(min_length=1)


class StoredPosterior(_Strict):
    """A row goes to the component with the highest sum of `bias`, of its categories' scores, and
    of the normal log-density of its measurements and style-free ratings."""

    clusters: list[int] = Field(min_length=1)  # each component's label
    bias: list[Score]
    columns: list[dict[str, list[Score]]]  # for each feature and category, one for each component
    measurements: list[StoredMeasurement] = []
    ratings: StoredRatings | None = None

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        lengths = {len(scores) for column in self.columns for scores in column.values()}
        normal = self._normal_columns()
        lengths |= {
            len(part) for each in normal for part in (each.means, each.sds, each.log_heights)
        }
        if lengths - {len(self.bias)} or sorted(self.clusters) != list(range(len(self.bias))):
            raise InputError("its parts disagree on the number of clusters")
        if self.n_clusters > 1 and not lengths:
            raise InputError("it has no columns to tell its clusters apart")
        places = {each.column for each in normal if each.column < self.n_columns}
        if len(places) < len(normal) or any(self.columns[place] for place in places):
            raise InputError("a measurement or rating has no column of its own")
        if len({len(each.loadings) for each in normal}) > 1:
            raise InputError("its measurements disagree on the number of factors")
        if self.ratings and any(len({*r.levels}) < len(r.levels) for r in self.ratings.columns):
            raise InputError("a rating lists a level twice")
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
        normal = _normal_fields(posterior.standardiser, posterior.normal)
        clusters, bias = posterior.label.tolist(), posterior.bias.tolist()
        return cls(clusters=clusters, bias=bias, columns=columns, **normal)

    def posterior(self) -> Posterior:
        scores = [each for column in self.columns for each in column.values()]
        normal = self._normal_columns()
        parts = (np.array([getattr(each, name) for each in normal]) for name in Normal._fields)
        return Posterior(
            column=np.repeat(np.arange(self.n_columns), np.array([*map(len, self.columns)], int)),
            name=np.array([name for column in self.columns for name in column], object),
            item_scores=np.reshape(scores, (len(scores), self.n_clusters)),
            bias=np.array(self.bias),
            label=np.array(self.clusters),
            standardiser=self._standardiser() if normal else None,
            normal=Normal._make(parts) if normal else None,
        )

    def _normal_columns(self) -> list[_NormalColumn]:
        return [*self.measurements, *(self.ratings.columns if self.ratings else ())]

    def _standardiser(self) -> Standardiser:
        scalings = {each.column: Scaling(**each.scaling.model_dump()) for each in self.measurements}
        if not (stored := self.ratings):
            return Standardiser(scalings)
        scales = {each.column: each.levels for each in stored.columns}
        means, sds = zip(*((each.mean, each.sd) for each in stored.columns), strict=True)
        ratings = Ratings(scales, stored.is_centred, stored.usual_square, means, sds)
        return Standardiser(scalings, ratings)


def _normal_fields(standardiser: Standardiser | None, normal: Normal | None) -> dict[str, Any]:
    if not standardiser or not normal:
        return {}
    shared = {
        column: {"column": column}
        | {name: part[row].tolist() for name, part in normal._asdict().items()}
        for row, column in enumerate(standardiser.columns)
    }
    scalings, ratings = standardiser
    measurements = [shared[column] | {"scaling": scalings[column]._asdict()} for column in scalings]
    if not ratings:
        return {"measurements": measurements}
    by_column = zip(ratings.scales.items(), ratings.means, ratings.sds, strict=True)
    columns = [
        shared[column] | {"levels": levels, "mean": mean, "sd": sd}
        for (column, levels), mean, sd in by_column
    ]
    style = {"is_centred": ratings.is_centred, "usual_square": ratings.usual_square}
    return {"measurements": measurements, "ratings": style | {"columns": columns}}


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

"""Every decision about a table's cells and columns: inferred once, stored, then only applied."""

from collections import Counter
from functools import cached_property
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from habos_core.errors import InputError
from habos_core.notices import listed
from habos_core.tables.files.source import distinct_names
from habos_core.tables.schema.spelling import Spelling

StoredKind = Literal[
    "category",
    "ordinal",
    "measurement",
    "multi",
    "identifier",
    "text",
    "date",
    "bookkeeping",
    "empty",
    "dropped",
]
USABLE = ("category", "ordinal", "measurement", "multi")
TICKS = ["not ticked", "ticked"]


class Column(Spelling):
    name: str
    kind: StoredKind
    role: Literal["clustered", "kept out", "set aside"] = "clustered"
    reason: str = ""  # why it is of this kind, and where its order came from
    names_rows: bool = False  # it is copied beside the labels, as an identifier is
    question: str | None = None
    levels: list[str] = Field(default=[])  # categories, points, bins, or options to select
    off_scale: list[str] = Field(default=[])  # answers such as "don't know", which count as missing
    edges: list[float] | None = None  # of a measurement's bins
    separator: str | None = Field(default=None, min_length=1)  # between a cell's options
    is_ranking: bool = False  # an option's place in the cell counts, and not that it is there
    tick: str | None = None  # the mark in a column of tick boxes
    battery: str | None = None  # the first tick box of its question
    open_ends: dict[str, float] = Field(default={})  # of a measurement, as "Over 40"

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.edges and self.edges != sorted(set(self.edges)):
            raise InputError(f"the edges of column {self.name!r} do not rise")
        if len(set(self.levels)) < len(self.levels):
            raise InputError(f"column {self.name!r} has a level twice")
        if self.kind == "multi" and self.levels and not self.separator:
            raise InputError(f"column {self.name!r} lists options, but has no separator")
        if self.role == "clustered" and self.kind not in USABLE:
            raise InputError(f"column {self.name!r} is of kind {self.kind}, so cannot be clustered")
        return self

    @property
    def features(self) -> list[str]:
        is_multi = self.kind == "multi"
        return [f"{self.name}: {option}" for option in self.levels] if is_multi else [self.name]

    @property
    def model_kind(self) -> str:
        if self.kind == "measurement":
            return "measurement" if self.edges is None else "nominal"
        return "ordinal" if self.kind == "ordinal" or self.is_ranking else "nominal"


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid")

    columns: list[Column]
    header: list[list[str]] = [[]]  # a list for each line, with the texts of those below the first
    items: list[str] = []  # the clustered columns of a sparse table, which lacks the others
    item_spelling: Spelling = Spelling()
    long: list[str] = []  # of a table with a line for each item: whose it is, and then which

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for names in ([column.name for column in self.columns], self.items):
            if twice := [name for name, count in Counter(names).items() if count > 1]:
                raise InputError(f"it has the column {listed(twice)} twice")
        if not self.items and not self.in_role("clustered"):
            raise InputError("it has no columns to cluster")
        if len(self.long) == 1 or (self.long and not self.items):
            raise InputError("its long table lacks items")
        return self

    def in_role(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    @cached_property
    def features(self) -> list[str]:
        """The names of the columns that a method gets, in order."""
        return self.items or features_of(self.in_role("clustered"))

    @property
    def kinds(self) -> dict[str, str]:
        kinds = [column.model_kind for column in self.in_role("clustered") for _ in column.features]
        return dict(zip(self.features, kinds or ["nominal"] * len(self.items), strict=True))

    @property
    def identifiers(self) -> list[str]:
        return [c.name for c in self.columns if c.kind == "identifier" or c.names_rows]

    @property
    def column_kinds(self) -> dict[str, str]:
        return {column.name: column.kind for column in self.columns}

    @property
    def bin_edges(self) -> dict[str, list[float]]:
        return {column.name: column.edges for column in self.columns if column.edges is not None}

    @property
    def questions(self) -> dict[str, str]:
        return {
            name: column.question + name.removeprefix(column.name)
            for column in self.columns
            if column.question
            for name in (column.name, *column.features)
        }


def features_of(columns: list[Column]) -> list[str]:
    return distinct_names([name for column in columns for name in column.features])

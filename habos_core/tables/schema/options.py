"""What a user says about a table's columns. The rest is worked out from their cells."""

import os

from pydantic import field_validator

from habos_core.tables.files.options import Options, Reading, option


class Roles(Options):
    """Each list takes names, globs such as `Q5_*` and ranges such as `Q1:Q20`."""

    codebook: str | None = option(
        None, "Each column's role, kind, levels and missing codes. Flags win.", "FILE.csv"
    )
    label: str | None = option(None, "Known classes, to compare the clusters with.", "COL")
    weight: str | None = option(None, "The rows' survey weights, or their counts.", "COL")
    columns: list[str] = option([], "Use only this column.", "COL")
    ignore: list[str] = option([], "Keep this column out of the clustering.", "COL")
    include: list[str] = option([], "Cluster this column, though it was set aside.", "COL")
    identifiers: list[str] = option([], "This column names the rows.", "COL", "--identifier")
    categorical: list[str] = option([], "Take this column's values as categories.", "COL")
    # Or with its order: size=small<medium<large
    ordinal: list[str] = option([], "This column is a rating scale.", "COL")
    measurements: list[str] = option([], "This column holds amounts.", "COL", "--measurement")
    multi: list[str] = option([], "This column's cells list several choices.", "COL")
    keep_codes: bool = option(False, "Take codes such as 999 or -9 as values, and not as missing.")
    long: bool = option(False, "Each line is one item of a basket.")
    bins: int | None = option(
        None, "Cut measurements into this many quantile bins.", "N", ge=2, le=1000
    )

    @field_validator("codebook", mode="before")
    @classmethod
    def _path_as_text(cls, path: object) -> object:
        return os.fspath(path) if isinstance(path, os.PathLike) else path


class TableOptions(Reading, Roles):
    """How to read a table, and what its columns are for."""

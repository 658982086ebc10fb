"""Reads new rows by a stored schema, matching columns by name and categories by value."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import Table
from habos_core.notices import Notice, listed
from habos_core.tables.files.cells import Cells
from habos_core.tables.files.options import Reading
from habos_core.tables.files.read import Input, read_source, stream_source
from habos_core.tables.files.source import Source
from habos_core.tables.files.text import fold
from habos_core.tables.schema.long import as_baskets
from habos_core.tables.schema.names import places_of
from habos_core.tables.schema.schema import Column, Schema
from habos_core.tables.schema.typed import typed
from habos_core.tables.schema.values import ColumnValues


@dataclass(frozen=True)
class Batch:
    features: Table
    rows: np.ndarray
    answers: np.ndarray  # how many usable answers each row has
    identifiers: pd.DataFrame
    unknown: dict[str, int]  # by column, the cells that the schema has no place for
    absent: list[str]  # the schema's clustered columns that the file lacks: they are all missing
    notes: list[Notice]
    share_done: float
    source: Source  # the part that was read


def read_batches(source: Input, schema: Schema, reading: Reading) -> Iterator[Batch]:
    """`reading` holds only what the user says of this file, which outranks the schema."""
    given = reading.model_dump(include={"missing", "decimal", "keep_case"}, exclude_defaults=True)
    if given:
        given |= {"missing": tuple(reading.missing)} if reading.missing is not None else {}
        columns = [column.model_copy(update=given) for column in schema.columns]
        schema = schema.model_copy(update={"columns": columns})
    if schema.long:  # the lines of one basket may be far apart
        whole = read_source(source, reading, schema.header)
        if whole.matrix is None:
            whole = as_baskets(whole, _matched(schema.long, whole), reading)
        yield apply_schema(schema, whole)
        return
    for part in stream_source(source, reading, schema.header):
        yield apply_schema(schema, part)


def apply_schema(schema: Schema, source: Source) -> Batch:
    rows, names = len(source.rows), list(source.columns)
    features: Table
    absent: list[str] = []
    if source.matrix is None:
        wanted = schema.items or [column.name for column in schema.in_role("clustered")]
        cells = [source.columns[names[n]] if n >= 0 else None for n in places_of(wanted, names)]
        absent = [name for name, found in zip(wanted, cells, strict=True) if found is None]
        if absent == wanted:
            raise _lacking(absent, source)
    if schema.items:
        listing = _as_items(schema, cells, source) if source.matrix is None else source
        features, answers, unknown = _items(schema, listing, len(absent))
    elif source.matrix is not None:
        raise InputError("the model was fitted on a table with columns, but this file lists items")
    else:
        columns = schema.in_role("clustered")
        columns = [_with_decimal(*pair, source) for pair in zip(columns, cells, strict=True)]
        features, answers, unknown = typed(columns, cells, rows)
    places = sorted(place for place in places_of(schema.identifiers, names) if place >= 0)
    written = {names[place]: source.columns[names[place]].as_text() for place in places}
    identifiers = pd.DataFrame(written, pd.RangeIndex(rows))
    return Batch(
        features,
        source.rows,
        answers,
        identifiers,
        unknown,
        absent,
        source.notes,
        source.share_done,
        source,
    )


def _matched(wanted: list[str], source: Source) -> list[str]:
    names = list(source.columns)
    places = places_of(wanted, names)
    if lacking := [name for name, place in zip(wanted, places, strict=True) if place < 0]:
        raise _lacking(lacking, source)
    return [names[place] for place in places]


def _lacking(names: list[str], source: Source) -> InputError:
    return InputError(
        f"the file lacks columns of the model: {listed(names)}. It has {listed(source.columns)}"
    )


def _with_decimal(column: Column, cells: Cells | None, source: Source) -> Column:
    """Only a model of format version 1 lacks the decimal mark of a measurement."""
    if column.decimal or column.kind != "measurement" or cells is None:
        return column
    values = ColumnValues(column.name, cells, Reading(), separator=source.separator)
    return column.model_copy(update={"decimal": values.spelling.decimal})


def _as_items(schema: Schema, columns: list[Cells | None], source: Source) -> Source:
    """From a column of numbers for each item. One that the file lacks is zero."""
    numbers, zeros = schema.item_spelling.numbers, np.zeros(len(source.rows))
    dense = [
        cells.spread(np.nan_to_num(numbers(cells)), 0) if cells else zeros for cells in columns
    ]
    return replace(source, matrix=sparse.csr_array(np.column_stack(dense)), items=schema.items)


def _items(
    schema: Schema, source: Source, n_absent: int
) -> tuple[sparse.csr_array, np.ndarray, dict[str, int]]:
    matrix: Any = source.matrix
    key = str if schema.item_spelling.keep_case else fold
    places = np.array(places_of(schema.items, source.items, key), int)
    with_zeros = sparse.hstack(
        [matrix, sparse.csr_array((matrix.shape[0], 1), dtype=matrix.dtype)], format="csr"
    )
    features = with_zeros[:, places].sorted_indices()
    present = np.full(len(source.rows), len(places) - n_absent)
    answers = np.diff(features.indptr) if source.is_baskets else present
    new = int(matrix.nnz - features.nnz)
    return features, answers, {"items": new} if new else {}

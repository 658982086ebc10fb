"""R's .rds and .rda files, with their factors, dates, row names and haven's labels."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.notices import Notice, listed
from habos_core.tables.files import options
from habos_core.tables.files.cells import Cells, as_texts
from habos_core.tables.files.frames import cells_of
from habos_core.tables.files.header import Header
from habos_core.tables.files.labelled import labelled_cells
from habos_core.tables.files.notices import decided
from habos_core.tables.files.options import Reading, check_limit
from habos_core.tables.files.source import Source, column_names, parsing
from habos_core.tables.files.stored import Stored, checked_encoding
from habos_core.tables.files.text import fold, tidy


def read_r(stored: Stored, reading: Reading, _known: Header | None) -> Iterator[Source]:
    import rdata

    encoding = checked_encoding(reading.encoding or "utf-8")
    # rdata warns of each class that it does not know, and of each text without an encoding.
    with parsing("R"), warnings.catch_warnings(action="ignore"):
        data = stored.stream.read()
        parsed = rdata.parser.parse_data(data, extension=".rda" if data[:2] == b"RD" else ".rds")
        converter = rdata.conversion.SimpleConverter(
            {}, default_encoding=reading.encoding or parsed.extra.encoding or encoding
        )
        objects = dict(_named(parsed.object)) if data[:2] == b"RD" else {"": parsed.object}
        tables = {name: each for name, each in objects.items() if _is_table(each, converter)}
    notes: list[Notice] = [decided("declared", "R")]
    name = _chosen([*tables], [*objects], reading.sheet)
    notes += [decided("r_table", name)] if name else []
    with parsing("R"), warnings.catch_warnings(action="ignore"):
        about = _attributes(tables[name], converter)
        vectors = [(converter.convert(x), _attributes(x, converter)) for x in tables[name].value]
    check_limit(len(vectors), options.MAX_COLUMNS, "columns")
    names = column_names([*map(str, about.get("names", []))], notes)
    columns = {name: _cells(name, *vector) for name, vector in zip(names, vectors, strict=True)}
    questions = {
        name: tidy(str(attributes["label"][0]))
        for name, (_, attributes) in zip(names, vectors, strict=True)
        if "label" in attributes
    }
    if (row_names := np.asarray(about["row.names"])).dtype.kind == "U":
        columns = {"row_name": Cells.of(as_texts(row_names.tolist()), "identifier")} | columns
    rows = max((len(cells.codes) for cells in columns.values()), default=0)
    check_limit(rows * len(columns), options.MAX_SHEET_CELLS, "cells")
    yield Source(columns, np.arange(rows) + 1, notes, questions=questions)


def _named(pairs: Any) -> Iterator[tuple[str, Any]]:
    """The objects of an .rda file, which R stores as a linked list."""
    while pairs.tag is not None:
        tag = pairs.tag.referenced_object or pairs.tag
        yield tag.value.value.decode(errors="replace"), pairs.value[0]
        pairs = pairs.value[1]


def _attributes(vector: Any, converter: Any) -> Mapping[str, Any]:
    return converter.convert(vector.attributes) if vector.attributes else {}


def _is_table(each: Any, converter: Any) -> bool:
    return "data.frame" in [*_attributes(each, converter).get("class", ())]


def _chosen(tables: list[str], objects: list[str], wanted: str | None) -> str:
    if not tables:
        raise InputError("it holds no data frame" + f", only {listed(objects)}" * any(objects))
    found = [name for name in tables if wanted is None or fold(name) == fold(wanted)]
    if len(found) != 1:
        fault = "several tables" if wanted is None else f"no table {wanted!r}, only"
        raise InputError(f"it holds {fault}: {listed(tables, 25)}. Choose one with --sheet")
    return found[0]


def _cells(name: str, vector: Any, attributes: Mapping[str, Any]) -> Cells:
    classes = {*attributes.get("class", ())}
    if isinstance(vector, list | dict) or np.size(vector) != len(vector):
        raise InputError(f"a cell must hold one value, but those of {name!r} hold several")
    cells = np.ma.ravel(getattr(vector, "values", vector))
    column = pd.Series(cells.data).mask(np.ma.getmaskarray(cells))
    if "factor" in classes:
        levels = as_texts([*attributes["levels"]]).fill_null("")  # addNA() makes NA a level
        codes = column.fillna(0).to_numpy(np.int32) - 1
        return Cells(codes, levels, "ordinal" if "ordered" in classes else "nominal")
    if classes & {"Date", "POSIXct"}:
        dates = pd.to_datetime(column, unit="D" if "Date" in classes else "s", errors="coerce")
        return replace(cells_of(dates), declared=None)
    if "labels" not in attributes:
        return cells_of(column.infer_objects())
    low, high = attributes.get("na_range", (None, None))
    is_missing = column.isin(attributes.get("na_values", ()))
    is_missing |= low is not None and column.between(low, high)
    labels = attributes["labels"]
    return labelled_cells(
        column.mask(is_missing),
        dict(
            zip(labels.values.tolist(), labels.coords[labels.dims[0]].values.tolist(), strict=True)
        ),
        None,
    )

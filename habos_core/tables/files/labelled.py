"""SPSS, Stata and SAS files, with their labels, missing codes and measurement levels."""

import codecs
import io
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.items import category_text
from habos_core.notices import Notice
from habos_core.tables.files import options
from habos_core.tables.files.cells import Cells, Declared, as_texts
from habos_core.tables.files.frames import cells_of
from habos_core.tables.files.header import Header
from habos_core.tables.files.notices import decided
from habos_core.tables.files.options import MAX_COLUMNS, Reading, check_limit
from habos_core.tables.files.source import Source, parsing
from habos_core.tables.files.stored import Stored, checked_encoding
from habos_core.tables.files.text import fold, tidy

LEVELS: dict[str, Declared] = {"nominal": "nominal", "ordinal": "ordinal", "scale": "measurement"}
MAX_SCALE_POINTS = 11
BYTE_FOR_BYTE = "latin1"


def read_spss(stored: Stored, reading: Reading, _known: Header | None) -> Iterator[Source]:
    yield _read("SPSS", "read_sav", stored.stream.read(), reading.encoding)


def read_stata(stored: Stored, reading: Reading, _known: Header | None) -> Iterator[Source]:
    yield _read("Stata", "read_dta", stored.stream.read(), reading.encoding)


def read_sas(stored: Stored, reading: Reading, _known: Header | None) -> Iterator[Source]:
    data = stored.stream.read()
    function = "read_xport" if data.startswith(b"HEADER RECORD") else "read_sas7bdat"
    yield _read("SAS", function, data, reading.encoding)


def _read(kind: str, function: str, data: bytes, encoding: str | None) -> Source:
    import pyreadstat

    def read(**settings: Any) -> Any:
        if function == "read_xport":  # that format has no missing codes
            settings.pop("user_missing", None)
        with parsing(kind):
            return getattr(pyreadstat, function)(io.BytesIO(data), **settings)

    size = read(metadataonly=True, encoding=BYTE_FOR_BYTE)[1]
    check_limit(size.number_columns, MAX_COLUMNS, "columns")
    check_limit(size.number_columns * (size.number_rows or 0), options.MAX_SHEET_CELLS, "cells")
    notes: list[Notice] = [decided("declared", kind)]
    if encoding is None:
        encoding = "utf-8"
        with suppress(InputError, LookupError):
            encoding = codecs.lookup(read(metadataonly=True)[1].file_encoding or encoding).name
        with suppress(InputError):
            return _source(read, {}, lambda text: text, notes)
    checked_encoding(encoding)

    # ReadStat stops at one bad byte, and spells the encodings as iconv does. So Python decodes.
    def decode(text: Any) -> Any:
        if not isinstance(text, str):
            return text
        text = text.encode(BYTE_FOR_BYTE).decode(encoding, "replace")
        if "\ufffd" in text and len(notes) == 1:
            notes.append(decided("bad_bytes", encoding))
        return text

    return _source(read, {"encoding": BYTE_FOR_BYTE}, decode, notes)


def _source(
    read: Callable[..., Any],
    settings: dict[str, str],
    decode: Callable[[Any], Any],
    notes: list[Notice],
) -> Source:
    about = read(metadataonly=True, user_missing=True, **settings)[1]
    frame = read(**settings)[0]  # with the declared missing codes as missing
    columns, questions = {}, {}
    for name, column in frame.items():
        labels = about.variable_value_labels.get(name, {})
        columns[decode(name)] = labelled_cells(
            column if column.dtype.kind in "iufM" else column.map(decode),
            {decode(code): decode(label) for code, label in labels.items()},
            about.variable_measure.get(name),
        )
        if question := about.column_names_to_labels.get(name):
            questions[decode(name)] = tidy(decode(question))
    return Source(columns, np.arange(len(frame)) + 1, notes, questions=questions)


def _told_apart(labels: dict[Any, str]) -> dict[Any, str]:
    """Codes that share a label, as the middle of a scale often does, are written before it."""
    uses = Counter(map(fold, labels.values()))
    return {
        code: f"{category_text(code)} {label}".strip() if uses[fold(label)] > 1 else label
        for code, label in labels.items()
    }


def labelled_cells(column: pd.Series, labels: dict[Any, str], level: str | None) -> Cells:
    declared, labels = LEVELS.get(level or ""), _told_apart(labels)
    codes, values = pd.factorize(column.infer_objects(), sort=True)
    named = sum(value in labels for value in values)
    is_figure = len(values) > MAX_SCALE_POINTS and named < len(values) / 2
    if not named or (is_figure and declared in (None, "measurement")):
        cells = cells_of(column.infer_objects())
        is_believed = declared and (cells.is_numeric or declared == "ordinal")
        return replace(cells, declared=declared) if is_believed else cells
    if declared in (None, "measurement"):  # SPSS calls every number a scale, unless it is told
        ends_only = named < len(values) and values[0] in labels and values[-1] in labels
        declared = "ordinal" if ends_only and values.dtype.kind in "iuf" else "labelled"
    texts = [labels.get(value) or category_text(value) for value in values]
    return Cells(codes.astype(np.int32), as_texts(texts), declared)

"""The formats that a library parses: workbooks, Parquet, ARFF and libsvm."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.encoding.items import category_codes, category_text
from habos_core.errors import InputError
from habos_core.io import options
from habos_core.io.cells import fold
from habos_core.io.grid import Grid
from habos_core.io.layout import column_names, find_table
from habos_core.io.options import Reading, check_limit
from habos_core.io.source import Source, as_categorical, listed


@contextmanager
def _parsing(kind: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # each library has errors of its own
        raise InputError(f"it is not a valid {kind} file: {error}") from None


def read_workbook(data: bytes, reading: Reading) -> Source:
    from python_calamine import CalamineWorkbook

    if data.startswith(b"PK"):
        _check_workbook_size(data)
    with _parsing("xlsx"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
    filled = [name for name, sheet in sheets.items() if sheet.height]
    if reading.sheet is not None:
        filled = [name for name in sheets if fold(name) == fold(reading.sheet)]
        if not filled:
            raise InputError(f"it has no sheet {reading.sheet!r}, only {listed(sheets)}")
    if not filled:
        raise InputError("it is empty")
    name = max(filled, key=lambda name: sheets[name].height * sheets[name].width)
    rows = ([*map(category_text, row)] for row in sheets[name].to_python(skip_empty_area=False))
    grid = Grid.of(enumerate(rows, 1), options.MAX_COLUMNS, reading.skip_lines)
    source = find_table(grid, reading)
    among = f", the largest of {listed(filled)}" if len(filled) > 1 else ""
    source.notes.insert(0, f"Read the sheet {name!r}{among}. (--sheet)")
    return source


def _check_workbook_size(data: bytes) -> None:
    with _parsing("xlsx"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
        heads = b"".join(archive.open(name).read(4096) for name in sheets)
    check_limit(unpacked, options.MAX_UNPACKED_BYTES, "bytes when unpacked")
    for letters, rows in re.findall(rb'<dimension ref="\w+:([A-Z]{1,3})(\d+)"', heads):
        columns = sum(26**place * (letter - 64) for place, letter in enumerate(letters[::-1]))
        check_limit(columns * int(rows), options.MAX_CELLS, "cells")


def read_parquet(data: bytes, _reading: Reading) -> Source:
    from pyarrow import parquet, types

    with _parsing("Parquet"):
        file = parquet.ParquetFile(io.BytesIO(data))
    about = file.metadata
    unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    check_limit(about.num_columns, options.MAX_COLUMNS, "columns")
    check_limit(about.num_columns * about.num_rows, options.MAX_CELLS, "cells")
    check_limit(unpacked, options.MAX_UNPACKED_BYTES, "bytes when unpacked")
    if nested := [field.name for field in file.schema_arrow if types.is_nested(field.type)]:
        raise InputError(f"a cell must hold one value, but those of {listed(nested)} hold several")
    with _parsing("Parquet"):
        frame = file.read().to_pandas(ignore_metadata=True, integer_object_nulls=True)
    return _from_frame(frame, [isinstance(kind, pd.CategoricalDtype) for kind in frame.dtypes])


def read_arff(text: str, _reading: Reading) -> Source:
    import arff

    check_limit(len(re.findall(r"(?im)^\s*@attribute", text)), options.MAX_COLUMNS, "columns")
    with _parsing("ARFF"):
        content = arff.load(io.StringIO(text, newline=None))
    names, kinds = zip(*content["attributes"], strict=True)
    frame = pd.DataFrame(content["data"], columns=names, dtype=object)
    return _from_frame(frame, [isinstance(kind, list) for kind in kinds])


def read_libsvm(text: str, _reading: Reading) -> Source:
    from sklearn.datasets import load_svmlight_file

    with _parsing("libsvm"):
        # Columns keep the file's own numbers, so that two files agree on them.
        matrix, targets = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
    check_limit(matrix.shape[1], options.MAX_SPARSE_COLUMNS, "columns")
    first = 0 if (matrix.indices == 0).any() else 1
    source = _from_frame(pd.DataFrame({"label": targets}), [True])
    source.matrix = sparse.csr_array(matrix[:, first:])
    source.matrix_columns = [str(number) for number in range(first, matrix.shape[1])]
    source.notes.append("The first field of each line is the column 'label'; it is not clustered.")
    return source


def _from_frame(frame: Any, is_nominal: list[bool]) -> Source:
    notes: list[str] = []
    names = column_names([str(name) for name in frame.columns], notes)
    columns = {}
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        codes, texts = category_codes(cells)
        columns[name] = as_categorical(codes, [text or "" for text in texts])
    nominal = [name for name, declared in zip(names, is_nominal, strict=True) if declared]
    return Source(pd.DataFrame(columns), np.arange(len(frame)) + 1, nominal=nominal, notes=notes)

"""The one reader, for the command line, for studies and for Python."""

import gzip
import math
import os
import zlib
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from habos_core.errors import InputError
from habos_core.io import delimited, formats, options
from habos_core.io.cells import clean
from habos_core.io.options import Format, Reading, check_limit
from habos_core.io.source import Source
from habos_core.runtime.validation import validated

# With no such list, ordinary cp1252 is misread.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
MAX_CHAOS = 0.2  # the library's own default
SUFFIXES: dict[Format, tuple[str, ...]] = {
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "parquet": (".parquet", ".pq"),
    "arff": (".arff",),
    "libsvm": (".libsvm", ".svm", ".svmlight"),
    "baskets": (".basket", ".baskets"),
}
BINARY_READERS = {"xlsx": formats.read_workbook, "parquet": formats.read_parquet}
TEXT_READERS = {
    "csv": delimited.read_delimited,
    "baskets": delimited.read_baskets,
    "arff": formats.read_arff,
    "libsvm": formats.read_libsvm,
}


def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, Parquet, ARFF, libsvm or baskets file, gzipped or not.

    Every column is returned, as categorical text in which spaces, letter case and the spelling
    of numbers are evened out. The items of libsvm and baskets files are sparse columns.
    `attrs["decisions"]` lists what the reader decided. These options override it:

    format, encoding, separator, decimal, header, sheet, start_line, skip_lines, missing, keep_case
    """
    source = read_source(Path(path), validated(Reading, options, "wrong options"))
    table = source.table
    if source.matrix is not None:
        items = pd.DataFrame.sparse.from_spmatrix(source.matrix, columns=source.matrix_columns)
        table = pd.concat([table, items.fillna(0).astype(pd.SparseDtype(float, 0))], axis=1)
    table.attrs["decisions"] = source.notes
    return table


def format_of(file_name: str) -> Format:
    name = file_name.lower().removesuffix(".gz")
    return next((kind for kind, endings in SUFFIXES.items() if name.endswith(endings)), "csv")


def read_source(path: Path, reading: Reading) -> Source:
    try:
        source = _parse(_unpacked_bytes(path), reading.format or format_of(path.name), reading)
        if not len(source.rows):
            raise InputError("it is empty: it has no rows of data")
        source.table = clean(source, reading)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    return source


def _unpacked_bytes(path: Path) -> bytes:
    check_limit(path.stat().st_size, options.MAX_FILE_BYTES, "bytes")
    data = path.read_bytes()
    if not data.startswith(b"\x1f\x8b"):
        return data
    with gzip.open(path) as stream:  # measured first, without keeping what is unpacked
        size = stream.seek(options.MAX_UNPACKED_BYTES + 1)
    check_limit(size, options.MAX_UNPACKED_BYTES, "bytes when unpacked")
    return gzip.decompress(data)


def _parse(data: bytes, kind: Format, reading: Reading) -> Source:
    if not data.strip():
        raise InputError("it is empty")
    if kind in BINARY_READERS:
        return BINARY_READERS[kind](data, reading)
    if data.startswith((b"PK\x03\x04", b"PAR1")):
        raise InputError("it is a workbook, an archive or a Parquet file, not text. See --format")
    text, notes = _decode(data, reading.encoding)
    if "\0" in text:
        raise InputError("it holds zero bytes, so it is not text or needs another --encoding")
    source = TEXT_READERS[kind](text.removeprefix("\ufeff"), reading)
    source.notes[:0] = notes
    return source


def _decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    if encoding:
        try:
            return data.decode(encoding), []
        except (LookupError, UnicodeError) as error:
            raise InputError(f"--encoding {encoding} does not work: {error}") from None
    # Short codes and symbols look like a mess to the library, which would pass over valid UTF-8.
    readings = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    guess = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if guess is None or (guess.encoding != "utf_8" and guess.chaos > MAX_CHAOS):
        raise InputError("its text encoding is unclear. Name it with --encoding, such as cp1252")
    note = f"Guessed the text encoding {guess.encoding}. (--encoding)"
    return str(guess), [] if guess.encoding.startswith(("utf", "ascii")) else [note]

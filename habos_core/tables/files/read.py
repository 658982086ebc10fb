"""The one reader, for the command line, for studies and for Python: whole, or a part at a time."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from habos_core.errors import InputError
from habos_core.methods.runtime import progress
from habos_core.tables.files import options
from habos_core.tables.files.arff import read_arff
from habos_core.tables.files.delimited import read_delimited
from habos_core.tables.files.frames import read_frame
from habos_core.tables.files.header import Header
from habos_core.tables.files.items import read_baskets, read_libsvm
from habos_core.tables.files.labelled import read_sas, read_spss, read_stata
from habos_core.tables.files.options import Format, Reading, check_limit
from habos_core.tables.files.parquet import read_folder, read_parquet
from habos_core.tables.files.r_data import read_r
from habos_core.tables.files.source import Source, joined
from habos_core.tables.files.stored import Stored
from habos_core.tables.files.workbook import read_workbook

Input: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Reader = Callable[[Stored, Reading, Header | None], Iterator[Source]]

FORMATS: dict[Format, tuple[Reader, str]] = {
    "csv": (read_delimited, ""),  # and any name that is not listed
    "xlsx": (read_workbook, "xlsx xlsm xlsb xls ods"),
    "parquet": (read_parquet, "parquet pq parq"),
    "sav": (read_spss, "sav zsav"),
    "dta": (read_stata, "dta"),
    "sas": (read_sas, "sas7bdat xpt"),
    "r": (read_r, "rds rda rdata"),
    "arff": (read_arff, "arff"),
    "libsvm": (read_libsvm, "libsvm svm svmlight"),
    "baskets": (read_baskets, "basket baskets"),
}
UNSUPPORTED = re.compile(
    r"json|jsonl|ndjson|xml|html?|pdf|docx?|por|feather|arrow|orc|avro"
    r"|pkl|pickle|np[yz]|h5|hdf5|mat|sqlite3?|numbers|7z|rar|tar|tgz|zst|lz4|png|jpe?g"
)


def format_of(file_name: str) -> Format:
    suffix = Path(re.sub(r"\.(gz|bz2|xz|zip)$", "", file_name.lower())).suffix[1:]
    if UNSUPPORTED.fullmatch(suffix):
        raise InputError(f"the format .{suffix} is not supported. habos reads {', '.join(FORMATS)}")
    return next(
        (kind for kind, (_, endings) in FORMATS.items() if suffix in endings.split()), "csv"
    )


def read_source(source: Input, reading: Reading, known: Header | None = None) -> Source:
    with _naming(source):
        parts, cells = [], 0
        for part in _parts(source, reading, known, options.MAX_FILE_BYTES):
            parts.append(part)
            cells += len(part.rows) * len(part.columns)
            # The first rows foretell the size well enough to refuse a far larger table at once.
            check_limit(max(cells, cells / part.share_done / 1.5), options.MAX_CELLS, "cells")
            progress.advance("Reading", part.share_done)
        if not any(len(part.rows) for part in parts):
            raise InputError("it is empty: it has no rows of data")
        whole = joined(parts)
    parts.clear()
    pa.default_memory_pool().release_unused()  # or it keeps what the parts took up
    return whole


def stream_source(source: Input, reading: Reading, known: Header | None) -> Iterator[Source]:
    """Delimited text and Parquet come in parts of bounded size, and the others in one."""
    with _naming(source):
        rows = 0
        if isinstance(source, pd.DataFrame):  # a partition's first row must not depend on the rest
            known = known or []
        for part in _parts(source, reading, known, None):
            rows += len(part.rows)
            if not rows and part.share_done == 1 and not isinstance(source, pd.DataFrame):
                break
            yield part
        if not rows and not isinstance(source, pd.DataFrame):
            raise InputError("it is empty: it has no rows of data")


def _parts(
    source: Input, reading: Reading, known: Header | None, max_bytes: int | None
) -> Iterator[Source]:
    if isinstance(source, pd.DataFrame):
        yield from read_frame(source, reading, known)
    elif (path := Path(source)).is_dir():
        yield from read_folder(path)
    else:
        with ExitStack() as closing:
            stored = Stored.of(path, closing)
            kind = reading.format or format_of(stored.name)
            if max_bytes and kind != "parquet":
                check_limit(stored.size, max_bytes, "bytes")
            start = stored.stream.read(4096)
            if not start.strip() and stored.size <= len(start):
                raise InputError("it is empty")
            if kind == "csv" and start.startswith((b"PK\x03\x04", b"PAR1", b"$FL2", b"<stata")):
                raise InputError(
                    "it is a workbook, an archive, or a Parquet, SPSS or Stata file, and not text. "
                    "Give it its usual ending, or see --format"
                )
            stored.stream.seek(0)
            yield from FORMATS[kind][0](stored, reading, known)


@contextmanager
def _naming(source: Input) -> Iterator[None]:
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise InputError(f"expected a path or a DataFrame, not {type(source).__name__}")
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else source
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
    except UnicodeError as error:
        raise InputError(f"cannot read {name}: it needs another --encoding: {error}") from None
    except (InputError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot read {name}: {error}") from None

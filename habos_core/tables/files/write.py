"""Hands tables to Arrow's CSV writer, with their formulas escaped."""

import io
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from habos_core.tables.files.formulas import escaped, holds_any


def write_csv(path: Path, blocks: Iterable[pd.DataFrame]) -> None:
    """Writes one table, a block at a time. A block is written while the next is worked out."""
    with path.open("wb") as stream, ThreadPoolExecutor(1) as writer:
        written = writer.submit(lambda: None)
        for number, block in enumerate(blocks):
            written.result()
            written = writer.submit(_write_block, stream, block, with_header=not number)
        written.result()


def csv_text(table: pd.DataFrame) -> str:
    _write_block(stream := io.BytesIO(), table, with_header=True)
    return stream.getvalue().decode()


def _write_block(stream: BinaryIO, block: pd.DataFrame, with_header: bool) -> None:
    if with_header:
        names = escaped(pd.Series(map(str, block.columns), dtype="str"))
        _write_rows(stream, [names[place : place + 1] for place in range(len(names))])
    if len(block):
        _write_rows(stream, [_cells(column) for _, column in block.items()])


def _write_rows(stream: BinaryIO, columns: list[pa.Array]) -> None:
    """Arrow quotes every text or none, so the rows go without quotes if no text needs them."""
    texts = [column for column in columns if pa.types.is_large_string(column.type)]
    quoting = "needed" if any(holds_any(column, b'",\r\n') for column in texts) else "none"
    table = pa.table(columns, names=[""] * len(columns))
    csv.write_csv(table, stream, csv.WriteOptions(include_header=False, quoting_style=quoting))


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind not in "iuf":
        return escaped(column)
    numbers = pa.array(column)
    # Arrow writes 1.0 as 1, and a column of such floats would be read back as integers.
    if column.dtype.kind == "f" and pc.all(pc.equal(numbers, pc.floor(numbers))).as_py():
        with suppress(pa.ArrowInvalid):  # too large, or infinite
            return numbers.cast(pa.decimal128(17, 1))
    return numbers

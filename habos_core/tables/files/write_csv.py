"""Writes tables as CSV with Arrow. Text that a spreadsheet could run as a formula is escaped."""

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

FORMULA = r"(?s)^[\s\xa0]*[=+\-@]."
SIGNED_NUMBER = r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
# One signed word, as an identifier can be, calls nothing. It stays, to join back onto the input.
HARMLESS = rf"^({SIGNED_NUMBER}|[+-][\w-]+)$"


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
        names = _escaped(pd.Series(map(str, block.columns), dtype="str"))
        _write_rows(stream, [names[place : place + 1] for place in range(len(names))])
    if len(block):
        _write_rows(stream, [_cells(column) for _, column in block.items()])


def _write_rows(stream: BinaryIO, columns: list[pa.Array]) -> None:
    """Arrow quotes every text or none, so the rows go without quotes if no text needs them."""
    texts = [column for column in columns if pa.types.is_large_string(column.type)]
    quoting = "needed" if any(_holds(column, b'",\r\n') for column in texts) else "none"
    table = pa.table(columns, names=[""] * len(columns))
    csv.write_csv(table, stream, csv.WriteOptions(include_header=False, quoting_style=quoting))


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind not in "iuf":
        return _escaped(column)
    numbers = pa.array(column)
    # Arrow writes 1.0 as 1, and a column of such floats would be read back as integers.
    if column.dtype.kind == "f" and pc.all(pc.equal(numbers, pc.floor(numbers))).as_py():
        with suppress(pa.ArrowInvalid):  # too large, or infinite
            return numbers.cast(pa.decimal128(17, 1))
    return numbers


def _escaped(column: pd.Series) -> pa.Array:
    texts = pa.table({"": column.astype("str")})[0].cast(pa.large_string())
    if _holds(texts := pa.concat_arrays(texts.chunks), b"=+-@"):
        is_formula = pc.match_substring_regex(texts, FORMULA)
        is_formula = pc.and_not(is_formula, pc.match_substring_regex(texts, HARMLESS))
        texts = pc.if_else(is_formula, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
    return texts


def _holds(texts: pa.Array, marks: bytes) -> bool:
    """A search of the array's bytes is far quicker than a pattern."""
    held = texts.buffers()[2].to_pybytes()
    return any(mark in held for mark in marks)

"""Writes long tables as CSV with Arrow's kernels. Text that could run as a formula is disarmed."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from habos_core.io.files import FORMULA, SIGNED_NUMBER, csv_text

ROWS_PER_PIECE = 100_000
# One signed word, as an identifier can be, calls nothing. It stays, to join back onto the input.
HARMLESS = rf"^({SIGNED_NUMBER}|[+-][\w-]+)$"


def write_csv(path: Path, blocks: Iterable[pd.DataFrame]) -> None:
    """One table, of which only a block at a time is in memory."""
    with path.open("wb") as stream:
        for number, block in enumerate(blocks):
            if not number:
                stream.write(csv_text(block[:0]).encode("utf-8", "backslashreplace"))
            for start in range(0, len(block), ROWS_PER_PIECE):
                cells = [_cells(column) for _, column in block[start:][:ROWS_PER_PIECE].items()]
                lines = pc.binary_join_element_wise(*cells, _text(","), null_handling="replace")
                piece = pa.LargeListArray.from_arrays([0, len(lines)], lines)
                stream.write(pc.binary_join(piece, _text("\n"))[0].as_buffer())
                stream.write(b"\n")


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iu":
        return pc.cast(pa.array(column), pa.large_string())
    codes, values = pd.factorize(column)  # so that each distinct value is spelt once
    spelt = _spelt(values.astype("str"))
    if column.dtype.kind not in "fb":
        spelt = _quoted(_disarmed(spelt))
    return spelt.take(pa.array(codes, mask=codes < 0))


def _spelt(values: pd.Index) -> pa.Array:
    spelt = pa.array(values, pa.large_string())
    return spelt.combine_chunks() if isinstance(spelt, pa.ChunkedArray) else spelt


def _disarmed(texts: pa.Array) -> pa.Array:
    is_formula = pc.match_substring_regex(texts, FORMULA)
    if not pc.any(is_formula).as_py():
        return texts
    is_formula = pc.and_not(is_formula, pc.match_substring_regex(texts, HARMLESS))
    return pc.if_else(is_formula, _joined("'", texts, ""), texts)


def _quoted(texts: pa.Array) -> pa.Array:
    needs_quotes = pc.match_substring_regex(texts, r'[",\r\n]')
    if not pc.any(needs_quotes).as_py():
        return texts
    return pc.if_else(
        needs_quotes, _joined('"', pc.replace_substring(texts, '"', '""'), '"'), texts
    )


def _joined(before: str, texts: pa.Array, after: str) -> pa.Array:
    return pc.binary_join_element_wise(_text(before), texts, _text(after), _text(""))


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())

"""Writes new rows' labels as CSV, xlsx or Parquet, by the ending of the file's name."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from habos_core.errors import InputError
from habos_core.segment.output.original_rows import EXCEL_ROWS
from habos_core.segment.output.ownership import check_replaceable, is_of_a_result
from habos_core.tables.files.read import UNSUPPORTED, format_of
from habos_core.tables.files.write import write_csv
from habos_core.tables.files.writing import writing

# A lone file has no summary beside it to hold its hash, so an earlier one is known by its header.
HEADER = re.compile(
    rb"row,(?:[^\n]*,)?cluster,probability(,answers)?(,log_likelihood)?(,probability_\d+)*"
    rb"(,cluster_name)?\r?\n"
)
MAX_HEADER_BYTES = 65_536
SHEET = "Labels"
# Our workbooks bear this time, and a program that saves one puts its own.
WORKBOOK_STAMP = b">2000-01-01T00:00:00Z</dcterms:modified>"

Blocks = Iterator[pd.DataFrame]


def write_predictions(path: Path, blocks: Blocks, force: bool, inputs: list[Path]) -> None:
    """The path is checked before the first block is asked for."""
    kind = _format(path)
    if is_of_a_result(path) and not force:
        raise InputError(
            f"{path} is part of a fit's result. Choose another --out, or replace it with --force"
        )
    check_replaceable([path], partial(_is_a_prediction, kind), force, inputs)
    with writing(path) as draft:
        {"csv": write_csv, "xlsx": _write_workbook, "parquet": _write_parquet}[kind](draft, blocks)


def _format(path: Path) -> str:
    """CSV is never written under the ending of another format."""
    ending = path.suffix.lower()[1:]
    if not UNSUPPORTED.fullmatch(ending) and not re.fullmatch("tsv|tab|gz|bz2|xz|zip", ending):
        kind = format_of(path.name)
        if kind in ("csv", "parquet") or ending == "xlsx":
            return kind
    raise InputError(f"cannot write {path}: labels are written as .csv, .xlsx or .parquet")


def _is_a_prediction(kind: str, path: Path) -> bool:
    if kind == "xlsx":
        with zipfile.ZipFile(path) as book:
            has_sheet = f'<sheets><sheet name="{SHEET}"'.encode() in book.read("xl/workbook.xml")
            return has_sheet and WORKBOOK_STAMP in book.read("docProps/core.xml")
    if kind == "parquet":
        return bool(HEADER.match(f"{','.join(pq.read_schema(path).names)}\n".encode()))
    with path.open("rb") as stream:
        return bool(HEADER.match(stream.read(MAX_HEADER_BYTES)))


def _write_workbook(path: Path, blocks: Blocks) -> None:
    from habos_core.segment.report.workbook import write_sheet

    kept = []
    for block in blocks:
        kept.append(block)
        if sum(map(len, kept)) >= EXCEL_ROWS:
            raise InputError(
                f"a sheet holds {EXCEL_ROWS - 1:,} rows at most: end --out in .csv or .parquet"
            )
    write_sheet(path, SHEET, pd.concat(kept))


def _write_parquet(path: Path, blocks: Blocks) -> None:
    first = pa.Table.from_pandas(next(blocks), preserve_index=False)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for block in blocks:
            writer.write_table(pa.Table.from_pandas(block, first.schema, preserve_index=False))

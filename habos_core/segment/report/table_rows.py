"""The rows of a table's sheet, written several times as fast as XlsxWriter does cell by cell.

XlsxWriter writes each distinct text or date of a column once, where it first occurs, and so decides
all escaping and formats. Its XML is then copied to the other cells of that value.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from habos_core.methods.runtime import progress
from habos_core.methods.runtime.threads import row_slices

EXCEL_DIGITS = 15
CELLS_PER_PIECE = 200_000
MARKUP_PER_CELL, BYTES_PER_LETTER = 100, 7  # at most
# Text is escaped in XML, so none of it can look like these tags.
CELL = re.compile(r'<c r="([A-Z]+\d+)"([^>]*/>|.*?</c>)', re.DOTALL)
EMPTY = "/>"


def is_plain_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 10**EXCEL_DIGITS


class _Column(NamedTuple):
    codes: np.ndarray  # each cell's place among the distinct values
    ends: np.ndarray  # the XML of each, after the cell's address; at first of numbers only
    others: list[tuple[int, int, Any]]  # the code, first row and value of what is no plain number

    @classmethod
    def of(cls, cells: pd.Series) -> Self:
        keys = cells.map(repr) if cells.dtype == object else cells  # Python would equate True and 1
        codes = pd.factorize(keys, use_na_sentinel=False)[0]
        rows = np.flatnonzero(codes > np.maximum.accumulate(np.r_[-1, codes[:-1]]))
        values = cells.take(rows).tolist()
        ends = [f"><v>{each:.16G}</v></c>" if is_plain_number(each) else "" for each in values]
        others = [(code, int(rows[code]), values[code]) for code, end in enumerate(ends) if not end]
        return cls(codes, np.array(ends, object), others)


class TableRows:
    """They lie below a row of headings."""

    def __init__(self, name: str, table: pd.DataFrame) -> None:
        self._name, self._length = name, len(table)
        self._letters = [*map(xl_col_to_name, range(table.shape[1]))]
        self._columns = [_Column.of(cells) for _, cells in table.items()]

    def first_cells(self) -> list[tuple[int, int, Any]]:
        """The row, column and value of the cells that XlsxWriter must write, in its order."""
        cells = [
            (row + 1, place, value)
            for place, column in enumerate(self._columns)
            for _, row, value in column.others
        ]
        return sorted(cells, key=lambda cell: cell[0])

    def is_huge(self) -> bool:
        """Whether the XML may pass 2 GB. It then needs ZIP64, which some spreadsheets refuse."""
        size = MARKUP_PER_CELL * self._length * len(self._columns)
        for codes, _, others in self._columns:
            copies = np.bincount(codes).tolist() if others else []
            size += BYTES_PER_LETTER * sum(copies[code] * len(str(x)) for code, _, x in others)
        return size >= 2**31

    def completed(self, sheet: str) -> Iterator[str]:
        """The sheet's XML with every row, from that with the headings and the first cells."""
        start, stop = sheet.index("</row>") + len("</row>"), sheet.index("</sheetData>")
        extent = f'<dimension ref="A1:{self._letters[-1]}{self._length + 1}"/>'
        yield re.sub("<dimension [^>]*>", extent, sheet[:start], count=1)
        written, row_xml = dict(CELL.findall(sheet, start, stop)), '<row r="{0}">'
        for place, (letter, column) in enumerate(zip(self._letters, self._columns, strict=True), 1):
            row_xml += f'<c r="{letter}{{0}}"{{{place}}}'
            for code, row, _ in column.others:
                column.ends[code] = written.get(f"{letter}{row + 2}", EMPTY)
        for piece in row_slices(self._length, 1 + CELLS_PER_PIECE // len(self._columns)):
            progress.advance(f"Writing the sheet {self._name}", piece.start / self._length)
            numbers = map(str, range(piece.start + 2, piece.stop + 2))
            columns = (ends[codes[piece]].tolist() for codes, ends, _ in self._columns)
            yield "".join(map(f"{row_xml}</row>".format, numbers, *columns))
        yield sheet[stop:]

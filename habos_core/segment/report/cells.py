"""Writes rows of cells into a workbook. Text stays text, and only a `Formula` is ever run."""

import datetime
import io
import math
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from habos_core.segment.report.table_rows import EXCEL_DIGITS, TableRows, is_plain_number

EXCEL_LETTERS = 32_767

Style = dict[str, Any]  # XlsxWriter's format properties
Row = Iterable[Any]  # of values, or of pairs of a value and a Style

HEADER: Style = {"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom"}
SHARE: Style = {"num_format": "[<0.0005]0%;[<0.0095]0.0%;0%"}
DATE: Style = {"num_format": "yyyy-mm-dd"}
TIME: Style = {"num_format": "yyyy-mm-dd hh:mm:ss"}


@dataclass(frozen=True)
class Formula:
    text: str


def header(*texts: str) -> list[tuple[str, Style]]:
    return [(text, HEADER) for text in texts]


class Book(xlsxwriter.Workbook):
    def __init__(self) -> None:
        self._packed = io.BytesIO()  # the library would wrap a full disk in an error of its own
        super().__init__(self._packed, {"constant_memory": True, "use_zip64": True})
        self.set_properties({"created": datetime.datetime(2000, 1, 1)})  # the same bytes each time
        self._styles: dict[tuple[Any, ...], Any] = {}
        self._tables: dict[str, TableRows] = {}  # by the sheet's file in the workbook

    def add(
        self, name: str, rows: Iterable[Row], widths: list[int], notes: dict[str, str] | None = None
    ) -> Any:
        """`notes` are for the cells of the first row, by their text."""
        sheet = self.add_worksheet(name)
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width)
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                value, style = cell if isinstance(cell, tuple) else (cell, None)
                self._write(sheet, number, place, value, style and self._format(style))
                if not number and notes and value in notes:
                    sheet.write_comment(number, place, notes[value][:EXCEL_LETTERS])
        return sheet

    def add_table(
        self, name: str, table: pd.DataFrame, widths: list[int], notes: dict[str, str]
    ) -> None:
        sheet, rows = self.add(name, [header(*table)], widths, notes), TableRows(name, table)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
        for row, column, value in rows.first_cells():
            self._write(sheet, row, column, value, None)
        self._tables[f"xl/worksheets/sheet{len(self.worksheets())}.xml"] = rows

    def save(self, path: Path) -> None:
        self.close()
        with (
            zipfile.ZipFile(self._packed) as packed,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as saved,
        ):
            for name in packed.namelist():
                xml, rows = packed.read(name).decode(), self._tables.get(name)
                with saved.open(name, "w", force_zip64=bool(rows and rows.is_huge())) as file:
                    for text in rows.completed(xml) if rows else [xml]:
                        file.write(text.encode())

    def _format(self, style: Style) -> Any:
        if (key := tuple(style.items())) not in self._styles:
            self._styles[key] = self.add_format(style)
        return self._styles[key]

    def _write(self, sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
        """Never the library's `write`, which takes text for formulas and links."""
        if isinstance(value, str) and value:
            if value.startswith("<r>"):  # the library would pass it on as its own XML
                sheet.write_rich_string(row, column, "<", self._format({}), value[1:EXCEL_LETTERS])
            else:
                sheet.write_string(row, column, value, style)
        elif is_plain_number(value):
            sheet.write_number(row, column, value, style)
        elif isinstance(value, Formula):  # without a stored result, LibreOffice works it out too
            sheet.write_formula(row, column, f"={value.text}", style, "")
        elif isinstance(value, str) or pd.isna(value) is True:
            sheet.write_blank(row, column, None, style)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value, style)
        elif isinstance(value, Real) and _fits_a_cell(value):
            sheet.write_number(row, column, value, style)
        elif isinstance(value, datetime.date) and value.year > 1900 and not _has_zone(value):
            kind = TIME if isinstance(value, datetime.datetime) else DATE
            sheet.write_datetime(row, column, value, self._format(kind))
        else:
            self._write(sheet, row, column, str(value), style)


def _fits_a_cell(number: Any) -> bool:
    return math.isfinite(number) if isinstance(number, float) else abs(number) < 10**EXCEL_DIGITS


def _has_zone(moment: datetime.date) -> bool:
    return getattr(moment, "tzinfo", None) is not None

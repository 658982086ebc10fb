"""Spreadsheets: which sheet holds the table, and its cells."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from habos_core.errors import InputError
from habos_core.methods.encoding.items import category_text
from habos_core.notices import Notice, counted, listed
from habos_core.tables.files import options
from habos_core.tables.files.body import Block, head_of, sources_of
from habos_core.tables.files.header import ROWS_TO_JUDGE_BY, Header, find_layout
from habos_core.tables.files.notices import decided
from habos_core.tables.files.options import Reading, check_limit
from habos_core.tables.files.outlines import Outline, outlines_of
from habos_core.tables.files.source import Source, parsing
from habos_core.tables.files.stored import Stored
from habos_core.tables.files.text import fold

MAX_ROWS_PER_PARENT = 20  # a key that more rows share is a category


def read_workbook(stored: Stored, reading: Reading, known: Header | None) -> Iterator[Source]:
    data = stored.stream.read()
    outlines = outlines_of(data)
    for outline in outlines.values():
        check_limit(outline.rows * outline.columns, options.MAX_SHEET_CELLS, "cells")
    sheet, choice = _choose(_sheets(data, reading.sheet))
    check_limit(sheet.height * sheet.width, options.MAX_SHEET_CELLS, "cells")
    outline = outlines.get(sheet.name, Outline())
    notes = [
        choice,
        *(
            [decided("error_cells", counted(outline.errors, "error cell"))]
            if outline.errors
            else []
        ),
    ]
    rows = [[*map(category_text, row)] for row in sheet.to_python(skip_empty_area=False)]
    layout = find_layout(head_of(enumerate(rows, 1), reading), reading, known)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or outline.merged:
        if layout.data_line <= top + 1 <= len(rows) and column < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[column] = rows[top][column]
    for source in sources_of([Block.of(enumerate(rows, 1), layout, reading)], layout, reading):
        yield replace(source, notes=notes + source.notes)


def _sheets(data: bytes, wanted: str | None) -> list[Any]:
    """The sheet that is wanted, or else those that are visible and not empty."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with parsing("xlsx"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    if wanted is not None:
        names = [name for name in book.sheet_names if fold(name) == fold(wanted)]
        if not names:
            raise InputError(f"it has no sheet {wanted!r}, only {listed(book.sheet_names)}")
    with parsing("xlsx"):
        sheets = [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.height]
    if not sheets:
        empty = "its visible sheets are" if wanted is None else f"the sheet {wanted!r} is"
        raise InputError(f"{empty} empty. It has {listed(book.sheet_names)} (--sheet)")
    return sheets


def _choose(sheets: list[Any]) -> tuple[Any, Notice]:
    """The largest, unless it lists the parts of another's rows, as a household's members."""
    chosen = largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    for sheet in sorted(sheets, key=lambda sheet: -sheet.height):  # repeats may be nested
        if _is_parent(sheet, chosen, comes_first=sheets.index(sheet) < sheets.index(chosen)):
            chosen = sheet
    if chosen is not largest:
        return chosen, decided("parent_sheet", chosen.name, largest.name)
    if len(sheets) > 1:
        return chosen, decided("largest_sheet", chosen.name, listed(each.name for each in sheets))
    return chosen, decided("only_sheet", chosen.name)


def _is_parent(parent: Any, child: Any, comes_first: bool) -> bool:
    """Whether a column of the child refers to a key of the parent, which is no mere lookup.

    A lookup is narrow, or short, or it follows the table and is referred to in no order.
    """
    is_comparable = parent.height < child.height <= MAX_ROWS_PER_PARENT * parent.height
    if not is_comparable or 2 * parent.width < child.width:
        return False
    keys = [{*column} for column in _columns(parent, None) if len({*column}) == len(column)]
    for column in _columns(child, ROWS_TO_JUDGE_BY):
        values = {*column}
        if len(column) / MAX_ROWS_PER_PARENT <= len(values) < len(column):
            is_grouped = len([*groupby(column)]) == len(values)
            covered = len(values) * child.height / len(column) / parent.height
            # The column's name, and a title, are no references.
            refers = any(len(values - key) <= len(values) // 10 + 1 for key in keys)
            if refers and covered > 0.5 and (is_grouped or comes_first):
                return True
    return False


def _columns(sheet: Any, rows: int | None) -> Iterator[list[str]]:
    """The filled cells of each column that is mostly filled."""
    for column in zip(*islice(sheet.iter_rows(), rows), strict=True):
        if len(filled := [category_text(cell) for cell in column if cell != ""]) > len(column) / 2:
            yield filled

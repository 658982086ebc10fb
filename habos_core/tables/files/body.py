"""The rows below a header, without blank rows, repeats of the header, totals and footnotes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat, zip_longest
from typing import Any, Self

import numpy as np
import pyarrow.compute as pc

from habos_core.errors import InputError
from habos_core.notices import Notice, counted, listed
from habos_core.tables.files.cells import Cells, as_texts
from habos_core.tables.files.header import ROWS_TO_JUDGE_BY, Layout, Row
from habos_core.tables.files.notices import decided
from habos_core.tables.files.options import Reading
from habos_core.tables.files.source import Source
from habos_core.tables.files.text import tidy

TOTAL = re.compile(r"(grand )?totals?( \(.*\))?:?|(sum|summe|gesamt|合计|总计):?", re.IGNORECASE)
CELLS_TO_JUDGE_BY, MAX_FOOTER_ROWS = 400_000, 100
SPACES = " \t\n\r\u00a0\u200b\u3000\ufeff"


@dataclass(frozen=True)
class Block:
    """A run of lines, as a column for each place in a line."""

    lines: np.ndarray
    columns: list[Cells]
    share_done: float = 1
    blank_lines: tuple[int, ...] = ()  # if they are already left out
    ragged: Row | None = None  # an error, unless it turns out to be a footnote

    @classmethod
    def of(cls, rows: Iterable[Row], layout: Layout, reading: Reading) -> Self:
        width, kept, blank, ragged = len(layout.names), list[Row](), [], None
        for line, cells in rows:
            if line < layout.data_line or not reading.wants(line):
                continue
            if is_blank(cells):
                blank.append(line)
                continue
            if not ragged and (len(cells) < layout.min_length or not is_blank(cells[width:])):
                ragged, stop = (line, cells), len(kept) + MAX_FOOTER_ROWS
            if ragged and len(kept) > stop:
                raise _ragged_error(ragged, layout)
            kept.append((line, cells[:width]))
        columns = zip_longest([""] * width, *(cells for _, cells in kept), fillvalue="")
        lines = np.array([line for line, _ in kept], int)
        return cls(
            lines, [Cells.of(as_texts(column[1:])) for column in columns], 1, (*blank,), ragged
        )

    def __getitem__(self, rows: Any) -> Self:
        return replace(
            self, lines=self.lines[rows], columns=[column[rows] for column in self.columns]
        )

    def filled(self, row: int) -> list[str]:
        return [text for column in self.columns if (text := tidy(column.text_at(row)))]

    def rows_like(self, cells: list[str]) -> np.ndarray:
        rows = np.arange(len(self.lines))
        for column, text in zip(self.columns, chain(cells, repeat("")), strict=False):
            if len(rows):
                is_same = pc.equal(pc.utf8_trim(column.values, SPACES), text.strip(SPACES))
                rows = rows[column[rows].spread(is_same.to_numpy(zero_copy_only=False), False)]
        return rows


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(SPACES)


def head_of(rows: Iterable[Row], reading: Reading) -> list[Row]:
    head, size = list[Row](), 0
    wanted = (row for row in rows if reading.wants(row[0]) and not is_blank(row[1]))
    for row in islice(wanted, ROWS_TO_JUDGE_BY):
        head.append(row)
        if (size := size + len(row[1])) > CELLS_TO_JUDGE_BY:
            break
    return head


def sources_of(blocks: Iterable[Block], layout: Layout, reading: Reading) -> Iterator[Source]:
    notes, blanks, repeats = [*layout.notes], 0, list[int]()
    for block in blocks:
        is_wanted = (block.lines >= layout.data_line) & ~np.isin(block.lines, reading.skip_lines)
        is_wanted &= block.lines <= (reading.end_line or np.inf)
        block = block if is_wanted.all() else block[is_wanted]
        blank, repeated = block.rows_like([]), _header_repeats(block, layout)
        blank_lines = np.append(block.lines[blank], block.blank_lines)
        repeats += block.lines[repeated].tolist()
        if len(blank) or len(repeated):
            block = block[np.delete(np.arange(len(block.lines)), np.append(blank, repeated))]
        is_last = block.share_done == 1
        blanks += int((blank_lines < (block.lines.max(initial=0) if is_last else np.inf)).sum())
        if is_last:
            notes += [decided("blank_rows", counted(blanks, "blank row"))] if blanks else []
            if repeats:
                notes.append(decided("header_repeats", listed(repeats)))
            block = (
                block if reading.end_line else _without_ending(block, blank_lines, reading, notes)
            )
        if block.ragged and block.ragged[0] in block.lines:
            raise _ragged_error(block.ragged, layout)
        nothing = Cells(np.zeros(len(block.lines), np.int8), as_texts([""]))
        columns = dict(zip(layout.names, chain(block.columns, repeat(nothing)), strict=False))
        yield Source(
            columns,
            block.lines,
            notes,
            block.share_done,
            layout.questions,
            layout.header,
            layout.spare,
        )
        notes = []


def _header_repeats(block: Block, layout: Layout) -> np.ndarray:
    """Joined files repeat all lines of their header."""
    rows = block.rows_like(layout.header[0]) if layout.header else np.zeros(0, int)
    below = [
        np.intersect1d(rows + depth, block.rows_like(cells))
        for depth, cells in enumerate(layout.header[1:] if len(rows) else [], 1)
    ]
    return np.sort(np.concatenate([rows, *below]))


def _without_ending(
    block: Block, blank: np.ndarray, reading: Reading, notes: list[Notice]
) -> Block:
    """Footnotes are last rows of one cell each, set off by a blank line. Totals come before."""
    stop = size = len(block.lines)
    is_wide = size > 1 and max(len(block.filled(row)) for row in range(min(size, 5))) > 2
    while is_wide and stop > max(1, size - MAX_FOOTER_ROWS) and len(block.filled(stop - 1)) == 1:
        stop -= 1
    set_off = [row for row in range(stop, size) if block.lines[row] - 1 in blank]
    if set_off and set_off[0] == stop and not reading.start_line:
        notes.append(decided("footnotes", int(block.lines[stop])))
        block = block[:stop]
    if len(block.lines) > 2 and _ends_in_totals(block):
        notes.append(decided("totals", int(block.lines[-1])))
        block = block[:-1]
    return block


def _ends_in_totals(block: Block) -> bool:
    """The last row's only word announces a total, and no other row has it."""
    words = [column for column in block.columns if any(map(str.isalpha, column.text_at(-1)))]
    totals = [column for column in words if TOTAL.fullmatch(tidy(column.text_at(-1)))]
    return len(words) == len(totals) > 0 and totals[0].counts[totals[0].codes[-1]] == 1


def _ragged_error(row: Row, layout: Layout) -> InputError:
    return InputError(
        f"line {row[0]} has {counted(len(row[1]), 'cell')}, but line {layout.first_line} has "
        f"{len(layout.names)}. Mend it or use --skip-line; if each line is a list of items, "
        "use --format baskets"
    )

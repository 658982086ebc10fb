"""Finds the table in a grid: past titles and blank rows, with or without a header."""

from collections import Counter

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.io.cells import NUMBER_LIKE, fold, tidy
from habos_core.io.grid import Grid
from habos_core.io.options import MISSING_MARKERS, Reading
from habos_core.io.source import Source, as_categorical, listed

ROWS_TO_JUDGE_BY = 2000
COLUMNS_TO_JUDGE_BY = 200
NO_ANSWER = {"", *map(fold, MISSING_MARKERS)}
TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计"}


def find_table(grid: Grid, reading: Reading) -> Source:
    cells = grid.padded()
    rows = np.flatnonzero(cells.any(axis=1) & (grid.lines >= (reading.start_line or 0)))
    if not len(rows):
        raise InputError("it is empty")
    notes = []
    if blanks := rows[-1] - rows[0] + 1 - len(rows):
        notes.append(f"Skipped {blanks:,} blank row(s).")
    lines, lengths, cells = grid.lines[rows], grid.lengths[rows], cells[rows]
    judge = _Judge(cells, grid.texts)
    start = 0 if reading.start_line else judge.title_rows(lengths)
    has_header = judge.is_header(start, lines) if reading.header is None else reading.header
    if not has_header and (judge.filled[:start] > max(judge.width / 2, 1)).any():
        start = 0  # too full for a title: a header that is short of names, or a broken row
    stop = len(cells) if reading.start_line else judge.footer_start(lines)
    if start:
        notes.append(f"Skipped a title: the table starts on line {lines[start]}. (--start-line)")
    if stop < len(cells):
        notes.append(f"Skipped notes below the table, from line {lines[stop]}. (--start-line)")
    lines, lengths, cells = lines[start:stop], lengths[start:stop], cells[start:stop]
    _check_not_ragged(cells, lengths, lines)
    cells = cells[:, cells.any(axis=0)] if has_header else _without_margins(cells)
    names = [""] * cells.shape[1]
    if has_header:
        names, is_data = [grid.texts[code] for code in cells[0]], (cells != cells[0]).any(axis=1)
        notes.append(f"Line {lines[0]} is the header. (--no-header)")
        if len(repeats := lines[~is_data][1:]):
            notes.append(f"Skipped repeats of the header on line(s) {listed(repeats)}.")
        cells, lines = cells[is_data], lines[is_data]
    else:
        notes.append("There is no header: columns are named column_1, column_2, ... (--header)")
    if len(cells) and (last := _total_in(cells, grid.texts)):
        notes.append(f"Kept line {lines[-1]}, though {last!r} looks like a total. (--skip-line)")
    columns = {}
    for name, column in zip(column_names(names, notes), cells.T, strict=True):
        codes, used = pd.factorize(column)
        columns[name] = as_categorical(codes, [grid.texts[code] for code in used])
    return Source(pd.DataFrame(columns), lines, has_header, notes=notes)


def column_names(written: list[str], notes: list[str]) -> list[str]:
    names = [tidy(name) or f"column_{place}" for place, name in enumerate(written, 1)]
    if any(written) and (unnamed := [n for n, w in zip(names, written, strict=True) if not w]):
        notes.append(f"Named the columns that had no name: {listed(unnamed)}.")
    first_place: dict[str, int] = {}
    for place, name in enumerate(names, 1):
        if (first := first_place.setdefault(name, place)) != place:
            raise InputError(f"columns {first} and {place} are both named {name!r}. Rename one")
    return names


def _total_in(cells: np.ndarray, texts: list[str]) -> str | None:
    """The word that opens the last row, if it announces a total and no other row has it."""
    column = cells[:, (cells[-1] > 0).argmax()]
    word = texts[column[-1]]
    return word if fold(word).rstrip(":") in TOTALS and column[-1] not in column[:-1] else None


def _without_margins(cells: np.ndarray) -> np.ndarray:
    used = np.flatnonzero(cells.any(axis=0))
    return cells[:, used[0] : used[-1] + 1]


def _check_not_ragged(cells: np.ndarray, lengths: np.ndarray, lines: np.ndarray) -> None:
    """Blank cells past the last column are harmless."""
    spans = cells.shape[1] - (cells[:, ::-1] > 0).argmax(axis=1)
    is_ragged = (spans > lengths[0]) | (lengths < spans[spans <= lengths[0]].max())
    if is_ragged.any():
        row = is_ragged.argmax()
        raise InputError(
            f"line {lines[row]} has {lengths[row]} cell(s), but line {lines[0]} has {lengths[0]}. "
            "Mend it or use --skip-line; if each line is a list of items, use --format baskets"
        )


class _Judge:
    """Tells names from data: a value comes back further down its column, and a name does not."""

    def __init__(self, cells: np.ndarray, texts: list[str]) -> None:
        self.filled = np.count_nonzero(cells, axis=1)
        self.width = np.count_nonzero(cells[len(cells) // 2 :].any(axis=0))
        sample = cells[:ROWS_TO_JUDGE_BY, :COLUMNS_TO_JUDGE_BY]
        used, codes = np.unique(sample, return_inverse=True)
        self.keys = np.array([fold(texts[code]) for code in used], object)[codes]

    def votes(self, row: int) -> tuple[int, int]:
        """How many of the row's cells look like names, and how many like data."""
        own, body = self.keys[row], self.keys[row + 1 :]
        is_copy = (body == own).all(axis=1)
        if is_copy.mean() < 0.1 if len(body) else False:  # joined files repeat their header
            body = body[~is_copy]
        names = data = 0
        for key, column in zip(own, body.T, strict=True):
            counts = Counter(text for text in column if text not in NO_ANSWER)
            if key in NO_ANSWER or not counts:
                continue
            is_numeric = sum(map(bool, map(NUMBER_LIKE.fullmatch, counts))) > len(counts) / 2
            repeats = sum(count == 1 for count in counts.values()) < 0.1 * counts.total()
            if key in counts or (is_numeric and not repeats and NUMBER_LIKE.fullmatch(key)):
                data += 1
            elif is_numeric or repeats:
                names += 1
        return names, data

    def title_rows(self, lengths: np.ndarray) -> int:
        usual_length = np.median(lengths[len(lengths) // 2 :])
        for row in range(min(len(self.keys) - 1, 50)):
            is_full = self.filled[row] > self.width / 2 or self._heads_an_index(row)
            if lengths[row] >= usual_length - 1 and is_full:
                return row
            names, data = self.votes(row)
            if data > names and lengths[row] >= usual_length:
                return row
        return 0

    def _heads_an_index(self, row: int) -> bool:
        return bool(self.width == 2 and self.keys[row, 0] == "" and self.keys[row + 1, 0] != "")

    def footer_start(self, lines: np.ndarray) -> int:
        """Last rows of one cell each, set off by a blank line."""
        stop = len(lines)
        while self.width > 2 and stop > 2 and self.filled[stop - 1] == 1:
            stop -= 1
        return stop if stop < len(lines) and lines[stop] > lines[stop - 1] + 1 else len(lines)

    def is_header(self, row: int, lines: np.ndarray) -> bool:
        own = [key for key in self.keys[row] if key]
        if len(own) > 3 and own in ([str(n + i) for i in range(len(own))] for n in (0, 1)):
            return True  # columns that were saved under their numbers
        names, data = self.votes(row)
        if data > 2 * names or (data and len(set(own)) < len(own) and data > names):
            return False
        if names < 3 * data:
            raise InputError(
                f"line {lines[row]} may be a header or data. Say which with --header or --no-header"
            )
        if len(self.keys) > row + 20:
            names, data = self.votes(row + 1)
            if names > 1 and not data:
                raise InputError(
                    f"lines {lines[row]} and {lines[row + 1]} both look like a header. Leave one "
                    "out with --skip-line, or use --header if the second is data"
                )
        return True

"""Text files with a separator: tables and baskets."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.errors import InputError
from habos_core.io.cells import fold, tidy
from habos_core.io.grid import Grid, NumberedRows
from habos_core.io.layout import find_table
from habos_core.io.options import MAX_COLUMNS, MAX_SPARSE_COLUMNS, Reading
from habos_core.io.source import Source

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
HEAD_LENGTH = 1_000_000


def read_delimited(text: str, reading: Reading) -> Source:
    separator = reading.separator or _find_separator(text[:HEAD_LENGTH])
    source = find_table(Grid.of(_rows(text, separator), MAX_COLUMNS, reading.skip_lines), reading)
    source.separator = separator
    source.notes.insert(0, _separator_note(separator))
    return source


def read_baskets(text: str, reading: Reading) -> Source:
    marks = {mark: text.count(mark, 0, HEAD_LENGTH) for mark in "\t;|,"}
    separator = reading.separator or (
        max(marks, key=marks.__getitem__) if any(marks.values()) else " "
    )
    rows = (row for row in _rows(text, separator) if row[0] >= (reading.start_line or 0))
    grid = Grid.of(rows, MAX_SPARSE_COLUMNS, reading.skip_lines)
    keys = [(tidy(item) if reading.keep_case else fold(item)) or None for item in grid.texts]
    column, distinct = pd.factorize(np.array(keys, object), sort=True)
    spelling = dict(zip(keys[::-1], grid.texts[::-1], strict=True))
    row, column = np.repeat(np.arange(len(grid.lines)), grid.lengths), column[grid.codes]
    kept, row = np.unique(row[column >= 0], return_inverse=True)
    if not len(kept):
        raise InputError("it is empty")
    counts = sparse.csr_array((np.ones(len(row), np.int32), (row, column[column >= 0])))
    return Source(
        pd.DataFrame(index=range(len(kept))),
        grid.lines[kept],
        matrix=counts.sign(),
        matrix_columns=[tidy(spelling[key]) for key in distinct],
        notes=[_separator_note(separator)],
    )


def _separator_note(separator: str) -> str:
    return f"Cells are separated by {SEPARATORS.get(separator, repr(separator))}. (--separator)"


def _rows(text: str, separator: str, strict: bool = True) -> NumberedRows:
    if separator != " " and '" ' in text:  # the strict parser allows no space after a quote
        text = re.sub(rf'" +(?=[{re.escape(separator)}\r\n]|$)', '"', text)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} has a stray or unclosed quote: {error}") from None


def _find_separator(head: str) -> str:
    """The one that gives most lines the same number of cells."""
    agreement: dict[str, float] = {}
    for separator in SEPARATORS:
        lengths: Counter[int] = Counter()
        with suppress(ValueError):
            for _, cells in islice(_rows(head, separator, strict=False), 200):
                lengths[len(cells)] += any(cells)
        rows = lengths.total()
        del lengths[1]
        if lengths.total() > rows / 2 and (separator != " " or not agreement):
            agreement[separator] = max(lengths.values()) / rows
    if not agreement or agreement.get(" ", 1) < 0.9:
        return "," if head.count(",") else "\t"
    best = [mark for mark in agreement if agreement[mark] == max(agreement.values())]
    if len(best) > 1 and best[0] != "\t" and (best[1:] != [","] or re.search(r"\D,|,\D", head)):
        raise InputError(
            f"{SEPARATORS[best[0]]} and {SEPARATORS[best[1]]} both split its lines evenly. "
            "Say which with --separator"
        )
    return best[0]

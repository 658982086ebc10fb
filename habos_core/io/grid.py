"""Rows of text cells, as a delimited file or a sheet holds them."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from habos_core.io.cells import tidy
from habos_core.io.options import MAX_CELLS, check_limit

NumberedRows = Iterable[tuple[int, Sequence[str]]]


@dataclass(frozen=True)
class Grid:
    """Cells are codes into `texts`, so a large file costs four bytes a cell."""

    codes: np.ndarray  # row after row
    lengths: np.ndarray
    lines: np.ndarray
    texts: list[str]

    @classmethod
    def of(cls, rows: NumberedRows, most_columns: int, skipped: Iterable[int] = ()) -> Self:
        code_of: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        codes, lengths, lines, left_out = array("i"), array("i"), array("i"), set(skipped)
        for line, cells in rows:
            if line not in left_out:
                check_limit(len(cells), most_columns, "columns")
                check_limit(len(codes), MAX_CELLS, "cells")
                codes.extend(map(code_of.__getitem__, cells))
                lengths.append(len(cells))
                lines.append(line)
        return cls(np.asarray(codes), np.asarray(lengths), np.asarray(lines), list(code_of))

    def padded(self) -> np.ndarray:
        """Rows by columns, with 0 for blank cells and for those a short row lacks."""
        width = self.lengths.max(initial=0)
        check_limit(len(self.lengths) * int(width), MAX_CELLS, "cells")
        code = np.array([place if tidy(text) else 0 for place, text in enumerate(self.texts)], "i")
        cells = np.zeros((len(self.lengths), width), np.int32)
        cells[np.arange(width) < self.lengths[:, None]] = code[self.codes]
        return cells

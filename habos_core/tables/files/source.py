"""A table's cells as written, or a run of its rows, with the reader's decisions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from habos_core.errors import InputError
from habos_core.notices import Notice, listed
from habos_core.tables.files.cells import Cells
from habos_core.tables.files.notices import decided
from habos_core.tables.files.text import tidy


@dataclass
class Source:
    columns: dict[str, Cells]
    rows: np.ndarray  # each row's line, or its number in a format without lines
    notes: list[Notice] = field(default_factory=list)
    share_done: float = 1  # of the whole input, with these rows
    questions: dict[str, str] = field(default_factory=dict)
    header: list[list[str]] | None = None  # its lines, in a format that has lines
    spare: list[str] = field(default_factory=list)  # unnamed, and blank so far
    separator: str | None = None
    matrix: sparse.csr_array | None = None  # sparse formats keep their columns here
    items: list[str] = field(default_factory=list)  # the columns of `matrix`
    is_baskets: bool = False  # a zero in `matrix` is no answer
    weights: np.ndarray | None = None  # where the format gives its rows a weight


def joined(parts: list[Source]) -> Source:
    """Empties the parts as it goes, so that a large table is not held twice."""
    first = parts[0]
    columns = {
        name: Cells.joined([part.columns.pop(name) for part in parts]) for name in [*first.columns]
    }
    for name in first.spare:
        if not any(map(tidy, columns[name].texts.to_pylist())):
            del columns[name]
    rows = np.concatenate([part.rows for part in parts])
    notes = [note for part in parts for note in part.notes]
    return replace(first, columns=columns, rows=rows, notes=notes, share_done=1)


def column_names(written: list[str], notes: list[Notice]) -> list[str]:
    names = [tidy(name) or f"column_{place}" for place, name in enumerate(written, 1)]
    if any(written) and (unnamed := [n for n, w in zip(names, written, strict=True) if not w]):
        notes.append(decided("unnamed", listed(unnamed)))
    unique = distinct_names(names)
    if renamed := [new for old, new in zip(names, unique, strict=True) if new != old]:
        notes.append(decided("renamed", listed(renamed)))
    return unique


def distinct_names(names: list[str]) -> list[str]:
    taken, last_suffix, unique = set(names), dict[str, int](), []
    for name in names:
        new = name
        while name in last_suffix and new in taken:
            last_suffix[name] += 1
            new = f"{name}_{last_suffix[name]}"
        last_suffix.setdefault(name, 1)
        taken.add(new)
        unique.append(new)
    return unique


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's parser, and nothing else: each has errors of its own."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(f"it is not a valid {kind} file: {error}") from None

"""A file's content, with the reader's decisions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse


@dataclass
class Source:
    written: pd.DataFrame  # categorical columns, with every cell's text as in the file
    rows: np.ndarray  # each row's line, or its number in a format without lines
    has_header: bool = True
    separator: str | None = None
    nominal: list[str] = field(default_factory=list)  # columns that the file declares categorical
    matrix: sparse.csr_array | None = None  # sparse formats keep their columns here
    matrix_columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    table: pd.DataFrame = field(init=False)  # `written`, cleaned


def as_categorical(codes: np.ndarray, texts: Sequence[str | None]) -> pd.Categorical:
    """Cells from their codes into `texts`, which may repeat. None and code -1 are missing."""
    places, categories = pd.factorize(np.array([*texts, None], object), sort=True)
    return pd.Categorical.from_codes(places[codes], pd.Index(categories, dtype=object))


def listed(things: Iterable[object], most: int = 8) -> str:
    """For messages: the first few, and how many more."""
    things = list(things)
    shown = ", ".join(repr(t[:60]) if isinstance(t, str) else str(t) for t in things[:most])
    return shown + (f" and {len(things) - most} more" if len(things) > most else "")

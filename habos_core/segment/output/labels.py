"""The labels file: a line for each input row, with a `cluster` column."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from habos_core.methods.mixture.posterior import Assignment, Posterior
from habos_core.segment.output.names import NAME_COLUMN
from habos_core.tables.files.text import fold
from habos_core.tables.schema.apply import Batch
from habos_core.tables.schema.prepare import Prepared

ADDED_COLUMNS = re.compile(rf"row|cluster|{NAME_COLUMN}|probability(_\d+)?|answers|log_likelihood")


def beside_ours(names: Iterable[str]) -> list[str]:
    """The file's column names, changed where they clash with those that we add."""
    free: dict[str, None] = {}
    for name in names:
        while ADDED_COLUMNS.fullmatch(fold(name)) or name in free:
            name += "_in_file"
        free[name] = None
    return list(free)


def is_answered(table: Prepared | Batch) -> np.ndarray:
    """An answer that all gave alike, as to a consent question, places no one."""
    columns = dict(table.features.items()) if isinstance(table.features, pd.DataFrame) else {}
    alike = [
        cells for cells in columns.values() if len(getattr(cells.dtype, "categories", ())) == 1
    ]
    idle = sum(cells.array.codes >= 0 for cells in alike) if len(alike) < len(columns) else 0
    return np.asarray(table.answers > idle)


def index_of_rows(frame: pd.DataFrame, rows: np.ndarray) -> pd.Index:
    """Without the lines of a header that stood among the frame's rows."""
    return frame.index if len(rows) == len(frame) else frame.index.take(rows - 1)


def labels_table(table: Prepared | Batch, rows: slice, **found: np.ndarray) -> pd.DataFrame:
    cells = (column.array[rows] for _, column in table.identifiers.items())
    identifiers = dict(zip(beside_ours(table.identifiers), cells, strict=True))
    columns = {"row": table.rows[rows]} | identifiers | found
    return pd.DataFrame(columns | {"answers": table.answers[rows].astype(int)}, copy=False)


def plain_blocks(table: Prepared, labels: np.ndarray) -> Iterator[pd.DataFrame]:
    """For the methods that have no posterior."""
    yield labels_table(table, slice(None), cluster=labels)


def assigned_blocks(
    table: Prepared | Batch, posterior: Posterior, is_used: np.ndarray, probabilities: bool
) -> Iterator[pd.DataFrame]:
    """The one way from a posterior to lines, for the rows of the fit and for new ones."""
    rows, k = slice(0, 0), len(posterior.label)
    nothing = [Assignment(np.empty(0, int), np.empty((0, k)), np.empty(0), np.empty(0))]
    for found in posterior.assign_blocks(table.features) if len(table.rows) else nothing:
        rows = slice(rows.stop, rows.stop + len(found.labels))
        blank = np.where(is_used[rows], 0, np.nan)
        highest = found.probabilities[np.arange(len(blank)), found.labels]
        labels = np.where(is_used[rows], found.labels, -1).astype(int)
        lines = labels_table(table, rows, cluster=labels, probability=highest.round(4) + blank)
        more = {"log_likelihood": found.log_likelihood.round(2) + blank}
        if probabilities:
            more |= {
                f"probability_{c}": found.probabilities[:, c].round(4) + blank for c in range(k)
            }
        yield pd.concat([lines, pd.DataFrame(more)], axis=1)

"""The labels file: a line for each input row, with a `cluster` column."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from habos_core.cluster.plus.posterior import Posterior
from habos_core.errors import InputError
from habos_core.io.options import Reading
from habos_core.io.read import read_source
from habos_core.io.text import fold
from habos_core.schema.apply import Batch
from habos_core.schema.names import find_columns
from habos_core.schema.prepare import Prepared
from habos_core.schema.table import cleaned

OWN_COLUMNS = ("row", "cluster", "probability")


def labels_table(table: Prepared | Batch, rows: slice, labels: np.ndarray) -> pd.DataFrame:
    columns = {"row": table.rows[rows]}
    for name, cells in table.identifiers.items():
        while fold(name) in OWN_COLUMNS or name in columns:
            name += "_in_file"
        columns[name] = cells.array[rows]
    return pd.DataFrame(columns | {"cluster": labels})


def assigned_blocks(
    table: Prepared | Batch, posterior: Posterior, is_used: np.ndarray | None = None
) -> Iterator[pd.DataFrame]:
    """The one way from a posterior to lines, for the rows of the fit and for new ones."""
    rows = slice(0, 0)
    for found in posterior.assign_blocks(table.features):
        rows = slice(rows.stop, rows.stop + len(found.labels))
        labels = found.labels if is_used is None else np.where(is_used[rows], found.labels, -1)
        probability = np.where(labels >= 0, found.probabilities.max(axis=1).round(4), np.nan)
        yield labels_table(table, rows, labels).assign(probability=probability)


def read_labels(path: Path, rows: np.ndarray) -> np.ndarray:
    """Codes for the source's `rows`. If the file was sorted, its `row` column undoes that."""
    reading = Reading(header=True, missing=[])
    table = cleaned(source := read_source(path, reading), reading)
    clusters = table[find_columns(["cluster"], table, str(path))[0]]
    if len(clusters) != len(rows):
        raise InputError(
            f"{path} has {len(clusters):,} labels, but the table has {len(rows):,} rows"
        )
    if clusters.isna().any():
        raise InputError(f"{path} has no cluster on line {source.rows[clusters.isna().argmax()]}")
    codes = clusters.cat.codes.to_numpy(np.int64)
    named = pd.to_numeric(np.asarray(table.get("row", []), object), errors="coerce")
    return codes[np.argsort(named)] if np.array_equal(np.sort(named), rows) else codes

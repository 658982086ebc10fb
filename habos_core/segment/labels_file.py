"""The labels file: a line for each input row, with a `cluster` column."""

from pathlib import Path

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.io.cells import fold, numbers_of
from habos_core.io.options import Reading
from habos_core.io.read import read_source
from habos_core.io.source import Source
from habos_core.schema.roles import find_columns

OWN_COLUMNS = ("row", "cluster", "probability")


def labels_table(
    source: Source, identifiers: list[str], labels: np.ndarray, probabilities: np.ndarray | None
) -> pd.DataFrame:
    table = pd.DataFrame({"row": source.rows})
    for identifier in identifiers:
        name = identifier
        while fold(name) in OWN_COLUMNS or name in table:
            name += "_in_file"
        table[name] = source.written[identifier].to_numpy(object)
    table["cluster"] = labels
    if probabilities is not None:
        table["probability"] = np.where(labels >= 0, probabilities.max(axis=1).round(4), np.nan)
    return table


def read_labels(path: Path, rows: np.ndarray) -> np.ndarray:
    """Codes for the source's `rows`. If the file was sorted, its `row` column undoes that."""
    source = read_source(path, Reading(header=True, missing=[]))
    table = source.table
    clusters = table[find_columns(["cluster"], table, str(path))[0]]
    if len(clusters) != len(rows):
        raise InputError(
            f"{path} has {len(clusters):,} labels, but the table has {len(rows):,} rows"
        )
    if clusters.isna().any():
        raise InputError(f"{path} has no cluster on line {source.rows[clusters.isna().argmax()]}")
    codes = clusters.cat.codes.to_numpy(np.int64)
    if "row" in table and np.array_equal(np.sort(named := numbers_of(table["row"])), rows):
        return codes[np.argsort(named.to_numpy())]
    return codes

"""Partitions that were made elsewhere, and are scored like a method's runs."""

from pathlib import Path

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.study.datasets.matlab import read_variables
from habos_core.study.jobs.job import Job
from habos_core.study.jobs.label_store import Labels
from habos_core.study.methods.labels import label_codes
from habos_core.tables.files.writing import read_json
from habos_core.tables.schema.table import read_table


def import_job(job: Job) -> None:
    """Stores partitions that were made elsewhere, each as the run on one order."""
    settings, rows = job.settings, read_json(job.input("about"))["rows"]
    dataset, method = settings["dataset"], settings["method"]
    try:
        file = settings.get("file") or job.input("file")
        partitions = read_partitions(file, settings["cell"], rows)
    except InputError as error:
        raise InputError(f"method {method!r} on {dataset!r}: {error}") from None
    stored = Labels(job.key)
    run = {"dataset": dataset, "encoding": "", "method": method, "params": "{}"}
    run |= {"k_mode": settings["k"], "seed": None, "status": "ok", "reason": "", "seconds": None}
    for order, labels in enumerate(partitions):
        stored.add(run | {"order": order, "is_level": False}, labels)
    stored.save(job.output("fit"))


def read_partitions(file: str, cell: int | None, rows: int) -> list[np.ndarray]:
    """A partition for each column of a table, or of one cell in a MATLAB file's cell array."""
    if cell is None:
        table = read_table(file, header=False, start_line=1, missing=["NA", "NaN"], keep_case=True)
    else:
        table = pd.DataFrame(_matlab_cell(Path(file), cell))
    if len(table) != rows:
        raise InputError(
            f"{file} has labels for {len(table):,} rows, but the data set has {rows:,}. "
            "It needs a line for each row, a column for each run, and no header"
        )
    if len(blank := np.argwhere(table.isna())):
        raise InputError(f"{file} has no label in row {blank[0, 0] + 1}, column {blank[0, 1] + 1}")
    try:
        return [label_codes(labels, rows) for _, labels in table.items()]
    except InputError as error:
        raise InputError(f"in {file}, {error}") from None


def _matlab_cell(file: Path, cell: int) -> np.ndarray:
    variables = read_variables(file).values()
    arrays = [each for each in variables if isinstance(each, np.ndarray) and each.dtype == object]
    if len(arrays) != 1:
        raise InputError(f"{file} must hold one cell array, but holds {len(arrays)}")
    if cell >= arrays[0].size:
        raise InputError(f"{file} has only {arrays[0].size} cells, and this is number {cell + 1}")
    return np.asarray(arrays[0].ravel("F")[cell])

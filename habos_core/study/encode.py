"""The encode rule: stores a data set's typed columns apart from its classes, and describes it."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.items import class_codes
from habos_core.notices import printed
from habos_core.study.datasets.dataset import Dataset
from habos_core.study.datasets.kinds import kind_of_table, kinds_of
from habos_core.study.jobs.job import Job
from habos_core.study.jobs.table_store import save_table
from habos_core.tables.files.writing import json_text, sha256_of, write_text, writing


def encode_job(job: Job) -> None:
    outputs = map(job.output, ("table", "classes", "about"))
    file = job.input("file") if job.inputs else None
    encode_dataset(job.settings["dataset"], job.settings["lineage"], file, *outputs)


def encode_dataset(
    settings: dict[str, Any],
    lineage: dict[str, Any],
    file: str | None,
    table_path: str,
    classes_path: str,
    about_path: str,
) -> None:
    """`lineage` says what the data set is made from, and goes into its description."""
    dataset = Dataset(**settings)
    source = Path(file) if file else dataset.local_file
    try:
        table, known, notices = dataset.load(source)
    except InputError as error:
        raise InputError(f"data set {dataset.name!r}: {error}") from None
    rows, columns = table.shape
    classes = np.full(rows, -1) if known is None else class_codes(known)
    save_table(table_path, table)
    with writing(classes_path) as draft:
        np.save(draft, classes)
    kinds = list(kinds_of(table).values())
    counts = {kind: kinds.count(kind) for kind in ("nominal", "ordinal", "measurement")}
    about = {
        "dataset": dataset.name,
        "kind": kind_of_table(**counts),
        "rows": rows,
        "columns": columns,
        **counts,
        "true_k": int(classes.max()) + 1 or None,
        "missing": float(table.isna().mean(axis=None)) if isinstance(table, pd.DataFrame) else 0.0,
        "sha256": sha256_of(source or table_path),
        "credit": dataset.entry.get("credit", ""),
        "decisions": [*map(printed, notices)],
        **lineage,
    }
    write_text(about_path, json_text(about))

"""The encode stage: stores a data set's columns apart from its classes, and describes it."""

from pathlib import Path

import numpy as np

from habos_core.datasets.dataset import Dataset
from habos_core.encoding.items import class_codes
from habos_core.errors import InputError
from habos_core.io.files import json_text, sha256_of, write_text, writing
from habos_core.study.jobs.table_store import save_table


def encode_dataset(
    dataset: Dataset, file: str | None, table_path: str, classes_path: str, about_path: str
) -> None:
    try:
        prepared = dataset.load(Path(file) if file else None)
    except InputError as error:
        raise InputError(f"data set {dataset.name!r}: {error}") from None
    rows, columns = prepared.features.shape
    classes = np.full(rows, -1) if prepared.classes is None else class_codes(prepared.classes)
    save_table(table_path, prepared.features)
    with writing(classes_path) as draft:
        np.save(draft, classes)
    about = {
        "dataset": dataset.name,
        "rows": rows,
        "columns": columns,
        "true_k": int(classes.max()) + 1 or None,
        "sha256": sha256_of(file or table_path),
        "credit": dataset.entry.get("credit", ""),
        "decisions": prepared.notes,
    }
    write_text(about_path, json_text(about))

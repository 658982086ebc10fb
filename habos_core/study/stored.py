"""A finished study's folder, read from Python. It needs neither the config nor the methods."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import Table
from habos_core.notices import listed
from habos_core.study.jobs import checksums
from habos_core.study.jobs.label_store import Labels
from habos_core.study.jobs.table_store import load_table
from habos_core.study.names import slug
from habos_core.tables.files.writing import read_json

PROVENANCE_VERSION = 2


class StudyResults:
    """The runs, labels and data sets of a study, as `load_results` returns them.

    Attributes
    ----------
    folder : Path
    provenance : dict
        The content of provenance.json.
    runs : DataFrame
        The content of tables/runs.csv, with a line for each run.
    """

    def __init__(self, folder: Path) -> None:
        if not (path := folder / "provenance.json").is_file():
            raise InputError(f"{folder} holds no finished study: it has no {path.name}")
        with _reading(path):
            self.provenance: dict[str, Any] = read_json(path)
            version = self.provenance["version"]
        if version > PROVENANCE_VERSION:
            raise InputError(f"{folder} was written by a newer habos. Upgrade to read it")
        self.folder = folder

    def __repr__(self) -> str:
        return f"StudyResults({str(self.folder)!r})"

    @cached_property
    def runs(self) -> pd.DataFrame:
        with _reading(path := self.folder / "tables/runs.csv"):
            runs = pd.read_csv(path, converters={"dataset": str, "method": str})
        for column in ("dataset", "method"):  # a name like a formula is written after an apostrophe
            names = self._names(column)
            runs[column] = runs[column].replace({f"'{x}": x for x in names if f"'{x}" not in names})
        return runs

    def labels(self, dataset: str, method: str) -> np.ndarray:
        """An array of runs by rows, in the order of that pair's lines in `runs`.

        The rows are in the data set's own order. A run that failed has the label -1 throughout.
        """
        return np.array([labels for _, labels in self._stored(dataset, method)], np.int64)

    def dataset(self, name: str) -> tuple[Table, np.ndarray | None]:
        """The table that the methods were given, and its classes as codes from 0.

        An unknown class is -1. A data set without classes gives None in their place.
        """
        self._check("dataset", name)
        with _reading(folder := self._encoded(name)):
            table, classes = load_table(folder / "table.npz"), np.load(folder / "classes.npy")
        return table, classes if classes.max() >= 0 else None

    def _stored(self, dataset: str, method: str) -> list[tuple[dict[str, Any], np.ndarray]]:
        self._check("dataset", dataset)
        self._check("method", method)
        path = self.folder / f"labels/{slug(dataset)}/{slug(method)}.npz"
        with _reading(path):
            return Labels.load(path).without_levels()

    def _encoded(self, name: str) -> Path:
        """The store may hold several versions of a data set. The tables' checksums name theirs."""
        for path in self.folder.glob("checksums/tables/*.json"):
            for file in map(Path, checksums.listed(path, "read")):
                if file.name == "about.json" and file.parent.parent.name == slug(name):
                    return file.parent
        return self.folder / "data" / slug(name)  # where 0.2.0 stored it

    def _names(self, kind: str) -> list[str]:
        if kind == "method":
            return [*self.provenance["method_source_hashes"]]
        return [about["dataset"] for about in self.provenance["datasets"]]

    def _check(self, kind: str, name: str) -> None:
        if name not in (names := self._names(kind)):
            what = "data set" if kind == "dataset" else kind
            raise InputError(f"the study has no {what} {name!r}. It has {listed(names, 30)}")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Each library has its own errors for a file that is missing or damaged."""
    try:
        yield
    except Exception as error:
        raise InputError(f"cannot read {path}: {error}") from None


def load_results(folder: str | os.PathLike[str]) -> StudyResults:
    """Open the results of a study.

    Parameters
    ----------
    folder : path
        Such as "results/default".

    Returns
    -------
    StudyResults
        It has `runs`, `labels(dataset, method)`, `dataset(name)` and `provenance`.
    """
    return StudyResults(Path(folder).absolute())

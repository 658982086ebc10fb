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
from habos_core.study.cluster import run_key
from habos_core.study.jobs.label_store import Labels
from habos_core.study.jobs.table_store import load_table
from habos_core.study.names import slug
from habos_core.study.provenance import VERSION, read_record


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
        with reading(path):
            self.provenance = read_record(path)
        if self.provenance["version"] > VERSION:
            raise InputError(f"{folder} was written by a newer habos. Upgrade to read it")
        self.folder = folder

    def __repr__(self) -> str:
        return f"StudyResults({str(self.folder)!r})"

    @cached_property
    def runs(self) -> pd.DataFrame:
        with reading(path := self.folder / "tables/runs.csv"):
            runs = pd.read_csv(path, converters={"dataset": str, "method": str})
        for column in ("dataset", "method"):  # a name like a formula is written after an apostrophe
            names = self._names(column)
            runs[column] = runs[column].replace({f"'{x}": x for x in names if f"'{x}" not in names})
        return runs

    def labels(self, dataset: str, method: str) -> np.ndarray:
        """An array of runs by rows, in the order of that pair's lines in `runs`.

        The rows are in the data set's own order. A run that failed has the label -1 throughout.
        """
        stored = self._stored(dataset, method)
        lines = self.runs[(self.runs["dataset"] == dataset) & (self.runs["method"] == method)]
        # `habos draw` may have written the tables for some of the stored runs only.
        lines = lines.astype({"encoding": object}).fillna({"encoding": ""})
        shown = {*map(run_key, lines.to_dict("records"))}
        return np.array([x for run, x in stored if not shown or run_key(run) in shown], np.int64)

    def dataset(self, name: str) -> tuple[Table, np.ndarray | None]:
        """The table that the methods were given, and its classes as codes from 0.

        An unknown class is -1. A data set without classes gives None in their place.
        """
        self._check("dataset", name)
        with reading(folder := self.folder / self.provenance["store"][name]["data"]):
            table, classes = load_table(folder / "table.npz"), np.load(folder / "classes.npy")
        return table, classes if classes.max() >= 0 else None

    def _stored(self, dataset: str, method: str) -> list[tuple[dict[str, Any], np.ndarray]]:
        self._check("dataset", dataset)
        self._check("method", method)
        if method not in self.provenance["store"][dataset]["fits"]:
            raise InputError(f"the study did not run {method!r} on {dataset!r}")
        path = self.folder / f"labels/{slug(dataset)}/{slug(method)}.npz"
        with reading(path):
            return Labels.load(path).without_levels()

    def _names(self, kind: str) -> list[str]:
        if kind == "method":
            return [*self.provenance["method_source_hashes"]]
        return [about["dataset"] for about in self.provenance["datasets"]]

    def _check(self, kind: str, name: str) -> None:
        if name not in (names := self._names(kind)):
            what = "data set" if kind == "dataset" else kind
            raise InputError(f"the study has no {what} {name!r}. It has {listed(names, 30)}")


@contextmanager
def reading(path: Path) -> Iterator[None]:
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

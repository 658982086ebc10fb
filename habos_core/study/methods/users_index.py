"""A user's validity index, as the worker calls it."""

from functools import partial
from typing import Any

import numpy as np

from habos_core.study.jobs.table_store import load_table
from habos_core.study.methods import plugins
from habos_core.study.methods.inputs import as_input


class UsersIndex:
    """An external one gets the classes in place of X, and only the rows that have a class."""

    def __init__(self, index: dict[str, Any], table_path: str, classes: np.ndarray) -> None:
        self._code = partial(plugins.load(index["use"]), **index["params"])
        self._rows = classes >= 0 if index["external"] else np.ones(len(classes), bool)
        if index["external"]:
            self._first = classes[self._rows]
        else:
            self._first = as_input(load_table(table_path), index["input"])

    def score(self, labels: np.ndarray) -> float:
        return float(self._code(self._first.copy(), labels[self._rows].astype(int)))

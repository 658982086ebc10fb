"""A data set in a MATLAB file: one variable holds its table, and usually another its classes."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.errors import InputError
from habos_core.tables.files.options import MAX_CELLS, MAX_COLUMNS, check_limit
from habos_core.tables.files.source import parsing

HDF5 = 2  # the major version of a file that was saved with -v7.3


def read_variables(file: Path) -> dict[str, Any]:
    from scipy.io import loadmat, matlab

    with parsing("MATLAB"):
        if matlab.matfile_version(file)[0] != HDF5:
            return {name: x for name, x in loadmat(file).items() if not name.startswith("__")}
    raise InputError("MATLAB's format 7.3 is not supported. Save the file again with -v7")


def read_matlab(
    file: Path, sheet: str | None, label: str | None, has_label: bool
) -> tuple[pd.DataFrame, str | None]:
    """The table, and the name of its column of classes. `sheet` and `label` are the user's keys."""
    variables = read_variables(file)
    held = ", ".join(f"{x} ({' x '.join(map(str, v.shape))})" for x, v in variables.items())
    arrays = {name: x for name, x in variables.items() if x.ndim <= 2 and not x.dtype.names}
    tables = [name for name, x in arrays.items() if x.ndim == 2 and min(x.shape) > 1]
    if not (sheet in tables if sheet else len(tables) == 1):
        raise InputError(f"name the variable that holds the table under `sheet`. {file} has {held}")
    table = arrays[sheet or tables[0]]
    vectors = {name: max(x.shape) for name, x in arrays.items() if name not in tables}
    if has_label and not label:
        fitting = [name for name, length in vectors.items() if length == table.shape[0]]
        fitting = fitting or [name for name, length in vectors.items() if length == table.shape[1]]
        if len(fitting) != 1:
            raise InputError(
                "name the variable that holds the classes under `label`, or a column of the table, "
                f"such as column_1. Write `label: null` if there are none. {file} has {held}"
            )
        label = fitting[0]
    if label in vectors and vectors[label] != table.shape[0]:
        if vectors[label] != table.shape[1]:
            raise InputError(f"{label} does not have a class for each row. {file} has {held}")
        table = table.T  # it was saved with a column for each object
    check_limit(table.shape[1], MAX_COLUMNS, "columns")
    check_limit(table.shape[0] * table.shape[1], MAX_CELLS, "cells")
    names = [f"column_{place + 1}" for place in range(table.shape[1])]
    frame = pd.DataFrame(_cells(table), columns=names)
    if label in vectors:
        frame[label] = _cells(arrays[label]).ravel()
    elif label and label not in names:
        raise InputError(
            f"`label` names no vector, and no column such as column_1. {file} has {held}"
        )
    return frame.infer_objects(), label


def _cells(array: Any) -> np.ndarray:
    if sparse.issparse(array):
        return np.asarray(array.toarray())
    if array.dtype != object:
        return np.asarray(array, array.dtype.newbyteorder("="))
    if any(np.size(cell) > 1 for cell in array.flat):
        raise InputError("each cell of a cell array must hold one number or one text")
    return np.vectorize(lambda cell: cell.item() if cell.size else None, otypes=[object])(array)

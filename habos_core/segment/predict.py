"""`habos predict`: labels new rows, matching columns by name and categories by value."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from habos_core.encoding.inputs import Table
from habos_core.errors import InputError
from habos_core.io.cells import fold
from habos_core.io.files import check_not_input, csv_text, write_text
from habos_core.io.options import Reading
from habos_core.io.read import read_source
from habos_core.io.source import Source, as_categorical, listed
from habos_core.runtime.validation import validated
from habos_core.schema.roles import places_of, with_bins
from habos_core.segment.console import say
from habos_core.segment.labels_file import labels_table
from habos_core.segment.model import SavedModel


def predict_file(model_path: Path, file: Path, out: Path, options: dict[str, Any]) -> None:
    check_not_input([out], [model_path, file])
    model = SavedModel.load(model_path)
    reading = validated(Reading, model.reading.model_dump() | options, "wrong options")
    source = read_source(file, reading)
    say(*source.notes)
    key = str if reading.keep_case else fold
    table = (_dense_items if source.matrix is None else _sparse_items)(model, source, key)
    labels, probabilities, _, unseen = model.posterior().assign(table)
    if unseen.any():
        columns = listed(model.columns[place].name for place in np.flatnonzero(unseen))
        say(f"{unseen.sum():,} cell(s) of {columns} hold a category never seen: taken as missing.")
    wanted = places_of(model.identifiers, list(source.table))
    identifiers = [name for place, name in enumerate(source.table) if place in wanted]
    write_text(out, csv_text(labels_table(source, identifiers, labels, probabilities)))
    say(f"Labelled {len(labels):,} row(s): {out}")


def _places(model: SavedModel, names: list[str], key: Callable[[str], str]) -> np.ndarray:
    return np.array(places_of([column.name for column in model.columns], names, key), int)


def _dense_items(model: SavedModel, source: Source, key: Callable[[str], str]) -> Table:
    places = _places(model, list(source.table), fold)
    names = [column.name for column in model.columns]
    if (places < 0).any():
        lacking = listed(names[place] for place in np.flatnonzero(places < 0))
        raise InputError(
            f"the file lacks columns of the model: {lacking}. It has {listed(source.table)}"
        )
    table = source.table.iloc[:, places].set_axis(names, axis=1)
    table = with_bins(table, {c.name: c.edges for c in model.columns if c.edges is not None})
    for column in model.columns:
        spelling, cells = {key(text): text for text in column.scores}, table[column.name].cat
        texts = [spelling.get(key(text), text) for text in cells.categories]
        table[column.name] = as_categorical(cells.codes.to_numpy(), texts)
    return table


def _sparse_items(model: SavedModel, source: Source, key: Callable[[str], str]) -> Table:
    matrix: Any = source.matrix
    if not model.sparse:
        raise InputError("the model was fitted on a table with columns, but this file lists items")
    places = _places(model, source.matrix_columns, key)
    if new := matrix.nnz - matrix[:, places[places >= 0]].nnz:
        say(f"{new:,} item(s) are unknown to the model, and were ignored.")
    with_zeros = sparse.hstack([matrix, sparse.csr_array((matrix.shape[0], 1))], format="csr")
    return with_zeros[:, places].sorted_indices()

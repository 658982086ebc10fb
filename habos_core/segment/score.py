"""The validity indices of anyone's labels."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.items import to_items
from habos_core.methods.validity.counts import Counts
from habos_core.methods.validity.dissimilarity import cvisfd
from habos_core.methods.validity.internal import INDICES, MAX_CELLS, internal_indices
from habos_core.notices import Notice, counted, listed
from habos_core.segment.describe.comparisons import agreement
from habos_core.segment.describe.sample import take
from habos_core.segment.output.labels import beside_ours
from habos_core.tables.files.options import Reading
from habos_core.tables.files.read import read_source
from habos_core.tables.files.source import Source
from habos_core.tables.schema.names import find_columns, places_of
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import Prepared, prepare
from habos_core.tables.schema.table import cleaned
from habos_core.validation import validated

DIRECTIONS = {"cvisfd": "lower"} | {name: index.direction for name, index in INDICES.items()}


@dataclass(frozen=True)
class Scored(Notice):
    rows: int
    clusters: int
    left_out: int
    paired_by: tuple[str, ...]
    has_too_many_clusters: bool

    def __str__(self) -> str:
        paired = f", paired with their labels by {listed(self.paired_by)}" * bool(self.paired_by)
        sentences = [f"{counted(self.rows, 'row')} in {counted(self.clusters, 'cluster')}{paired}."]
        if self.left_out:
            sentences.append(f"Left out {counted(self.left_out, 'row')} labelled -1.")
        if self.clusters == 1:
            sentences.append("One cluster has no internal index.")
        if self.has_too_many_clusters:
            sentences.append("There are too many clusters for the other internal indices.")
        return " ".join(sentences)


def score_labels(
    file: Path, labels_path: Path, absent: str, options: dict[str, Any]
) -> tuple[dict[str, float], list[Notice]]:
    """The indices that apply, and notices on the table and on what was scored."""
    prepared = prepare(file, validated(TableOptions, options, "wrong options"), binned=True)
    labels, paired_by = _read_labels(labels_path, prepared)
    if not len(rows := np.flatnonzero(labels >= 0)):
        raise InputError(f"every row is labelled -1 in {labels_path}, so there is nothing to score")
    features = prepared.features if len(rows) == len(labels) else take(prepared.features, rows)
    clusters, codes = np.unique(labels[rows], return_inverse=True)
    k, items = len(clusters), to_items(features)
    has_too_many = k > 1 and k * max(items.matrix.shape) > MAX_CELLS
    scores = {"cvisfd": cvisfd(features, codes, absent=absent)} if k > 1 else {}
    if k > 1 and not has_too_many:
        scores |= internal_indices(Counts(items, codes))
    scores |= agreement(prepared.classes, labels)
    scored = Scored(len(rows), k, len(labels) - len(rows), paired_by, has_too_many)
    defined = {name: value for name, value in scores.items() if not math.isnan(value)}
    return defined, [*prepared.notes, *prepared.warnings, scored]


def _read_labels(path: Path, prepared: Prepared) -> tuple[np.ndarray, tuple[str, ...]]:
    """A code for each row of the table, -1 for no cluster; and the identifiers that paired them."""
    reading = Reading(header=True, missing=[])
    source = read_source(path, reading)
    names = list(source.columns)
    name = find_columns(["cluster"], names, str(path))[0]
    clusters = cleaned(replace(source, columns={name: source.columns[name]}), reading)[name]
    if clusters.isna().any():
        raise InputError(f"{path} has no cluster on line {source.rows[clusters.isna().argmax()]}")
    codes = np.where(clusters == "-1", -1, clusters.cat.codes.to_numpy(np.int64))
    places = zip(
        prepared.identifiers, places_of(beside_ours(prepared.identifiers), names), strict=True
    )
    shared = {ours: source.columns[names[place]].as_text() for ours, place in places if place >= 0}
    lines = _order_by_row_numbers(source, prepared.rows)
    if shared:
        theirs = pd.DataFrame(shared).take(lines)
        return _paired(prepared.identifiers[list(shared)], theirs, codes[lines], path), (*shared,)
    if len(codes) != len(prepared.rows):
        raise InputError(
            f"{path} has {len(codes):,} labels, but the table has {len(prepared.rows):,} rows"
        )
    return codes[lines], ()


def _order_by_row_numbers(labels: Source, rows: np.ndarray) -> np.ndarray:
    """If a labels file was sorted, its `row` column undoes that."""
    written = labels.columns["row"].as_text() if "row" in labels.columns else []
    numbers = pd.to_numeric(np.asarray(written, object), errors="coerce")
    is_complete = np.array_equal(np.sort(numbers), rows)
    return np.argsort(numbers) if is_complete else np.arange(len(labels.rows))


def _paired(ours: pd.DataFrame, theirs: pd.DataFrame, codes: np.ndarray, path: Path) -> np.ndarray:
    """The code of each of `ours`. Identifiers may repeat where that leaves no doubt."""
    keys, their_keys = _keys(ours), _keys(theirs)
    if keys.equals(their_keys):
        return codes
    known = pd.DataFrame({"key": their_keys, "code": codes}).drop_duplicates()
    if len(doubtful := known["key"][known["key"].duplicated()]):
        raise InputError(
            f"{path} gives {doubtful.iloc[0]!r} of {listed(ours)} more than one cluster, and its "
            "rows are not in the table's order, so they cannot be paired"
        )
    places = pd.Index(known["key"]).get_indexer(keys)
    if len(lacking := ours.iloc[places < 0, 0]):
        raise InputError(f"{path} has no label for these of {listed(ours)}: {listed(lacking)}")
    return np.asarray(known["code"].to_numpy()[places])


def _keys(identifiers: pd.DataFrame) -> pd.Index:
    """Without what writing may add or drop: an apostrophe before a formula, a number's zeros."""
    first, *others = (
        cells.fillna("").str.replace(r"^'|^\+?0*(\d+)(?:\.0)?$", r"\1", regex=True)
        for _, cells in identifiers.items()
    )
    return pd.Index(first.str.cat(others, sep=", ") if others else first)

"""Decides how each column enters the model, and encodes the table accordingly."""

from typing import Any, NamedTuple

import numpy as np

from habos_core.methods.encoding.inputs import Table, are_counts, as_weights, without_unit
from habos_core.methods.mixture import notices
from habos_core.methods.mixture.constants import SAMPLE_ROWS
from habos_core.methods.mixture.design.columns import column_names
from habos_core.methods.mixture.design.encode import encode_table
from habos_core.methods.mixture.design.kinds import find_kinds, numbers_as_categories
from habos_core.methods.mixture.design.matrix import DesignMatrix, Sample, draw_sample
from habos_core.methods.mixture.design.standardise import fit_measurements, fit_ratings
from habos_core.methods.mixture.design.tied_columns import tied_families
from habos_core.methods.mixture.design.weights import without_copies
from habos_core.methods.mixture.normal import Standardiser
from habos_core.notices import Notice


class Prepared(NamedTuple):
    table: DesignMatrix
    position: np.ndarray  # of each row among the table's distinct ones; -1 at weight 0
    standardiser: Standardiser | None
    sample: Sample
    answers: DesignMatrix  # a sample in which ratings are still categories
    warnings: list[Notice]


def prepare(
    X: Table, sample_weight: Any, named_kinds: Any, removes_style: bool, max_clusters: int
) -> Prepared:
    """The table is encoded again if its sample shows tied columns, or a battery of ratings."""
    kinds, names, warnings = find_kinds(X, named_kinds), column_names(X), list[Notice]()
    scalings, tied = {}, list[int]()
    if kinds.measurements:
        weights = as_weights(sample_weight, X.shape[0])
        weights = weights if are_counts(weights) else without_unit(weights)
        scalings = fit_measurements(X, kinds.measurements, weights)

    def encode(ratings: Any = None) -> Prepared:
        measured = {column: each for column, each in scalings.items() if column not in tied}
        standardiser = Standardiser(measured, ratings) if measured or ratings else None
        skipped = [*kinds.measurements, *tied]
        table, position = encode_table(X, sample_weight, skipped, kinds.scales, standardiser)
        sample = search_sample(table, max_clusters)
        return Prepared(table, position, standardiser, sample, sample.table, warnings)

    prepared = encode()
    if suspects := numbers_as_categories(prepared.table.items, kinds):
        warnings.append(notices.NumbersAsCategories(tuple(names[each] for each in suspects)))
    if families := tied_families(without_copies(prepared.answers), [*scalings]):
        named = tuple(tuple(names[each] for each in family) for family in families)
        warnings.append(notices.TiedColumns(named))
        tied += [column for _, *rest in families for column in rest]
        del prepared  # before its successor takes up memory
        prepared = encode()
    if ratings := fit_ratings(answers := prepared.answers, removes_style):
        del prepared
        return encode(ratings)._replace(answers=answers)
    if removes_style:
        warnings.append(notices.NoStyleToRemove())
    return prepared


def search_sample(table: DesignMatrix, max_clusters: int) -> Sample:
    return draw_sample(table, max(SAMPLE_ROWS, 4 * max_clusters))

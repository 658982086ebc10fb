"""From a table to its encoded form. At most two copies of its cells exist at a time."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.methods.encoding.canonical import order_by_hash, structure_hashes
from habos_core.methods.encoding.distinct import collapse, moved, take
from habos_core.methods.encoding.hashes import mix
from habos_core.methods.encoding.inputs import Table, are_counts, as_weights, without_unit
from habos_core.methods.encoding.items import Items, binary_matrix, to_items
from habos_core.methods.labels import LEFT_OUT
from habos_core.methods.mixture.design.columns import blanked
from habos_core.methods.mixture.design.matrix import DesignMatrix, Numbers
from habos_core.methods.mixture.design.standardise import row_hashes, to_numbers
from habos_core.methods.mixture.design.weights import on_kish_scale, weigh_distinct_rows
from habos_core.methods.mixture.normal import Standardiser

# A category that more than this share of the distinct rows holds is implied rather than stored.
IMPLIED_SHARE = 0.8


def encode_table(
    table: Table,
    sample_weight: object = None,
    skipped: Collection[int] = (),
    scales: dict[int, list[str]] | None = None,
    standardiser: Standardiser | None = None,
) -> tuple[DesignMatrix, np.ndarray]:
    """The columns that vary, and each row's position among the distinct rows; -1 at weight 0.

    The `skipped` columns are left out, and the standardiser's become numbers.
    """
    values, keys = None, None
    if standardiser:
        values, skipped = standardiser.read(table)[0], [*skipped, *standardiser.columns]
        keys = row_hashes(values)
    items = to_items(blanked(table, list(skipped)))
    weights = as_weights(sample_weight, items.n_rows)
    is_survey = sample_weight is not None and not are_counts(weights)
    weights = without_unit(weights) if is_survey else weights
    items, is_counted = items.take_weighted(weights), weights > 0
    if not is_counted.all():
        weights, keys = weights[is_counted], None if keys is None else keys[is_counted]
    items = items.keep(_varies(items) & ~np.isin(items.column, list(skipped)))
    rows = collapse(items, weights, keys)
    items, position = rows.items, rows.position
    weights, units = weigh_distinct_rows(rows.weights, position, weights if is_survey else None)
    del rows
    items, is_implied = _imply_common_categories(items)
    row_kind = weights
    if keys is not None:
        row_kind = mix(weights.view(np.uint64))
        row_kind[position] += keys  # once for each distinct row
    order, item_order = _canonical_orders(items, row_kind, is_implied)
    del row_kind
    weights, position = take(weights, order), moved(position, order)
    items, units = items.take(order, item_order), None if units is None else units[order]
    if not is_counted.all():
        counted, position = position, np.full(len(is_counted), LEFT_OUT, position.dtype)
        position[is_counted] = counted
    numbers = Numbers.none(len(weights))
    if standardiser and values is not None:
        copies = np.empty(len(weights), position.dtype)
        copies[position[is_counted]] = np.flatnonzero(is_counted)
        numbers = to_numbers(np.ascontiguousarray(values[copies]), weights, standardiser)
    encoded = DesignMatrix(items, weights, is_implied[item_order], numbers, scales or {}, units)
    return on_kish_scale(encoded) if is_survey else encoded, position


def _varies(items: Items) -> np.ndarray:
    categories = np.bincount(items.column, ~items.is_missing, items.n_columns)
    if items.unlisted_is_zero:
        listed = np.bincount(items.column, items.rows_per_item(), items.n_columns)
        categories += listed < items.n_rows
    return categories[items.column] > 1


def _canonical_orders(
    items: Items, row_kind: np.ndarray, is_implied: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    row_hash, item_hash = structure_hashes(items, row_kind, items.is_missing + 2 * is_implied)
    item_order = np.lexsort((pd.factorize(items.name, sort=True)[0], items.column, item_hash))
    return order_by_hash(items, row_hash, item_order), item_order


def _imply_common_categories(items: Items) -> tuple[Items, np.ndarray]:
    holders, most = items.rows_per_item(), IMPLIED_SHARE * items.n_rows
    if items.unlisted_is_zero:
        items, holders = _with_zero_items(items, holders, most)
    is_implied = (holders > most) & ~items.is_missing
    if is_implied.any():
        items = items.without_cells_of(is_implied)
    return items, is_implied


def _with_zero_items(items: Items, holders: np.ndarray, most: float) -> tuple[Items, np.ndarray]:
    """Give zeros an item, and write it out in the columns where it is too rare to be implied."""
    users = np.bincount(items.column, holders, items.n_columns)
    columns = np.flatnonzero((users > 0) & (users < items.n_rows))
    zeros = items.n_rows - users[columns]
    written = np.flatnonzero(zeros <= most)
    is_zero = sparse.csr_array(items.used_columns()[:, columns[written]].toarray() == 0)
    added = binary_matrix(written[is_zero.indices], is_zero.indptr, len(columns))
    complete = replace(
        items.with_matrix(sparse.hstack([items.matrix, added], format="csr")),
        column=np.concatenate([items.column, columns]),
        name=np.concatenate([items.name, np.full(len(columns), "0", object)]),
        unlisted_is_zero=False,
    )
    return complete, np.concatenate([holders, zeros])

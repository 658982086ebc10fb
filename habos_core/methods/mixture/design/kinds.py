"""Each column's kind: as `kinds=` names it, or else as its type shows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import Table
from habos_core.methods.encoding.items import Items, category_codes, category_text
from habos_core.methods.mixture.constants import USUAL_CATEGORIES
from habos_core.methods.mixture.design.columns import as_numbers, column_names, columns_of
from habos_core.notices import listed

KINDS = ("nominal", "ordinal", "measurement")
# Ordinal and measured columns of a sparse matrix are written out, up to this many cells.
MAX_DENSE_CELLS = 50_000_000
FLOATS = ("floating", "mixed-integer-float", "decimal")


class Kinds(NamedTuple):
    """Columns go by their position. Any other is nominal."""

    scales: dict[int, list[str]]  # each ordinal column's levels, lowest first
    measurements: list[int]
    declared: set[int]  # by `kinds`, or by being a Categorical


def check_kinds(kinds: Any) -> None:
    named = [] if kinds is None else kinds.values() if isinstance(kinds, Mapping) else [kinds]
    for kind in named:
        if not isinstance(kind, str) or kind not in KINDS:
            raise InputError(
                "kinds must be 'nominal', 'ordinal' or 'measurement', or a dict of them by "
                f"column, not {kind!r}"
            )


def find_kinds(table: Table, kinds: str | Mapping[Any, str] | None) -> Kinds:
    names = column_names(table)
    named = _by_position(kinds, names)
    chosen = {place: kind for place, kind in (_implied(table) | named).items() if kind != "nominal"}
    declared = set(named)
    if isinstance(table, pd.DataFrame):
        declared |= {place for place, dtype in enumerate(table.dtypes) if dtype == "category"}
    elif len(chosen) * table.shape[0] > MAX_DENSE_CELLS:
        raise InputError(
            f"{len(chosen):,} columns of this sparse matrix are ordinal or measurements, which "
            f"are held dense, and the limit is {MAX_DENSE_CELLS:,} cells. Use kinds='nominal'"
        )
    ordinal = sorted(place for place in chosen if chosen[place] == "ordinal")
    scales = dict(zip(ordinal, map(_levels, columns_of(table, ordinal)), strict=True))
    return Kinds(scales, sorted(chosen.keys() - scales.keys()), declared)


def numbers_as_categories(items: Items, kinds: Kinds) -> list[int]:
    """The columns that are nominal only by default, and hold more numbers than codes usually do."""
    return [
        int(place)
        for place in np.flatnonzero(np.bincount(items.column, ~items.is_missing) > USUAL_CATEGORIES)
        if place not in kinds.declared
        and _numbers_in(items.name[(items.column == place) & ~items.is_missing]) is not None
    ]


def _by_position(kinds: str | Mapping[Any, str] | None, names: Sequence[Any]) -> dict[int, str]:
    if isinstance(kinds, str):
        return dict.fromkeys(range(len(names)), kinds)
    if not kinds:
        return {}
    if unknown := sorted(set(kinds) - set(names), key=str):
        raise InputError(f"kinds names what is no column of X: {listed(unknown)}")
    return {place: kinds[name] for place, name in enumerate(names) if name in kinds}


def _implied(table: Table) -> dict[int, str]:
    if isinstance(table, pd.DataFrame):
        kinds = (_implied_by(cells) for _, cells in table.items())
        return dict(enumerate(kinds))
    if table.dtype.kind != "f":
        return {}
    fractional = np.unique(table.indices[_is_fractional(table.data)]).tolist()
    is_small = len(fractional) * table.shape[0] <= MAX_DENSE_CELLS
    return dict.fromkeys(fractional if is_small else [], "measurement")


def _implied_by(cells: pd.Series) -> str:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return "ordinal" if cells.dtype.ordered else "nominal"
    holds_floats = cells.dtype.kind == "f" or (
        cells.dtype == object and pd.api.types.infer_dtype(cells.dropna()) in FLOATS
    )
    return "measurement" if holds_floats and _is_fractional(as_numbers(cells)).any() else "nominal"


def _is_fractional(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.floor(values) < values)


def _levels(cells: pd.Series) -> list[str]:
    """Numbers are in their own order, unless an ordered Categorical gives another."""
    dtype = cells.dtype
    given = [*map(category_text, dtype.categories)] if dtype == "category" else []
    if getattr(dtype, "ordered", False):
        return list(dict.fromkeys(given))
    held = [name for name in category_codes(cells)[1] if name is not None]
    if (numbers := _numbers_in(held)) is not None:
        return [held[place] for place in np.argsort(numbers, kind="stable")]
    if len(held) > 2:
        raise InputError(
            f"column {cells.name!r} is ordinal, but the order of {listed(held)} is unknown. "
            "Make it an ordered Categorical, or give its levels as numbers"
        )
    return held


def _numbers_in(texts: Any) -> np.ndarray | None:
    try:
        return np.array(texts, float)
    except ValueError:
        return None

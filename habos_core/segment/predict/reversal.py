"""Finds scales that run the other way than in the fit, by how they go with the other columns.

Turning such a scale round makes the rows likelier. So it does where everyone has come to agree
with what was once denied, but then just as much with the scale's answers shuffled among the rows.
A permutation test tells the two apart.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from habos_core.methods.mixture.posterior import Posterior
from habos_core.notices import Notice, listed
from habos_core.tables.schema.names import stem_of

MIN_ROWS, MAX_CELLS = 30, 8_000_000  # the cells of all the variants that are scored at once
ROWS_IF_WIDE = 200
# In log-likelihood: the least gain of all rows, and the most that one row may add or take away.
LEAST_GAIN, MAX_GAIN_OF_A_ROW = 10, 5
SHUFFLES, LEAST_Z = 40, 4
MAX_TESTS = 8

Variant = dict[str, Any]  # by column, the cells that take the place of the table's


@dataclass(frozen=True)
class Reversed(Notice):
    is_warning = True

    columns: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"The scale of {listed(self.columns)} seems reversed: its answers go with the other "
            "columns the opposite way than in the fit."
        )


def reversed_scales(table: pd.DataFrame, posterior: Posterior) -> list[str]:
    """The likeliest is put right first, as it makes the columns that it contradicts look wrong."""
    if len(table) < MIN_ROWS or len(posterior.label) == 1:
        return []
    candidates = _candidates(table)
    most_rows = MAX_CELLS // (table.shape[1] * max(len(candidates), 2 * SHUFFLES))
    table = table[:: -(-len(table) // max(most_rows, ROWS_IF_WIDE))]
    # Among hundreds of columns, one alone moves few labels. The largest groups come first.
    candidates = candidates[: max(MAX_CELLS // table.size, MAX_TESTS)]
    found, gains = set[str](), None
    for _ in range(MAX_TESTS if candidates else 0):
        if gains is None:
            gains = _gains(table, posterior, [{}], [_turned(table, each) for each in candidates])
        if gains[best := int(gains.argmax())] < LEAST_GAIN:
            break
        if _beats_shuffles(table, posterior, candidates[best], gains[best]):
            found ^= set(candidates[best])
            table, gains = _stacked(table, [_turned(table, candidates[best])]), None
        else:
            gains[best] = 0
    return [name for name in table if name in found]


def _candidates(table: pd.DataFrame) -> list[tuple[str, ...]]:
    """Columns with a direction: alone, by their levels, by their question, and all scales."""
    groups = defaultdict[object, list[str]](list)
    for name, cells in table.items():
        if cells.notna().any() and (cells.dtype == float or _places(cells.dtype) is not None):
            keys: list[object] = [("alone", name)]
            if cells.dtype != float:
                levels = (*cells.dtype.categories,)
                keys += [levels, (stem_of(name), levels), cells.dtype.ordered]
            for key in keys:
                groups[key].append(name)
    return sorted(dict.fromkeys(map(tuple, groups.values())), key=len, reverse=True)


def _places(kind: pd.CategoricalDtype) -> np.ndarray | None:
    """The codes from one end to the other, of a scale, of two answers or of numbered ones."""
    if kind.ordered or len(kind.categories) == 2:
        return np.arange(len(kind.categories))
    numbers = np.asarray(pd.to_numeric(kind.categories, errors="coerce"), float)
    return np.argsort(numbers) if len(numbers) > 2 and np.isfinite(numbers).all() else None


def _turned(table: pd.DataFrame, columns: tuple[str, ...]) -> Variant:
    turned = {}
    for name in columns:
        if (cells := table[name]).dtype == float:
            turned[name] = (cells.min() - cells + cells.max()).to_numpy()
        elif (places := _places(cells.dtype)) is not None:
            opposite = np.full(len(places) + 1, -1)
            opposite[places] = places[::-1]
            turned[name] = opposite[cells.array.codes]
    return turned


def _beats_shuffles(
    table: pd.DataFrame, posterior: Posterior, columns: tuple[str, ...], gain: float
) -> bool:
    rng, turned = np.random.default_rng(0), _turned(table, columns)
    orders = [rng.permutation(len(table)) for _ in range(SHUFFLES)]
    before = [{name: _values(table[name])[order] for name in columns} for order in orders]
    after = [{name: turned[name][order] for name in columns} for order in orders]
    by_chance = _gains(table, posterior, before, after)
    return bool(gain > by_chance.mean() + LEAST_Z * by_chance.std() + LEAST_GAIN)


def _gains(
    table: pd.DataFrame, posterior: Posterior, before: list[Variant], after: list[Variant]
) -> np.ndarray:
    """The log-likelihood of each of `after`, less that of its `before`, or of the only one."""
    fits = posterior.assign(_stacked(table, before + after)).log_likelihood.reshape(-1, len(table))
    gains = fits[len(before) :] - fits[: len(before)]
    return np.asarray(gains.clip(-MAX_GAIN_OF_A_ROW, MAX_GAIN_OF_A_ROW).sum(axis=1))


def _stacked(table: pd.DataFrame, variants: list[Variant]) -> pd.DataFrame:
    """The table once for each variant, one below the other."""
    columns = {}
    for name, cells in table.items():
        plain = _values(cells)
        values = np.concatenate([each.get(name, plain) for each in variants], dtype=plain.dtype)
        is_number = cells.dtype == float
        columns[name] = (
            values if is_number else pd.Categorical.from_codes(values, dtype=cells.dtype)
        )
    return pd.DataFrame(columns, copy=False)


def _values(cells: pd.Series) -> np.ndarray:
    return np.asarray(cells if cells.dtype == float else cells.array.codes)

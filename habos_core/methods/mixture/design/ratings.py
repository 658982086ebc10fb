"""Rating scales, and each respondent's own way of using them."""

from collections import Counter
from typing import NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from habos_core.methods.encoding.inputs import Table
from habos_core.methods.encoding.items import category_codes
from habos_core.methods.mixture.constants import MIN_ITEMS
from habos_core.methods.mixture.design.columns import columns_of

Key = TypeVar("Key")


class Ratings(NamedTuple):
    """Answers run from -1 to 1, and are divided by their root mean square in the row."""

    scales: dict[int, list[str]]  # by column, the levels
    is_centred: bool  # whether the row's mean is taken off first
    usual_square: float = 1.0  # every row is lent one answer of this size
    means: tuple[float, ...] = ()
    sds: tuple[float, ...] = ()

    @classmethod
    def fit(
        cls, scales: dict[int, list[str]], answers: np.ndarray, weights: np.ndarray, centre: bool
    ) -> Self:
        ratings = cls(scales, centre)
        squares = _means(ratings._deviations(answers) ** 2, weights)
        ratings = ratings._replace(usual_square=max(float(squares.mean()), 1e-6))
        relative = ratings._relative(answers)
        means = _means(relative, weights)
        sds = np.maximum(np.sqrt(_means((relative - means) ** 2, weights)), 0.1)
        return ratings._replace(means=tuple(means.tolist()), sds=tuple(sds.tolist()))

    def read(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """The answers, rows by columns, and each column's count of cells that are no level."""
        answers, unseen = np.empty((table.shape[0], len(self.scales)), np.float32, "F"), []
        columns = columns_of(table, list(self.scales))
        for column, cells, levels in zip(answers.T, columns, self.scales.values(), strict=True):
            codes, names = category_codes(cells)
            column[:] = positions(names, levels)[codes]
            unseen.append(np.isnan(column).sum() - cells.isna().sum())
        return answers, np.array(unseen)

    def apply(self, answers: np.ndarray) -> np.ndarray:
        """Standard scores."""
        return np.asarray((self._relative(answers) - self.means) / self.sds)

    def _deviations(self, answers: np.ndarray) -> np.ndarray:
        answers = answers.astype(float)
        return answers - _means(answers.T, 1.0)[:, None] if self.is_centred else answers

    def _relative(self, answers: np.ndarray) -> np.ndarray:
        deviations = self._deviations(answers)
        squares = np.nansum(deviations**2, axis=1) + self.usual_square
        return np.asarray(
            deviations / np.sqrt(squares / (1 + np.isfinite(answers).sum(1)))[:, None]
        )


def whole_scales(scales: dict[Key, list[str]]) -> dict[Key, list[str]]:
    """An item that lacks a point of its battery's scale, as nobody chose it, gets all of them."""
    uses = Counter(map(tuple, scales.values()))
    usual = [[*x] for x in sorted(uses, key=lambda x: (-uses[x], x)) if uses[x] >= MIN_ITEMS]

    def whole(levels: list[str]) -> list[str]:
        wider = (full for full in usual if [each for each in full if each in levels] == levels)
        return levels if levels in usual else next(wider, levels)

    return {column: whole(levels) for column, levels in scales.items()}


def rating_scales(scales: dict[int, list[str]]) -> dict[int, list[str]]:
    """The ordinal columns that share the lowest or the highest level with enough others."""
    graded = {column: levels for column, levels in whole_scales(scales).items() if len(levels) > 2}
    lowest, highest = (Counter(levels[end] for levels in graded.values()) for end in (0, -1))
    shared = {
        column: levels
        for column, levels in graded.items()
        if max(lowest[levels[0]], highest[levels[-1]]) >= MIN_ITEMS
    }
    return shared if len(shared) >= MIN_ITEMS else {}


def positions(names: object, levels: list[str]) -> np.ndarray:
    """From -1 at the lowest level to 1 at the highest; NaN for what is no level."""
    places = pd.Index(levels, object).get_indexer(pd.Index(names, object))
    return np.append(np.linspace(-1, 1, len(levels)), np.nan).astype(np.float32)[places]


def correlations(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of the columns, with a missing cell at its column's mean."""
    centred = np.nan_to_num(values - _means(values, weights)) * np.sqrt(weights)[:, None]
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-100)
    return np.asarray(centred.T @ centred)


def skewness(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of each column, over the cells that are not NaN."""
    centred = values - _means(values, weights)
    return _means(centred**3, weights) / np.maximum(_means(centred**2, weights), 1e-100) ** 1.5


def _means(values: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
    """Of each column, over the cells that are not NaN."""
    counted = np.isfinite(values) * np.reshape(weights, (-1, 1))
    return np.asarray(np.nansum(values * counted, axis=0) / np.maximum(counted.sum(axis=0), 1e-300))

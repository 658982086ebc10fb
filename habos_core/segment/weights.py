"""Tells survey weights, which have no unit, from the counts of a frequency table."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.methods.encoding.inputs import Table, without_unit
from habos_core.notices import Notice

# Respondents among whom 3 pairs should be alike have no such pair in 1 file of 20. A table of
# under 60 rows has few pairs, and is seldom a survey: there, a pair for every 20 rows will do.
EXPECTED_PAIRS, EXPECTED_PAIRS_PER_ROW = 3, 1 / 20


@dataclass(frozen=True)
class SurveyWeights(Notice):
    rows: int
    effective_rows: float

    def __str__(self) -> str:
        return (
            f"Took the weights as survey weights, whose unit does not matter: {self.rows:,} rows "
            f"are worth {self.effective_rows:,.0f}. (--no-scale-weights)"
        )


@dataclass(frozen=True)
class Counts(Notice):
    rows: int
    total: float
    were_rounded: bool

    def __str__(self) -> str:
        rounded = ", rounded to whole numbers from 1 up" * self.were_rounded
        return (
            f"Took the weights as the counts of a frequency table{rounded}: {self.rows:,} rows "
            f"stand for {self.total:,.0f}. (--scale-weights)"
        )


class Weights(NamedTuple):
    """A row that is left out has weight 0."""

    values: np.ndarray  # counts, or survey weights at mean 1, or without weights a bool a row
    are_counts: bool = True
    decision: Notice | None = None

    @classmethod
    def of_counts(cls, given: np.ndarray) -> "Weights":
        counts = np.where(given > 0, np.maximum(np.rint(given), 1), 0)
        rows, were_rounded = int(np.count_nonzero(counts)), bool((counts != given).any())
        return cls(counts, True, Counts(rows, float(counts.sum()), were_rounded))

    @classmethod
    def of_survey(cls, given: np.ndarray) -> "Weights":
        coarse = without_unit(given)
        rising = np.sort(coarse[coarse > 0])
        decision = SurveyWeights(len(rising), effective_rows(rising))
        return cls(coarse / rising.mean(), False, decision)

    @property
    def evidence(self) -> np.ndarray:
        """They sum to the number of rows that they are worth."""
        if isinstance(self.decision, SurveyWeights):
            return self.values * (self.decision.effective_rows / self.decision.rows)
        return self.values

    def summary(self) -> dict[str, str | float] | None:
        if not self.decision:
            return None
        kind = "counts" if self.are_counts else "survey"
        return {"kind": kind, "effective_rows": round(float(self.evidence.sum()), 1)}


def effective_rows(weights: np.ndarray) -> float:
    """Kish's effective sample size: so many rows of equal weight would give as exact a mean."""
    rising = np.sort(weights)
    return float(rising.sum() ** 2 / (rising**2).sum())


def is_frequency_table(weights: np.ndarray, *tables: Table) -> bool:
    """Whole weights, and no row repeats, though so few patterns are possible that people's would.

    Its dimensions are the columns of the first of `tables`, alone or with those of the next.
    """
    if (weights % 1).any():
        return False
    n = len(weights)
    pairs, enough = n * (n - 1) / 2, min(EXPECTED_PAIRS, EXPECTED_PAIRS_PER_ROW * n)
    hashes, chance = np.zeros(n, np.uint64), 1.0
    for table in tables:
        chance *= _chance_of_a_match(table)
        if pairs * chance < enough or not table.shape[1]:
            return False
        hashes = pd.util.hash_array(hashes) + _row_hashes(table)
        if pd.Index(hashes).is_unique:
            return True
    return False


def _chance_of_a_match(table: Table) -> float:
    """That two rows are alike, were the columns independent. Dependence only raises it."""
    if isinstance(table, pd.DataFrame):
        chance = 1.0
        for _, cells in table.items():
            shares = cells.value_counts(normalize=True, dropna=False)
            # A measurement has more values than those seen, so only two rows can show a match.
            chance *= shares @ shares - (cells.dtype == float) / len(cells)
        return chance
    held = np.bincount(table.indices, minlength=table.shape[1]) / table.shape[0]
    return float(np.prod(held**2 + (1 - held) ** 2))


def _row_hashes(table: Table) -> np.ndarray:
    if isinstance(table, pd.DataFrame):
        return np.asarray(pd.util.hash_pandas_object(table, index=False))
    cells = pd.util.hash_array(pd.util.hash_array(table.data) + table.indices.astype(np.uint64))
    hashed = sparse.csr_array((cells, table.indices, table.indptr), table.shape)
    return np.asarray(hashed @ np.ones(table.shape[1], np.uint64))

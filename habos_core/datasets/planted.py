"""Synthetic tables whose clusters are known."""

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field
from scipy.special import ndtr

COLUMNS_PER_FACTOR = 6


class Planted(BaseModel):
    """The recipe of a planted table."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    rows: int = Field(1000, ge=2, le=10_000_000)
    columns: int = Field(20, ge=1, le=10_000)
    k: int = Field(4, ge=1, le=10_000)
    categories: int = Field(5, ge=2, le=1_000_000)
    noise: float = Field(0.3, ge=0, le=1)
    imbalance: float = Field(1, ge=1, allow_inf_nan=False)
    irrelevant: int = Field(0, ge=0, le=10_000)
    missing: float = Field(0, ge=0, lt=1)
    correlation: float = Field(0, ge=0, lt=1)
    ordinal: bool = False
    seed: int = Field(0, ge=0)

    def draw(self) -> tuple[pd.DataFrame, np.ndarray]:
        """The table, with categories 0, 1, ..., and each row's group."""
        rng = np.random.default_rng(self.seed)
        shares = np.geomspace(1, self.imbalance, self.k)
        edges = np.cumsum(shares / shares.sum())
        groups = rng.permutation(np.searchsorted(edges, (np.arange(self.rows) + 0.5) / self.rows))
        table = {}
        for column in range(self.columns + self.irrelevant):
            if column % COLUMNS_PER_FACTOR == 0:
                factor = rng.standard_normal(self.rows)
            # Neighbouring columns share a factor, which correlates them inside every group.
            own = rng.standard_normal(self.rows)
            chance = np.sqrt(self.correlation) * factor + np.sqrt(1 - self.correlation) * own
            noise = self.noise if column < self.columns else 1.0
            draw_cells = self._ordinal_cells if self.ordinal else self._nominal_cells
            cells = draw_cells(rng, groups, chance, noise).astype(np.int32)
            blank = rng.random(self.rows) < self.missing
            table[f"c{column + 1}"] = pd.arrays.IntegerArray(cells, blank) if blank.any() else cells
        return pd.DataFrame(table), groups

    def _nominal_cells(
        self, rng: np.random.Generator, groups: np.ndarray, chance: np.ndarray, noise: float
    ) -> np.ndarray:
        """The group's own category, except for a share `noise` that is redrawn uniformly."""
        own = rng.integers(self.categories, size=self.k)[groups]
        position = ndtr(chance)
        step = noise / self.categories
        if step == 0:
            return own
        below = np.minimum(position // step, own)
        above = np.minimum((position - (1 - noise)) // step, self.categories - 1)
        return np.maximum(below, above)

    def _ordinal_cells(
        self, rng: np.random.Generator, groups: np.ndarray, chance: np.ndarray, noise: float
    ) -> np.ndarray:
        """Equal bins of a measurement, a share `noise` of whose variance lies inside groups."""
        centres = rng.standard_normal(self.k)[groups]
        measurement = np.sqrt(1 - noise) * centres + np.sqrt(noise) * chance
        return measurement.argsort(kind="stable").argsort() * self.categories // self.rows

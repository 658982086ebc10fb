"""The rows as points on their principal components. The cuts of Ward's tree on them start EM."""

from collections.abc import Iterator

import numpy as np

from habos_core.methods.mixture.constants import (
    COMPONENTS,
    FEW_ROWS,
    MIN_VARIANCE,
    POWER_STEPS,
    USUAL_CATEGORIES,
)
from habos_core.methods.mixture.design.matrix import DesignMatrix

SPARE_COMPONENTS = 8


def principal_components(table: DesignMatrix, by_rarity: bool = False) -> np.ndarray:
    """Rows on the leading axes of the one-hot table and the numbers, by subspace iteration.

    A missing cell sits at its column's mean, and an ordinal column is stretched along its scale.
    Each axis is shrunk by how little it stands out from the first one left out: the noise.
    `by_rarity` divides a nominal category by the root of its share, as in correspondence analysis.
    """
    shares, observed, levels = table.shares[:, None], table.is_observed[:, None], table.levels
    numbers, n_items = np.nan_to_num(table.numbers.values).astype(float), len(shares)
    counts = np.bincount(levels.column)[levels.column]
    scale = levels.scores - levels.sums(levels.scores)[levels.column] / counts
    scale *= np.sqrt((np.sqrt(counts) - 1) / levels.sums(scale**2 + 1e-300)[levels.column])

    rarity = np.ones_like(shares)
    if by_rarity:
        rarity /= np.sqrt(2 * np.maximum(shares, FEW_ROWS / table.weights.sum()))
        rarity[levels.items] = 1

    def stretched(per_item: np.ndarray) -> np.ndarray:
        per_item *= rarity
        along = levels.sums(scale[:, None] * per_item[levels.items])
        per_item[levels.items] += scale[:, None] * along[levels.column]
        return per_item

    def project(axes: np.ndarray) -> np.ndarray:
        per_item = stretched(axes[:n_items].copy())
        per_item -= table.column_sums(per_item * shares)[table.column]
        return np.asarray(table.row_sums(per_item * observed) + numbers @ axes[n_items:])

    # Items are in canonical order, so a fixed start depends on the table's content alone.
    shape = (n_items + table.numbers.width, COMPONENTS + SPARE_COMPONENTS)
    axes = np.random.default_rng(0).standard_normal(shape)
    for _ in range(POWER_STEPS):
        points = project(axes)
        sums = table.counts(points)
        sums = stretched(sums - shares * table.column_sums(sums)[table.column])
        axes = np.linalg.qr(np.vstack([sums, numbers.T @ (points * table.weights[:, None])]))[0]
    points, variances = _on_principal_axes(project(axes), table.weights)
    noise = variances[COMPONENTS] if len(variances) > COMPONENTS else 0
    return (points * np.sqrt(np.maximum(1 - noise / variances, 0)))[:, :COMPONENTS]


def other_views(table: DesignMatrix) -> Iterator[np.ndarray]:
    """The rows as points again, where the leading axes can hide clusters.

    Sphered, measurements show long clusters side by side. In columns of many categories, the rare
    ones tell most.
    """
    if table.numbers.is_correlated.sum() > 1:
        measured = table.keep(np.zeros(len(table.column), bool))
        points, variances = _on_principal_axes(principal_components(measured), table.weights)
        yield points / np.sqrt(np.maximum(variances, MIN_VARIANCE * variances[0]))
    if np.delete(table.n_categories, table.levels.columns).max(initial=0) > USUAL_CATEGORIES:
        yield principal_components(table, by_rarity=True)


def _on_principal_axes(points: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    variances, rotation = np.linalg.eigh(points.T @ (points * weights[:, None]))
    return points @ rotation[:, ::-1], np.maximum(variances[::-1], 1e-300)

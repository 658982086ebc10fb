"""The tree whose cuts start the refinement: Ward's method on principal components."""

from collections.abc import Iterator

import numpy as np

from habos_core.methods.plus.constants import COMPONENTS, FEW_ROWS, MIN_VARIANCE, USUAL_CATEGORIES
from habos_core.methods.plus.table import EncodedTable
from habos_core.methods.runtime.blocks import (
    LANES,
    first_at_most,
    lane_of,
    load,
    spread,
    zero_blocks,
)
from habos_core.methods.runtime.kernel import inlined, kernel

SPARE_COMPONENTS, POWER_STEPS = 8, 8
WIDE = 2 * LANES  # the lanes of a block of single floats


def principal_components(table: EncodedTable, by_rarity: bool = False) -> np.ndarray:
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


def other_views(table: EncodedTable) -> Iterator[np.ndarray]:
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


def ward_tree(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The merged nodes, lowest first. Unlike scipy's, this takes weights and no n x n matrix."""
    n = len(points)
    children, costs = np.empty((n - 1, 2), np.int64), np.zeros(2 * n - 1)
    blocks, axes = -(-n // WIDE), points.shape[1]
    centres = zero_blocks(blocks, axes, np.float32).reshape(blocks, axes, WIDE)
    centres[np.arange(n) // WIDE, :, np.arange(n) % WIDE] = points
    chain, tip_centre = np.empty(n + 1, np.int64), np.empty(axes, np.float32)
    _chain(centres, weights.copy(), weights.min(), np.arange(n), chain, tip_centre, children, costs)
    order = np.argsort(costs[n:], kind="stable")
    return np.concatenate([np.arange(n), n + np.argsort(order)])[children[order]]


@inlined
def _nearest(
    centres: np.ndarray, size: np.ndarray, least: float, chain: np.ndarray, tip_centre: np.ndarray
) -> tuple[float, int]:
    """The cheapest partner of the chain's tip: |a| |b| / (|a| + |b|) * squared distance."""
    tip, previous = chain[-1], chain[-2] if len(chain) > 1 else -1
    for axis in range(len(tip_centre)):
        tip_centre[axis] = centres[tip // WIDE, axis, tip % WIDE]
    # No partner is lighter than `least`, so most blocks are ruled out by distance alone.
    reach = 1.000001 * (size[tip] + least) / (size[tip] * least)
    best, nearest = np.inf, tip
    for first in range(0, len(size), WIDE):
        squares = spread(np.float32(0))
        for axis in range(len(tip_centre)):
            gaps = load(centres, first * len(tip_centre) + axis * WIDE) - tip_centre[axis]
            squares = squares + gaps * gaps
        hopeful = first + first_at_most(squares, spread(np.float32(best * reach)))
        for other in range(hopeful, min(first + WIDE, len(size))):
            factor = size[tip] * size[other] / (size[tip] + size[other])
            cost = lane_of(squares, other - first) * factor
            if cost < best or (cost == best and other == previous):
                is_behind = False  # rounding must not lead the chain back into itself
                for link in range(len(chain)):
                    is_behind |= chain[link] == other
                if other == previous or not is_behind:
                    best, nearest = cost, other
    return best, nearest


@kernel
def _chain(
    centres: np.ndarray,
    size: np.ndarray,
    least: float,
    node: np.ndarray,
    chain: np.ndarray,
    tip_centre: np.ndarray,
    children: np.ndarray,
    costs: np.ndarray,
) -> None:
    """The nearest-neighbour chain, with the live clusters packed at the front.

    `centres` is blocks by axes by the clusters of a block.
    """
    n = live = len(size)
    length = 0
    while live > 1:
        if length == 0:
            chain[0], length = 0, 1
        tip = chain[length - 1]
        best, nearest = _nearest(centres, size[:live], least, chain[:length], tip_centre)
        if length == 1 or nearest != chain[length - 2]:
            chain[length] = nearest
            length += 1
            continue
        kept, gone, union = min(tip, nearest), max(tip, nearest), 2 * n - live
        children[union - n, 0], children[union - n, 1] = node[kept], node[gone]
        costs[union] = max(best, max(costs[node[kept]], costs[node[gone]]))
        live, length = live - 1, length - 2
        pull = size[gone] / (size[kept] + size[gone])
        for axis in range(len(tip_centre)):
            one, other = (kept // WIDE, axis, kept % WIDE), (gone // WIDE, axis, gone % WIDE)
            centres[one] += pull * (centres[other] - centres[one])
            centres[other] = centres[live // WIDE, axis, live % WIDE]
        size[kept], node[kept] = size[kept] + size[gone], union
        size[gone], node[gone] = size[live], node[live]
        for link in range(length):
            if chain[link] == live:
                chain[link] = gone

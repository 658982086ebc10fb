"""The tree whose cuts start the refinement: Ward's method on principal components."""

import numpy as np

from habos_core.cluster.plus.table import EncodedTable
from habos_core.runtime.kernel import kernel

COMPONENTS = 24
SPARE_COMPONENTS = 8
POWER_STEPS = 8


def principal_components(table: EncodedTable) -> np.ndarray:
    """Rows on the leading axes of the one-hot table, by subspace iteration.

    A missing cell sits at its column's mean. Each axis is shrunk by how little it stands out
    from the first one left out, which stands for the noise.
    """
    shares, observed = table.shares[:, None], table.is_observed[:, None]

    def project(axes: np.ndarray) -> np.ndarray:
        return table.row_sums((axes - table.column_sums(axes * shares)[table.column]) * observed)

    # Items are in canonical order, so a fixed start depends on the table's content alone.
    axes = np.random.default_rng(0).standard_normal((len(shares), COMPONENTS + SPARE_COMPONENTS))
    for _ in range(POWER_STEPS):
        counts = table.counts(project(axes))
        axes = np.linalg.qr(counts - shares * table.column_sums(counts)[table.column])[0]
    points = project(axes)
    variances, rotation = np.linalg.eigh(points.T @ (points * table.weights[:, None]))
    variances, points = np.maximum(variances[::-1], 1e-300), points @ rotation[:, ::-1]
    noise = variances[COMPONENTS] if len(variances) > COMPONENTS else 0
    return (points * np.sqrt(np.maximum(1 - noise / variances, 0)))[:, :COMPONENTS]


def ward_tree(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The merged nodes, lowest first. Unlike scipy's, this takes weights and no n x n matrix."""
    n = len(points)
    children, costs = np.empty((n - 1, 2), np.int64), np.zeros(2 * n - 1)
    centres, chain = np.array(points.T, np.float32, order="C"), np.empty(n + 1, np.int64)
    _chain(centres, weights.copy(), np.arange(n), chain, np.empty(n, np.float32), children, costs)
    order = np.argsort(costs[n:], kind="stable")
    return np.concatenate([np.arange(n), n + np.argsort(order)])[children[order]]


@kernel
def _chain(
    centres: np.ndarray,
    size: np.ndarray,
    node: np.ndarray,
    chain: np.ndarray,
    squares: np.ndarray,
    children: np.ndarray,
    costs: np.ndarray,
) -> None:
    """The nearest-neighbour chain, with the live clusters packed at the front."""
    n = live = len(size)
    length = 0
    while live > 1:
        if length == 0:
            chain[0], length = 0, 1
        tip = chain[length - 1]
        squares[:live] = 0
        for axis in range(len(centres)):
            along, own = centres[axis], centres[axis, tip]
            for other in range(live):
                squares[other] += (along[other] - own) * (along[other] - own)
        for link in range(length):  # rounding must not lead the chain back into itself
            if link != length - 2:
                squares[chain[link]] = np.inf
        best, nearest = np.inf, tip
        for other in range(live):
            cost = squares[other] * (size[tip] * size[other] / (size[tip] + size[other]))
            if cost < best or (cost == best and length > 1 and other == chain[length - 2]):
                best, nearest = cost, other
        if length == 1 or nearest != chain[length - 2]:
            chain[length] = nearest
            length += 1
            continue
        kept, gone, union = min(tip, nearest), max(tip, nearest), 2 * n - live
        children[union - n, 0], children[union - n, 1] = node[kept], node[gone]
        costs[union] = max(best, costs[node[kept]], costs[node[gone]])
        live, length = live - 1, length - 2
        pull = size[gone] / (size[kept] + size[gone])
        for axis in range(len(centres)):
            centres[axis, kept] += pull * (centres[axis, gone] - centres[axis, kept])
            centres[axis, gone] = centres[axis, live]
        size[kept], node[kept] = size[kept] + size[gone], union
        size[gone], node[gone] = size[live], node[live]
        for link in range(length):
            if chain[link] == live:
                chain[link] = gone

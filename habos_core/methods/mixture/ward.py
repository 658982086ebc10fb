"""Ward's tree of weighted points. Unlike SciPy's, it takes weights and needs no n x n matrix."""

import numpy as np

from habos_core.methods.runtime.kernel import inlined, kernel


def ward_tree(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The merged nodes, lowest first."""
    n, centres = len(points), np.zeros((-(-points.shape[1] // 4) * 4, len(points)), np.float32)
    centres[: points.shape[1]] = points.T
    children, costs = np.empty((n - 1, 2), np.int64), np.zeros(2 * n - 1)
    _chain(centres, weights.copy(), weights.min(), np.arange(n), children, costs)
    order = np.argsort(costs[n:], kind="stable")
    return np.concatenate([np.arange(n), n + np.argsort(order)])[children[order]]


@inlined
def _squared_distances(centres: np.ndarray, tip: int, live: int, squares: np.ndarray) -> None:
    """Four axes at a time, so that `squares` is read and written less often."""
    for other in range(live):
        squares[other] = 0
    for group in range(len(centres) // 4):
        i = 4 * group
        w, x, y, z = centres[i, tip], centres[i + 1, tip], centres[i + 2, tip], centres[i + 3, tip]
        for other in range(live):
            a, b = centres[i, other] - w, centres[i + 1, other] - x
            c, d = centres[i + 2, other] - y, centres[i + 3, other] - z
            squares[other] = squares[other] + a * a + b * b + c * c + d * d


@inlined
def _nearest(
    squares: np.ndarray, size: np.ndarray, least: float, chain: np.ndarray
) -> tuple[float, int]:
    """The cheapest partner of the chain's tip: |a| |b| / (|a| + |b|) * squared distance."""
    tip, previous = chain[-1], chain[-2] if len(chain) > 1 else -1
    # No partner is lighter than `least`, so most are ruled out by distance alone.
    reach = 1.000001 * (size[tip] + least) / (size[tip] * least)
    best, bound, nearest = np.inf, np.float32(np.inf), tip
    for other in range(len(size)):
        if squares[other] <= bound:
            cost = squares[other] * (size[tip] * size[other] / (size[tip] + size[other]))
            if cost < best or (cost == best and other == previous):
                is_behind = False  # rounding must not lead the chain back into itself
                for link in range(len(chain)):
                    is_behind |= chain[link] == other
                if other == previous or not is_behind:
                    best, bound, nearest = cost, np.float32(cost * reach), other
    return best, nearest


@kernel
def _chain(
    centres: np.ndarray,
    size: np.ndarray,
    least: float,
    node: np.ndarray,
    children: np.ndarray,
    costs: np.ndarray,
) -> None:
    """The nearest-neighbour chain. `centres` is axes by clusters, with the live ones in front."""
    n = live = len(size)
    chain, length, squares = np.empty(n + 1, np.int64), 0, np.empty(n, np.float32)
    while live > 1:
        if length == 0:
            chain[0], length = 0, 1
        tip = chain[length - 1]
        _squared_distances(centres, tip, live, squares)
        best, nearest = _nearest(squares, size[:live], least, chain[:length])
        if length == 1 or nearest != chain[length - 2]:
            chain[length] = nearest
            length += 1
            continue
        kept, gone, union = min(tip, nearest), max(tip, nearest), 2 * n - live
        children[union - n, 0], children[union - n, 1] = node[kept], node[gone]
        costs[union] = max(best, max(costs[node[kept]], costs[node[gone]]))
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

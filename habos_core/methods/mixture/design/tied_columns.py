"""Finds columns that repeat another: an age and its band, a city and its region, a near copy.

The model takes columns as independent inside a cluster, so it would make clusters of such a pair.
Two columns are tied if they still tell much about each other inside the clusters that the other
columns show. Columns that agree because of the clusters then tell nothing.
"""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import xlogy

from habos_core.methods.labels import cut_tree
from habos_core.methods.mixture.constants import (
    COPIED,
    DECISIVE_NATS,
    MAX_COPIES,
    TIED,
    USUAL_CLUSTERS,
)
from habos_core.methods.mixture.design.association import MAX_COLUMNS, Crosstabs
from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.initialisation import principal_components
from habos_core.methods.mixture.ward import ward_tree


def tied_families(table: DesignMatrix, measurements: list[int]) -> list[list[int]]:
    """Columns by their position in the input. In each family, the first stands for the others."""
    if not 2 < table.width <= MAX_COLUMNS or len(table) <= USUAL_CLUSTERS:
        return []
    position = np.r_[pd.unique(table.items.column), measurements].astype(int)
    families: dict[int, list[int]] = {}
    for gone, kept in _stand_ins(table, Crosstabs.of(table), position).items():
        families.setdefault(int(position[kept]), []).append(int(position[gone]))
    return [[kept, *sorted(families[kept])] for kept in sorted(families)]


def _stand_ins(table: DesignMatrix, crosstabs: Crosstabs, position: np.ndarray) -> dict[int, int]:
    """For each column to leave out, the one that stands for it, numbered as in `crosstabs`.

    Where half of the columns or more would go, they are the table's structure, and all stay.
    """
    shared, width = crosstabs.beyond_chance, crosstabs.codes.shape[1]
    unexplained = np.maximum(np.diag(crosstabs.information) - crosstabs.information, 0)
    # explained[a, b] is the share of b that a tells
    explained = (shared >= DECISIVE_NATS) * shared / np.maximum(shared + unexplained, 1e-100)
    # A copy or a coarser form can tell no more about the other columns than its original does.
    is_number = np.arange(width) >= table.n_columns
    rank = np.argsort(np.lexsort((position, -shared.sum(axis=1).round(6), ~is_number)))
    # The finer of two stays: it tells more of the other, by these steps, than the other of it.
    step = np.digitize(explained, [TIED, COPIED])
    yields = (step > step.T) | ((step == step.T) & (step > 0) & (rank[:, None] < rank))
    # A column that a few others all but fix is tied without a test. Clusters would fix many.
    is_copied = (explained >= COPIED) & ((explained >= COPIED).sum(axis=0) <= MAX_COPIES)
    explained, pilot = explained * yields, cache(lambda: _pilot(table, crosstabs))
    stand_in: dict[int, int] = {}
    for gone in np.argsort(-explained.max(axis=0, initial=0), kind="stable").tolist():
        kept = int(explained[:, gone].argmax())
        if explained[kept, gone] and (
            is_copied[kept, gone] or _is_tied(crosstabs, pilot(), kept, gone, [*stand_in])
        ):
            stand_in = {a: kept if b == gone else b for a, b in stand_in.items()} | {gone: kept}
            explained[gone] = 0
    return stand_in if 2 * len(stand_in) < width else {}


def _pilot(table: DesignMatrix, crosstabs: Crosstabs) -> tuple[np.ndarray, np.ndarray]:
    """Naive Bayes on a cut of Ward's tree, with each row left out.

    Returns the log-probability of each cell, rows by columns by strata, and of each whole row.
    """
    part = table.take(np.arange(len(crosstabs.codes)))[0]
    tree = ward_tree(principal_components(part), part.weights)
    strata = pd.factorize(cut_tree(tree, USUAL_CLUSTERS))[0]
    members = np.eye(strata.max() + 1)[strata]
    counts = crosstabs.one_hot.T @ (members * part.weights[:, None])
    totals, codes = crosstabs.by_column(counts), crosstabs.codes
    itself = (members * part.units[:, None])[:, None]
    shares = counts.sum(axis=1) / np.maximum(totals.sum(axis=1), 1e-100)[crosstabs.column]
    smoothed = np.maximum(counts[codes] - itself, 0) + shares[codes, None] + 1e-100
    cells = np.log(smoothed / (np.maximum(totals - itself, 0) + 1)) * (codes >= 0)[:, :, None]
    return cells, cells.sum(axis=1) + np.log(part.weights @ members)


def _is_tied(
    crosstabs: Crosstabs, pilot: tuple[np.ndarray, ...], one: int, other: int, unheard: list[int]
) -> bool:
    """Inside the strata that the rest of the columns choose. A shuffle in each gives chance."""
    overall = crosstabs.beyond_chance
    thirds = np.delete(overall[[one, other]].min(axis=0), unheard)
    if thirds.max() >= COPIED * overall[one, other]:  # a common cause
        return False
    cells, rows = pilot
    answers = (crosstabs.codes[:, [one, other]] >= 0).all(axis=1)
    strata = (rows - cells[:, [one, other, *unheard]].sum(axis=1)).argmax(axis=1)[answers]
    (a, b), weights = crosstabs.codes[answers][:, [one, other]].T, crosstabs.weights[answers]

    def entropy(*columns: np.ndarray) -> float:
        cell = np.ravel_multi_index([strata, *columns], [x.max() + 1 for x in (strata, *columns)])
        counts = np.bincount(pd.factorize(cell)[0], weights)
        return -float(xlogy(counts, counts).sum())

    shuffled = np.empty_like(b)
    shuffled[np.argsort(strata, kind="stable")] = b[
        np.lexsort((np.random.default_rng(0).random(len(b)), strata))
    ]
    apart = entropy(a, shuffled)
    shared = apart - entropy(a, b)
    return shared >= max(DECISIVE_NATS, TIED * (apart - max(entropy(a), entropy(b))))

"""Indices that compare a partition with known classes. Higher is better for all.

They equal scikit-learn's, whose import alone would take half of each scoring job of a study.
"""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import entr, gammaln

TITLES = {"ari": "ARI", "nmi": "NMI", "accuracy": "accuracy", "purity": "purity"}
TITLES |= {"rand": "Rand index", "ami": "AMI", "pair_f1": "pair F1"}
HEADLINE = ["ari", "nmi", "accuracy"]  # reported side by side, whichever index ranks the methods


def pair_counts(one: np.ndarray, other: np.ndarray) -> tuple[int, int, int, int]:
    """Pairs of rows together in both partitions, in the one, in the other; and all pairs.

    Labels are codes from 0.
    """
    joint = one.astype(np.int64) * (int(other.max()) + 1) + other
    is_small = joint.max() < 8 * len(joint)
    cells = np.bincount(joint) if is_small else np.unique(joint, return_counts=True)[1]
    sizes = (cells, np.bincount(one), np.bincount(other), np.array([len(one)]))
    both, first, second, every = (int(size @ (size - 1)) // 2 for size in sizes)
    return both, first, second, every


def ari(one: np.ndarray, other: np.ndarray) -> float:
    both, first, second, every = pair_counts(one, other)
    room = every * (first + second) - 2 * first * second
    return 2 * (every * both - first * second) / room if room else 1.0


def external_indices(classes: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Rows of unknown class, coded -1, are left out."""
    classes, labels = (pd.factorize(each[classes >= 0], sort=True)[0] for each in (classes, labels))
    table = np.zeros((classes.max() + 1, labels.max() + 1), int)
    np.add.at(table, (classes, labels), 1)
    both, first, second, every = pair_counts(classes, labels)
    nmi, ami = _mutual_information(table)
    return {
        "ari": ari(classes, labels),
        "nmi": nmi,
        "accuracy": _most_matched(table) / len(labels),
        "purity": float(table.max(axis=0).sum() / len(labels)),
        "rand": 1 - (first + second - 2 * both) / every if every else 1.0,
        "ami": ami,
        "pair_f1": 2 * both / (first + second) if first + second else 1.0,
    }


def _most_matched(table: np.ndarray) -> int:
    """The rows in the best pairing of classes with clusters. scipy.optimize is slow to import."""
    from scipy.sparse import csgraph, csr_array

    pairs = csgraph.min_weight_full_bipartite_matching(csr_array(table + 1), maximize=True)
    return int(table[pairs].sum())


def _mutual_information(table: np.ndarray) -> tuple[float, float]:
    """Normalised by the mean of the two entropies, and also adjusted for chance."""
    if np.count_nonzero(table) == min(table.shape) == max(table.shape):
        return 1.0, 1.0
    if min(table.shape) == 1:
        return 0.0, 0.0
    n, margins = table.sum(), (table.sum(axis=1), table.sum(axis=0))
    mean_entropy = sum(entr(sizes / n).sum() for sizes in margins) / 2
    information = max(2 * mean_entropy - entr(table[table > 0] / n).sum(), 0)
    log_factorial, expected = gammaln(np.arange(n + 1) + 1), 0.0
    # A class of a rows and a cluster of b share a hypergeometric number of them.
    for (a, classes), (b, clusters) in product(*(Counter(sizes).items() for sizes in margins)):
        shared = np.arange(max(1, a + b - n), min(a, b) + 1)
        log_chance = log_factorial[[a, b, n - a, n - b]].sum() - log_factorial[n]
        log_chance -= log_factorial[[shared, a - shared, b - shared, n - a - b + shared]].sum(
            axis=0
        )
        gain = shared / n * np.log(n * shared / (a * b))
        expected += classes * clusters * (gain @ np.exp(log_chance))
    adjusted = (information - expected) / (mean_entropy - expected)
    return float(information / mean_entropy), float(adjusted)

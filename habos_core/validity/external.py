"""Indices that compare a partition with known classes. Higher is better for all."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

TITLES = {"ari": "ARI", "nmi": "NMI", "accuracy": "accuracy", "purity": "purity"}
TITLES |= {"rand": "Rand index", "ami": "AMI", "pair_f1": "pair F1"}
HEADLINE = ["ari", "nmi", "accuracy"]  # reported side by side, whichever index ranks the methods


def pair_counts(one: np.ndarray, other: np.ndarray) -> tuple[int, int, int, int]:
    """Pairs of rows together in both partitions, in the one, in the other; and all pairs.

    Labels are codes from 0. A study's stability compares every two orders, so it needs this
    without the cost of scikit-learn's checks.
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
    classes, labels = classes[classes >= 0], labels[classes >= 0]
    labels = np.unique(labels, return_inverse=True)[1]
    table = metrics.cluster.contingency_matrix(classes, labels)
    both, first, second, every = pair_counts(classes, labels)
    return {
        "ari": ari(classes, labels),
        "nmi": float(metrics.normalized_mutual_info_score(classes, labels)),
        "accuracy": float(table[linear_sum_assignment(table, maximize=True)].sum() / len(labels)),
        "purity": float(table.max(axis=0).sum() / len(labels)),
        "rand": 1 - (first + second - 2 * both) / every if every else 1.0,
        "ami": float(metrics.adjusted_mutual_info_score(classes, labels)),
        "pair_f1": 2 * both / (first + second) if first + second else 1.0,
    }

"""Every index against another library, or against its definition written out row by row."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations
from math import inf, log, prod

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn import metrics

from habos_core.methods.encoding.inputs import as_table
from habos_core.methods.encoding.items import to_items
from habos_core.methods.validity.counts import Counts
from habos_core.methods.validity.external import external_indices
from habos_core.methods.validity.internal import internal_indices


def entropy_of(rows):
    return sum(stats.entropy(list(Counter(column).values())) for column in rows.T)


def guessed(rows):
    return sum(Fraction(n, len(rows)) ** 2 for column in rows.T for n in Counter(column).values())


def by_definition(X, labels):
    parts, n = [X[labels == label] for label in np.unique(labels)], len(X)
    k, modes = len(parts), [stats.mode(part).mode for part in parts]
    misses = [int((part != mode).sum()) for part, mode in zip(parts, modes, strict=True)]
    spread = [Fraction(miss, len(part)) for miss, part in zip(misses, parts, strict=True)]
    db_star = 0
    for i in range(k):
        apart = min(int((modes[i] != modes[j]).sum()) for j in range(k) if j != i)
        db_star += (spread[i] + max(spread[:i] + spread[i + 1 :])) / apart if apart else inf
    entropy = sum(len(part) / n * entropy_of(part) for part in parts)
    gains = [
        entropy_of(X) - sum(side.mean() * entropy_of(X[side]) for side in (inside, ~inside))
        for inside in (labels == label for label in np.unique(labels))
    ]
    joint = np.array([[len(p) / n * prod((p == row).mean(axis=0)) for p in parts] for row in X])
    penalty = (k * sum(len(set(column)) - 1 for column in X.T) + k - 1) * log(n)
    return {
        "db_star": db_star / k,
        "category_utility": sum(Fraction(len(p), n) * (guessed(p) - guessed(X)) for p in parts) / k,
        "cubage": np.mean(gains) / entropy,
        "entropy": entropy,
        "kmodes_cost": sum(misses),
        "silhouette": metrics.silhouette_score(X, labels, metric="hamming"),
        "bic": penalty - 2 * np.log(joint.sum(axis=1)).sum(),
        "icl": penalty - 2 * np.log(joint[np.arange(n), pd.factorize(labels, True)[0]]).sum(),
    }


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("seed", range(12))
def test_internal_indices(seed, form):
    rng = np.random.default_rng(seed)
    X = rng.integers(rng.integers(2, 5), size=(rng.integers(8, 40), rng.integers(2, 7)))
    labels = np.r_[0, 1, rng.integers(rng.integers(2, 6), size=len(X) - 2)]
    expected = {name: float(value) for name, value in by_definition(X, labels).items()}
    assert internal_indices(Counts(to_items(as_table(form(X))), labels)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(12))
def test_external_indices(seed):
    classes, labels = np.random.default_rng(seed).integers([[3], [seed % 5 + 1]], size=(2, 30))
    pairs = list(combinations(range(30), 2))
    same = [[each[i] == each[j] for i, j in pairs] for each in (classes, labels)]
    information = stats.entropy(np.bincount(classes)) + stats.entropy(np.bincount(labels))
    shared = information - stats.entropy(np.bincount(classes * 5 + labels))
    chance = sum(
        stats.hypergeom.pmf(both, 30, a, b) * both / 30 * log(30 * both / (a * b))
        for a in np.bincount(classes)
        for b in np.bincount(labels)
        for both in range(1, min(a, b) + 1)
    )
    assert external_indices(classes, labels) == pytest.approx(
        {
            "ari": metrics.adjusted_rand_score(classes, labels),
            "rand": metrics.rand_score(classes, labels),
            "nmi": shared / (information / 2),
            "ami": (shared - chance) / (information / 2 - chance),
            "pair_f1": metrics.f1_score(*same),
            "purity": sum(max(Counter(classes[labels == c]).values()) for c in set(labels)) / 30,
            "accuracy": max(
                (np.array(p)[labels] == classes).mean() for p in permutations(range(5))
            ),
        }
    )


def test_rows_of_unknown_class_are_left_out():
    scores = external_indices(np.array([0, 0, 1, 1, -1, -1]), np.array([1, 1, 0, 0, 0, 1]))
    assert scores == pytest.approx(dict.fromkeys(scores, 1))

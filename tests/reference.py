"""Slow, plain versions of the methods, in exact fractions. An absent cell is None."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import inf


def encode(rows, absent="zero", drop_constant=True, weights=None):
    weights = weights or [1] * len(rows)
    columns = []
    for cells in zip(*rows, strict=True):
        counts = Counter()
        for cell, weight in zip(cells, weights, strict=True):
            if cell is not None:
                counts[cell] += weight
        mode = min(counts, key=lambda cell: (-counts[cell], str(cell)), default=None)
        gone = {"zero": [0], "mode": [mode], "none": []}[absent]
        column = [None if cell in gone else cell for cell in cells]
        if not drop_constant or len(set(column)) > 1:
            columns.append(column)
    return [tuple(column[i] for column in columns) for i in range(len(rows))]


def a_and_e(rows):
    columns = [set(cells) for cells in zip(*rows, strict=True)]
    return sum(len(c) == 1 and None not in c for c in columns), sum(len(c) > 1 for c in columns)


def sfd(rows, size=None):
    a, e = a_and_e(rows)
    return 0 if e == 0 else inf if a == 0 else Fraction(e, (size or len(rows)) * a)


def cvisfd(rows, labels, weights=None):
    weights = weights or [1] * len(rows)
    spread, sep = {}, {}
    for label in set(labels):
        inside = [i for i, own in enumerate(labels) if own == label]
        outside = [i for i, own in enumerate(labels) if own != label]
        size = sum(weights[i] for i in inside)
        spread[label] = sfd([rows[i] for i in inside], size) / Fraction(size)
        sep[label] = min(sfd([rows[i], rows[j]]) for i in inside for j in outside)
    total = 0
    for label in spread:
        com = spread[label] + max(spread[other] for other in spread if other != label)
        if com == inf or sep[label] == 0:
            return inf
        total += 0 if sep[label] == inf else com / sep[label]
    return Fraction(total) / len(spread)


def cabosfv_c(rows, threshold):
    clusters, labels = [], []
    for row in rows:
        best, home = min(
            ((sfd([*members, row]), i) for i, members in enumerate(clusters)), default=(inf, None)
        )
        if best > threshold:
            home = len(clusters)
            clusters.append([])
        clusters[home].append(row)
        labels.append(home)
    return labels


def habos_tree(rows, weights=None):
    """With ties in input order: the SFD of each merge, and the labels at each k."""
    weights = weights or [1] * len(rows)
    clusters = [(i,) for i in range(len(rows))]
    keys, heights, levels = {}, [], {}

    def key(pair):
        if pair not in keys:
            members = pair[0] + pair[1]
            union, size = [rows[i] for i in members], sum(weights[i] for i in members)
            height = sfd(union, size)
            among_infinite = Fraction(a_and_e(union)[1], size) if height == inf else 0
            keys[pair] = (height, among_infinite, pair[0][0], pair[1][0])
        return keys[pair]

    while True:
        ranked = sorted(clusters, key=lambda members: -sum(weights[i] for i in members))
        label = {i: number for number, members in enumerate(ranked) for i in members}
        levels[len(clusters)] = [label[i] for i in range(len(rows))]
        if len(clusters) == 1:
            return heights, levels
        pair = min(combinations(clusters, 2), key=key)
        heights.append(key(pair)[0])
        clusters = sorted([*(c for c in clusters if c not in pair), tuple(sorted(sum(pair, ())))])

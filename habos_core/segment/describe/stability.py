"""Subsample stability: how well an answer comes back when part of the rows is clustered alone."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.errors import InputError
from habos_core.methods.base import check_k
from habos_core.methods.encoding.inputs import Table, are_counts
from habos_core.methods.mixture.constants import USUAL_CLUSTERS
from habos_core.methods.mixture.refit import refit
from habos_core.methods.runtime.threads import map_in_threads, one_blas_thread
from habos_core.segment.describe.sample import Sample, take

SHARE, MAX_ROWS = 0.8, 4000
# Large parts cost more and vary less, so there are fewer: as many as hold this number of cells.
MIN_REFITS, MAX_REFITS, CELLS_IN_ALL = 4, 10, 320_000
# If the first refits all find the same k, each at an ARI above this, more would tell nothing.
FIRST_REFITS, ALIKE = 5, 0.95
# What the mean ARI, and the share of refits that find the same k, must both reach.
# summary.json stores these words; people are shown "stable" for "firm".
VERDICTS = {"firm": 0.85, "fairly firm": 0.6, "not firm": -np.inf}


class Subsample(NamedTuple):
    rows: np.ndarray  # places in the sample
    weights: np.ndarray
    are_counts: bool


class Refit(NamedTuple):
    k: int
    labels: np.ndarray  # its answer
    partitions: dict[int, np.ndarray]  # its labels at each k, whichever it chose


def subsample_stability(
    estimator: Any,
    sample: Sample,
    partitions: dict[int, np.ndarray],
    rivals: Iterable[int],
    fit: partial[Any],
) -> tuple[dict[str, Any] | None, pd.Series]:
    """The answer's stability, and the mean ARI at the k of `partitions`, the sample's labels.

    `fit(X, sample_weight)` fits as `estimator` was fitted. The first result is None if no part
    can be clustered as asked, as when k is near the number of rows.
    """
    k = estimator.n_clusters_
    refitter, parts = _refitter(estimator, fit, [*partitions], rivals), _subsamples(sample)
    refits: list[tuple[Subsample, Refit]] = []

    def agreement(part: Subsample, again: Refit) -> float:
        return _ari(_contingency(partitions[k], again.labels, part), part)

    for some in (parts[:FIRST_REFITS], parts[FIRST_REFITS:]):
        with warnings.catch_warnings(action="ignore"), one_blas_thread():
            found = map_in_threads(
                partial(_refit, refitter, sample),
                some,
                "Refitting on subsamples",
                sample.features.size,
            )
        refits += [(part, each) for part, each in zip(some, found, strict=True) if each]
        if all(found) and all(each.k == k and agreement(p, each) > ALIKE for p, each in refits):
            break
    by_k = pd.DataFrame(
        {
            level: _ari(_contingency(partitions[level], labels, part), part)
            for level, labels in ({k: each.labels} | each.partitions).items()
            if level in partitions
        }
        for part, each in refits
    ).mean()
    if not refits:
        return None, by_k.astype(float)
    same_k = sum(each.k == k for _, each in refits)
    mean_ari = float(np.mean([agreement(*each) for each in refits]))
    reached = min(mean_ari, same_k / len(refits))
    overlaps = [_jaccard(_contingency(partitions[k], each.labels, part)) for part, each in refits]
    jaccard = pd.concat(overlaps, axis=1).mean(axis=1).reindex(range(k))
    return {
        "verdict": next(word for word, least in VERDICTS.items() if reached >= least),
        "refits": len(refits),
        "rows_per_refit": round(np.mean([_respondents(part) for part, _ in refits])),
        "mean_ari": mean_ari,
        "same_k": same_k,
        "cluster_jaccard": [None if np.isnan(value) else value for value in jaccard],
    }, by_k


def _refitter(
    estimator: Any, fit: partial[Any], ks: list[int], rivals: Iterable[int]
) -> Callable[[Table, np.ndarray], Refit]:
    """High k cost HABOS+ most of a fit, so its refits stop above the answer and its rivals."""
    k, given = estimator.n_clusters_, fit.keywords.get("n_clusters")
    is_model = hasattr(estimator, "_posterior")
    top = max([k + 1, *rivals]) if is_model else max(ks)
    ks = [each for each in ks if each <= top]

    def search_only(X: Table, weights: np.ndarray) -> Refit:
        params = {
            name: fit.keywords[name] for name in {"kinds", "response_style"} & {*fit.keywords}
        }
        best, labels = refit(X, weights, ks, estimator._top, **params)
        check_k(given or best, max(labels))
        return Refit(given or best, labels[given or best], labels)

    def whole_fit(X: Table, weights: np.ndarray) -> Refit:
        again, cuts = fit(X, weights, **({"max_clusters": max(ks)} if is_model else {})), {}
        for each in ks if hasattr(again, "cut") else []:
            with suppress(InputError):  # the part has fewer distinct rows
                cuts[each] = again.cut(each)
        return Refit(again.n_clusters_, again.labels_, cuts)

    # Only a whole fit looks for the small clusters that the search misses.
    return search_only if is_model and (given or k == estimator.scores_.idxmin()) else whole_fit


def _subsamples(sample: Sample) -> list[Subsample]:
    """It is respondents that are drawn: a row with its survey weight, or one of a row's count."""
    rng, weights, n = np.random.default_rng(0), sample.weights, len(sample.rows)
    size, in_file_order = min(int(SHARE * n), MAX_ROWS), np.argsort(sample.rows)
    count = np.clip(
        CELLS_IN_ALL // max(sample.features.size * size // n, 1), MIN_REFITS, MAX_REFITS
    )
    has_counts = are_counts(weights) and 1 < weights.max() < 2**53

    def draw() -> Subsample:
        if has_counts:  # a factor that all counts share stands for copies of the whole table
            counts = weights.astype(np.int64)
            copies = np.gcd.reduce(counts) if n > USUAL_CLUSTERS else 1
            kept = float(copies) * rng.binomial(counts // copies, min(SHARE, MAX_ROWS / n))
        else:
            kept = weights * np.isin(np.arange(n), rng.choice(n, size, replace=False))
        rows = in_file_order[kept[in_file_order] > 0]  # CABOSFV_C depends on the order
        return Subsample(rows, kept[rows], has_counts)

    return [draw() for _ in range(count)]


def _respondents(part: Subsample) -> float:
    return part.weights.sum() if part.are_counts else len(part.rows)


def _refit(
    fit: Callable[[Table, np.ndarray], Refit], sample: Sample, part: Subsample
) -> Refit | None:
    try:
        return fit(take(sample.features, part.rows), part.weights)
    except InputError:
        return None


def _contingency(labels: np.ndarray, refitted: np.ndarray, part: Subsample) -> sparse.coo_array:
    return sparse.csr_array((part.weights, (labels[part.rows], refitted))).tocoo()


def _jaccard(shared: sparse.coo_array) -> pd.Series:
    """For each cluster, its highest Jaccard index with a cluster of the refit."""
    either = shared.sum(axis=1)[shared.row] + shared.sum(axis=0)[shared.col] - shared.data
    return pd.Series(shared.data / either).groupby(shared.row).max()


def _ari(shared: sparse.coo_array, part: Subsample) -> float:
    """The adjusted Rand index, where a pair of respondents counts by its weights' product."""
    if shared.nnz == len({*shared.row}) == len({*shared.col}):
        return 1.0
    with_itself = part.weights.sum() if part.are_counts else part.weights @ part.weights
    sizes = (shared.data, shared.sum(axis=1), shared.sum(axis=0), shared.sum())
    both, first, second, every = (np.sum(size**2) - with_itself for size in sizes)
    return float(
        2 * (every * both - first * second) / (every * (first + second) - 2 * first * second)
    )

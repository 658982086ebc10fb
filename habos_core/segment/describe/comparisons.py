"""Tests whether the clusters differ in the columns that were kept out.

Clustered columns get no test: the clusters were chosen to differ in them.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc

from habos_core.methods.encoding.items import class_codes
from habos_core.methods.validity.external import external_indices
from habos_core.methods.validity.holm import holm
from habos_core.segment.describe.design_variance import rao_scott, rao_scott_of_scores
from habos_core.segment.weights import effective_rows

# Cochran's rule: the chi-squared law holds if at most a fifth of the expected counts are below 5.
MIN_EXPECTED, MAX_SMALL_SHARE = 5, 0.2


def compare(
    kept_out: pd.DataFrame, labels: np.ndarray, weights: np.ndarray, are_counts: bool
) -> list[dict[str, Any]]:
    """A record for each column that varies, the largest effect first, with Holm's correction.

    With survey weights, the tests are design-based.
    """
    records = []
    for name, column in kept_out.items():
        rows = np.flatnonzero(column.notna().to_numpy() & (labels >= 0))
        is_category = column.dtype == "category"
        cells = (column.array.codes if is_category else column.to_numpy())[rows]
        values, clusters = pd.factorize(cells, sort=True)[0], pd.factorize(labels[rows], True)[0]
        if len(rows) and values.any() and clusters.any():
            worth, squares = weights[rows].astype(float), None
            if not are_counts:
                squares = sparse.csr_array(((worth / worth.sum()) ** 2, (clusters, values)))
                worth *= effective_rows(worth) / worth.sum()
            counts = sparse.csr_array((worth, (clusters, values)))
            test = _chi_squared if is_category and not column.array.ordered else _kruskal_wallis
            record = test(counts, squares)
            p_value = float(chdtrc(record["df"], record["statistic"]))
            records.append({"column": name, **record, "p_value": p_value})
    adjusted = holm(np.array([record["p_value"] for record in records])).tolist()
    records = [record | {"p_adjusted": p} for record, p in zip(records, adjusted, strict=True)]
    return sorted(records, key=lambda record: -record["effect_size"])


def agreement(classes: pd.Series | None, labels: np.ndarray) -> dict[str, float]:
    """The external indices over the rows that have both a class and a cluster."""
    if classes is None:
        return {}
    codes = np.where(labels >= 0, class_codes(classes), -1)
    return external_indices(codes, labels) if codes.max() >= 0 else {}


def _chi_squared(counts: sparse.csr_array, squares: sparse.csr_array | None) -> dict[str, Any]:
    """Pearson's test of a table of clusters by categories, with Cramér's V.

    `squares` is the same table of a survey's squared weights, where the weights sum to 1.
    """
    sizes, totals, cells = counts.sum(axis=1), counts.sum(axis=0), counts.tocoo()
    n = sizes.sum()
    phi_squared = max((cells.data / sizes[cells.row] * cells.data / totals[cells.col]).sum() - 1, 0)
    small = np.searchsorted(np.sort(totals), MIN_EXPECTED * n / sizes).sum()
    plain = n, (len(sizes) - 1) * (len(totals) - 1)
    factor, df = plain if squares is None else rao_scott(counts / n, squares)
    return {
        "test": "chi-squared" if squares is None else "Rao-Scott chi-squared",
        "statistic": float(factor * phi_squared),
        "df": df,
        "effect": "Cramér's V",
        "effect_size": float(np.sqrt(phi_squared / (min(counts.shape) - 1))),
        "few_rows": bool(small > MAX_SMALL_SHARE * len(sizes) * len(totals)),
    }


def _kruskal_wallis(counts: sparse.csr_array, squares: sparse.csr_array | None) -> dict[str, Any]:
    """The test on mid-ranks, for clusters by rising values. Epsilon is the root of H / (n - 1)."""
    sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
    n = sizes.sum()
    ranks = (np.cumsum(totals) - totals / 2) / n - 0.5
    ranks /= np.sqrt(totals @ ranks**2 / n)
    explained = ((counts @ ranks) ** 2 / sizes).sum() / n
    plain = max(n - 1, 0), len(sizes) - 1
    factor, df = plain if squares is None else rao_scott_of_scores(counts / n, squares, ranks)
    return {
        "test": "Kruskal-Wallis" if squares is None else "Rao-Scott Kruskal-Wallis",
        "statistic": float(factor * explained),
        "df": df,
        "effect": "epsilon",
        "effect_size": float(np.sqrt(explained)),
        "few_rows": bool(sizes.min() < MIN_EXPECTED),
    }

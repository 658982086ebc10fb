"""Design-based variances of the differences between clusters, under survey weights.

Rows are taken as independent draws, with no strata or sampling units. Kish's effective size is too
large where the weights depend on the column, so variances are linearised. A linearised variance is
too small where a cluster happens to lack a rare value. So each is also worked out as if the squared
weights were spread alike over the values in every cluster, and the larger of the two counts.
"""

import numpy as np
import pandas as pd
from scipy import sparse


def rao_scott(shares: sparse.csr_array, squares: sparse.csr_array) -> tuple[float, float]:
    """The factor that makes Pearson's phi-squared a chi-squared, and its degrees of freedom.

    This is Rao and Scott's second-order correction. Both tables are clusters by values, and hold
    the sums of the weights and of their squares, on the scale where all weights sum to 1.
    """
    (of_cluster, cluster_excess), (of_value, value_excess) = (
        _contrasts(shares.sum(axis=axis)) for axis in (1, 0)
    )
    by_cluster, by_value, total = squares.sum(axis=1), squares.sum(axis=0), squares.sum()
    margins = total**2 + cluster_excess @ by_cluster**2 + value_excess @ by_value**2
    linearised = (
        of_cluster @ squares @ of_value,
        margins + cluster_excess @ squares.power(2) @ value_excess,
    )
    spread_alike = (
        (of_cluster @ by_cluster) * (of_value @ by_value) / total,
        margins + (cluster_excess @ by_cluster**2) * (value_excess @ by_value**2) / total**2,
    )
    return _satterthwaite(linearised, spread_alike)


def rao_scott_of_scores(
    shares: sparse.csr_array, squares: sparse.csr_array, scores: np.ndarray
) -> tuple[float, float]:
    """The same for the share of the variance that the clusters explain, of standardised scores."""
    of_cluster, excess = _contrasts(shares.sum(axis=1))
    linearised = squares @ scores**2
    spread_alike = squares.sum(axis=1) / squares.sum() * linearised.sum()
    return _satterthwaite(
        *((of_cluster @ x, x.sum() ** 2 + excess @ x**2) for x in (linearised, spread_alike))
    )


def standard_error(
    in_cluster: pd.Series, in_all: pd.Series, share: pd.Series, share_of_squares: pd.Series
) -> pd.Series:
    """Of a cluster's mean or share, as it scatters around that of all rows.

    `in_cluster` and `in_all` sum (weight * (value - the overall mean))², where the weights sum
    to 1. The cluster holds `share` of the weights, and `share_of_squares` of their squares.
    With equal weights this is about the standard deviation over the root of the cluster's rows.
    """
    linearised, spread_alike = (
        own * (1 - share) + (in_all - own) * share**2 / (1 - share)
        for own in (in_cluster, in_all * share_of_squares)
    )
    return np.sqrt(np.maximum(linearised, spread_alike).clip(0)) / share


def _contrasts(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each category's standardised indicator: its squared length, and the square of that less 1.

    The inner product of two different categories' indicators is -1.
    """
    return 1 / shares - 1, (1 / shares - 1) ** 2 - 1


def _satterthwaite(*traces: tuple[float, float]) -> tuple[float, float]:
    """From the traces of a covariance matrix and of its square, for the larger of such matrices."""
    trace, of_square = max(traces)
    return float(trace / of_square), float(trace**2 / of_square)

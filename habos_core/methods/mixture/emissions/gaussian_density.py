"""`Normal.log_density` for EM, with each row left out of its clusters' means and variances.

The inner loops run over a block of rows, so they vectorise for any number of columns and clusters.
"""

import math

import numpy as np

from habos_core.methods.runtime.kernel import inlined, kernel

BLOCK_ROWS = 128


@kernel
def log_density(
    values: np.ndarray,
    left_out: np.ndarray,
    means: np.ndarray,
    sds: np.ndarray,
    heights: np.ndarray,
    variances: np.ndarray,
    mean_leverage: np.ndarray,
    variance_leverage: np.ndarray,
    loadings: np.ndarray,
    precision: np.ndarray,
) -> np.ndarray:
    """Rows by clusters. Parameters are clusters by columns; `precision` is I + loadings' loadings.

    Leaving a share s out stretches a residual r by 1 / (1 - s * mean_leverage), which is exact.
    Out of the variance v it costs s * variance_leverage * (r^2 / v - 1)^2 / 2, to first order.
    """
    (width, factors), densities = loadings.shape, np.empty(left_out.shape)
    cells, along = np.empty((width, BLOCK_ROWS), np.float32), np.empty((factors, BLOCK_ROWS))
    roots, volumes = np.empty((factors, factors, BLOCK_ROWS)), np.empty(BLOCK_ROWS)
    share, density, z = np.empty(BLOCK_ROWS), np.empty(BLOCK_ROWS), np.empty(BLOCK_ROWS)
    for first in range(0, len(values), BLOCK_ROWS):
        rows = min(BLOCK_ROWS, len(values) - first)
        for row in range(rows):
            for column in range(width):
                cells[column, row] = values[np.uint64(first + row), column]
        _factorise(cells, rows, loadings, precision, roots, volumes)
        for cluster in range(len(means)):
            for row in range(rows):
                share[row], density[row] = left_out[first + row, cluster], -volumes[row]
                for factor in range(factors):
                    along[factor, row] = 0
            for column in range(width):
                at = cluster, column
                mean, height, leverage = means[at], heights[at], mean_leverage[at]
                inverse_sd, inverse_variance = 1 / sds[at], 1 / variances[at]
                half_leverage = variance_leverage[at] / 2
                for row in range(rows):
                    residual = cells[column, row] - mean
                    excess = residual * residual * inverse_variance - 1
                    score = residual * inverse_sd / (1 - share[row] * leverage)
                    term = height - share[row] * half_leverage * excess * excess - score * score / 2
                    is_missing = math.isnan(residual)
                    density[row] += 0.0 if is_missing else term
                    z[row] = 0.0 if is_missing else score
                for factor in range(factors):
                    loading = loadings[column, factor]
                    for row in range(rows):
                        along[factor, row] += z[row] * loading
            for factor in range(factors):  # Woodbury's identity, by forward substitution
                for earlier in range(factor):
                    for row in range(rows):
                        along[factor, row] -= along[earlier, row] * roots[factor, earlier, row]
                for row in range(rows):
                    along[factor, row] *= roots[factor, factor, row]
                    density[row] += along[factor, row] ** 2 / 2
            for row in range(rows):
                densities[first + row, cluster] = density[row]
    return densities


@inlined
def _factorise(
    cells: np.ndarray,
    rows: int,
    loadings: np.ndarray,
    precision: np.ndarray,
    roots: np.ndarray,
    volumes: np.ndarray,
) -> None:
    """Each row's Cholesky root of I + W'W over its observed cells' loadings W.

    The roots' diagonals hold reciprocals, and `volumes` their log-determinants.
    """
    for a in range(len(roots)):
        for b in range(a + 1):
            for row in range(rows):
                roots[a, b, row] = precision[a, b]
    for column in range(len(cells)):
        for row in range(rows if len(roots) else 0):
            if math.isnan(cells[column, row]):
                for a in range(len(roots)):
                    for b in range(a + 1):
                        roots[a, b, row] -= loadings[column, a] * loadings[column, b]
    for row in range(rows):
        determinant = 1.0
        for a in range(len(roots)):
            for b in range(a + 1):
                rest = roots[a, b, row]
                for c in range(b):
                    rest -= roots[a, c, row] * roots[b, c, row]
                roots[a, b, row] = 1 / math.sqrt(rest) if a == b else rest * roots[b, b, row]
            determinant /= roots[a, a, row]
        volumes[row] = math.log(determinant)

"""Puts a measurement on a scale that depends on neither its unit nor its far outliers."""

from typing import NamedTuple, Self

import numpy as np

from habos_core.methods.mixture.constants import MAX_DEVIATIONS, MAX_SKEWNESS, SAMPLE_ROWS

MAX_ROUNDS = 100
FAR = 1e6  # in units; squares and cubes of it stay finite


class Scaling(NamedTuple):
    """y = (x - origin) / unit, or log(1 + y) of that. Then (y - mean) / sd, for y within bounds."""

    origin: float
    unit: float  # negative if the long tail is the lower one
    is_logarithmic: bool = False
    low: float = -FAR
    high: float = FAR
    mean: float = 0.0
    sd: float = 1.0

    @classmethod
    def fit(cls, values: np.ndarray, weights: np.ndarray) -> Self | None:
        """None for a constant."""
        x, shares = _distribution(values, weights)
        if len(x) < 2:
            return None
        median = _quantile(x, shares, 0.5)
        plain = cls(median, _typical_distance(x, shares, median, 0.75))._winsorised(x, shares)
        skewness = shares @ plain.apply(x)[0] ** 3
        if skewness < -1e-9:
            plain = cls(median, -plain.unit)._winsorised(x, shares)
        if abs(skewness) <= MAX_SKEWNESS:
            return plain
        start = x[plain._unbounded(x) >= plain.low][0 if plain.unit > 0 else -1]
        unit = np.copysign(_typical_distance(x, shares, start, 0.5), plain.unit)
        return cls(float(start), float(unit), is_logarithmic=True)._winsorised(x, shares)

    def apply(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The standard scores, and by how much the bounds have cut each."""
        y = self._unbounded(x)
        within = np.clip(y, self.low, self.high)
        return (within - self.mean) / self.sd, np.abs(y - within) / self.sd

    def _unbounded(self, x: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            y = np.clip((x - self.origin) / self.unit, -FAR, FAR)
        return np.copysign(np.log1p(np.abs(y)), y) if self.is_logarithmic else y

    def _winsorised(self, x: np.ndarray, shares: np.ndarray) -> Self:
        """The bounds close in until the outliers no longer set the standard deviation."""
        y, low, high = self._unbounded(x), -FAR, FAR
        for _ in range(MAX_ROUNDS):
            y = np.clip(y, low, high)
            mean = float(shares @ y)
            sd = max(float(np.sqrt(shares @ (y - mean) ** 2)), 1 / FAR)
            # Where nearly all values are tied, the rest must not be drawn into the tie.
            reach = max(MAX_DEVIATIONS * sd, 1.0)
            low, high = mean - reach, mean + reach
            if np.abs(y - mean).max() <= 1.001 * reach:
                break
        return self._replace(low=low, high=high, mean=mean, sd=max(sd, reach / 16))


def _distribution(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rising finite values and their shares, whatever the order of the rows."""
    is_counted = np.isfinite(values) & (weights > 0)
    values, weights = values[is_counted], weights[is_counted]
    if len(values) and weights.min() == weights.max():
        x, mass = np.unique(values, return_counts=True)
    else:
        order = np.lexsort((weights, values))
        x, first = np.unique(values[order], return_index=True)
        mass = np.add.reduceat(weights[order], first)
    if len(x) > SAMPLE_ROWS:  # the middle value of each run stands for the run
        first = np.arange(SAMPLE_ROWS) * len(x) // SAMPLE_ROWS
        x, mass = x[first + len(x) // SAMPLE_ROWS // 2], np.add.reduceat(mass, first)
    return x, mass / max(mass.sum(), 1e-300)


def _quantile(rising: np.ndarray, shares: np.ndarray, level: float) -> float:
    reached = np.cumsum(shares) / shares.sum()
    return float((rising[np.searchsorted(reached, [level - 1e-9, level + 1e-9])] / 2).sum())


def _typical_distance(x: np.ndarray, shares: np.ndarray, start: float, level: float) -> float:
    """A quantile of the distances that are not 0."""
    with np.errstate(over="ignore"):
        distances = np.minimum(np.abs(x - start), np.finfo(float).max)
    order = np.argsort(distances, kind="stable")[int(distances.min() == 0) :]
    return _quantile(distances[order], shares[order], level)

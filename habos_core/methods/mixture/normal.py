"""The normal part of a fitted model: how its columns are read, and their density."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from habos_core.methods.encoding.inputs import Table
from habos_core.methods.mixture.constants import MAX_DEVIATIONS
from habos_core.methods.mixture.design.columns import as_numbers, columns_of
from habos_core.methods.mixture.design.ratings import Ratings
from habos_core.methods.mixture.design.scaling import Scaling
from habos_core.methods.runtime.threads import row_slices

# Standard scores are multiples of this, so that a change of unit leaves no rounding error.
GRID = 2.0**-16
NARROWEST_SD = 1e-3  # of a fitted component; below it lies only a spike, which wins a single row


class Standardiser(NamedTuple):
    """Turns measurements, and then ratings less their row's style, into standard scores."""

    measurements: dict[int, Scaling]  # by column
    ratings: Ratings | None = None

    @property
    def columns(self) -> list[int]:
        return [*self.measurements, *(self.ratings.scales if self.ratings else ())]

    def of_columns(self, place: dict[int, int]) -> "Standardiser":
        """For a table of only some columns, each at a new `place`."""
        scalings = {place[old]: each for old, each in self.measurements.items() if old in place}
        if not self.ratings or not any(kept := [old in place for old in self.ratings.scales]):
            return Standardiser(scalings)
        scales = {place[old]: each for old, each in self.ratings.scales.items() if old in place}
        means, sds = (
            tuple(compress(each, kept)) for each in (self.ratings.means, self.ratings.sds)
        )
        return Standardiser(scalings, self.ratings._replace(scales=scales, means=means, sds=sds))

    def read(self, table: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The scores; each row's log-density lost past the bounds; each column's unseen cells."""
        rows, measured = table.shape[0], len(self.measurements)
        scores = np.empty((rows, len(self.columns)), np.float32, "F")
        tails, unseen = np.zeros(rows), np.zeros(table.shape[1], int)
        columns = columns_of(table, list(self.measurements))
        for column, cells, scaling in zip(
            scores.T, columns, self.measurements.values(), strict=False
        ):
            within, beyond = scaling.apply(as_numbers(cells))
            column[:] = np.rint(within / GRID) * GRID
            tails += MAX_DEVIATIONS * np.fmax(beyond, 0)  # the normal's slope at the bound
        if self.ratings:
            answers, unseen[list(self.ratings.scales)] = self.ratings.read(table)
            for piece in row_slices(rows, 20_000):
                scores[piece, measured:] = np.rint(self.ratings.apply(answers[piece]) / GRID) * GRID
        return scores, tails, unseen


class Normal(NamedTuple):
    """In a component, (x - means) / sds has the covariance I + loadings @ loadings.T."""

    means: np.ndarray  # columns by components
    sds: np.ndarray
    log_heights: np.ndarray  # what an observed cell adds at the mean: -log(sd * sqrt(2 pi))
    loadings: np.ndarray  # columns by factors

    def of_columns(self, kept: np.ndarray) -> "Normal":
        """The marginal distribution."""
        return Normal._make(part[kept] for part in self)

    def log_density(self, scores: np.ndarray) -> np.ndarray:
        """Rows by components, of the observed cells alone, by Woodbury's identity."""
        is_observed, loadings = np.isfinite(scores), self.loadings[:, self.loadings.any(axis=0)]
        filled, partial = np.where(is_observed, scores, 0).astype(float), ~is_observed.all(axis=1)
        is_observed, factors = is_observed.astype(float), loadings.shape[1]
        products = (loadings[:, :, None] * loadings[:, None]).reshape(len(loadings), factors**2)
        patterns = np.vstack([np.ones(len(loadings)), is_observed[partial]])
        roots = np.linalg.cholesky(
            np.eye(factors) + (patterns @ products).reshape(len(patterns), factors, factors)
        )
        inverses = np.linalg.inv(roots)
        volumes = np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
        pattern = np.cumsum(partial) * partial
        squares = np.empty((len(scores), self.means.shape[1]))
        along = np.empty((*squares.shape, factors))
        # Squares are multiplied out for speed. For a spike that is exact only around its own mean.
        is_spike = self.sds.min(axis=0) < NARROWEST_SD
        for own in [np.flatnonzero(~is_spike), *np.flatnonzero(is_spike)[:, None]]:
            origin = self.means[:, own] @ is_spike[own]
            x = (filled - origin) * is_observed if origin.any() else filled
            means, scales = self.means[:, own] - origin[:, None], 1 / self.sds[:, own]
            weights = (scales[:, :, None] * loadings[:, None]).reshape(len(scales), -1)
            squares[:, own] = (x * x) @ scales**2 - 2 * x @ (means * scales**2)
            squares[:, own] += is_observed @ (means * scales) ** 2
            sums = x @ weights - is_observed @ (weights * means.repeat(factors, axis=1))
            along[:, own] = sums.reshape(len(x), len(own), factors)
        shared = along @ inverses[pattern].transpose(0, 2, 1)
        squares -= np.einsum("rcf,rcf->rc", shared, shared)
        return np.asarray(is_observed @ self.log_heights - volumes[pattern, None] - squares / 2)

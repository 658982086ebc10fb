"""The normal part of a fitted model: how its columns are read, and their density."""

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


class Standardiser(NamedTuple):
    """Turns measurements, and then ratings less their row's style, into standard scores."""

    measurements: dict[int, Scaling]  # by column
    ratings: Ratings | None = None

    @property
    def columns(self) -> list[int]:
        return [*self.measurements, *(self.ratings.scales if self.ratings else ())]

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

    def log_density(self, scores: np.ndarray) -> np.ndarray:
        """Rows by components, of the observed cells alone, by Woodbury's identity."""
        is_observed, loadings = np.isfinite(scores), self.loadings[:, self.loadings.any(axis=0)]
        filled, partial = np.nan_to_num(scores).astype(float), ~is_observed.all(axis=1)
        factors = loadings.shape[1]
        products = (loadings[:, :, None] * loadings[:, None]).reshape(len(loadings), factors**2)
        patterns = np.vstack([np.ones(len(loadings)), is_observed[partial]])
        roots = np.linalg.cholesky(
            np.eye(factors) + (patterns @ products).reshape(len(patterns), factors, factors)
        )
        inverses = np.linalg.inv(roots)
        volumes = np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
        density = is_observed @ self.log_heights - volumes[np.cumsum(partial) * partial, None]
        for component, means, sds in zip(density.T, self.means.T, self.sds.T, strict=True):
            residuals = (filled - means) / sds
            residuals *= is_observed
            along = residuals @ loadings
            shared = along @ inverses[0].T
            shared[partial] = np.einsum("rfg,rg->rf", inverses[1:], along[partial])
            component -= (np.einsum("rj,rj->r", residuals, residuals) - (shared**2).sum(axis=1)) / 2
        return np.asarray(density)

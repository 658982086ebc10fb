"""A latent class model, with a Gaussian part for measurements."""

from typing import Any

import numpy as np
import pandas as pd
from stepmix.emission.build_emission import EMISSION_DICT
from stepmix.emission.gaussian import GaussianDiagNan
from stepmix.stepmix import StepMix

from habos_core.study.methods.inputs import as_input, z_scores
from habos_core.study.methods.sweep import Sweep

VARIANCE_FLOOR = 1e-6  # StepMix's own, for measurements without missing cells
FLOORED_GAUSSIAN = "floored_gaussian_diag_nan"  # StepMix allows missing cells by that ending


class FlooredGaussianDiagNan(GaussianDiagNan):
    """StepMix's own turns NaN when a class has one value of a measurement, or none."""

    def m_step(self, X: np.ndarray, resp: np.ndarray) -> None:
        super().m_step(X, resp + np.finfo(float).eps)
        self.parameters["covariances"] += VARIANCE_FLOOR


EMISSION_DICT[FLOORED_GAUSSIAN] = FlooredGaussianDiagNan


def stepmix(
    X: Any,
    n_clusters: int | None = None,
    max_clusters: int = 20,
    random_state: int = 0,
    n_init: int = 10,
    abs_tol: float = 1e-7,
    max_iter: int = 300,
    patience: int | None = None,
) -> Sweep:
    """BIC chooses k, and may choose 1. The search ends `patience` steps after the best BIC."""
    cells, parts = (X, "categorical") if isinstance(X, np.ndarray) else _cells_and_parts(X)

    def fit_at(k: int) -> tuple[np.ndarray, float]:
        model = StepMix(
            k,
            measurement=parts,
            n_init=n_init,
            abs_tol=abs_tol,
            max_iter=max_iter,
            random_state=random_state,
            progress_bar=0,
        ).fit(cells)
        return model.predict(cells), model.bic(cells)

    ks = [n_clusters] if n_clusters else range(1, min(max_clusters, len(cells)) + 1)
    sweep = Sweep(fit_at, ks, patience)
    if not np.isfinite(sweep.scores_.min()):
        raise FloatingPointError("StepMix's log-likelihood turned NaN in every start")
    return sweep


def _cells_and_parts(table: Any) -> tuple[np.ndarray, Any]:
    measured = table.select_dtypes(float) if isinstance(table, pd.DataFrame) else pd.DataFrame()
    if measured.empty:
        return as_input(table, "codes"), "categorical"
    gaussian = FLOORED_GAUSSIAN if measured.isna().any(axis=None) else "gaussian_diag"
    blocks = {gaussian: np.where(measured.isna(), np.nan, z_scores(measured))}
    if not (rest := table.drop(columns=measured.columns)).empty:
        blocks["categorical"] = as_input(rest, "codes")
    parts = {name: {"model": name, "n_columns": block.shape[1]} for name, block in blocks.items()}
    return np.hstack(list(blocks.values())), parts

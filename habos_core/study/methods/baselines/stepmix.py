"""A latent class model, with a Gaussian part for measurements."""

from typing import Any

import numpy as np
import pandas as pd

from habos_core.study.methods.inputs import as_input, z_scores
from habos_core.study.methods.sweep import Sweep


def stepmix(
    X: Any,
    n_clusters: int | None = None,
    max_clusters: int = 20,
    random_state: int = 0,
    n_init: int = 10,
    abs_tol: float = 1e-4,
    patience: int | None = None,
) -> Sweep:
    """BIC chooses k, and may choose 1. The search ends `patience` steps after the best BIC."""
    from stepmix.stepmix import StepMix  # an extra

    cells, parts = (X, "categorical") if isinstance(X, np.ndarray) else _cells_and_parts(X)

    def fit_at(k: int) -> tuple[np.ndarray, float]:
        model = StepMix(
            k,
            measurement=parts,
            n_init=n_init,
            abs_tol=abs_tol,
            random_state=random_state,
            progress_bar=0,
        ).fit(cells)
        return model.predict(cells), model.bic(cells)

    ks = [n_clusters] if n_clusters else range(1, min(max_clusters, len(cells)) + 1)
    return Sweep(fit_at, ks, patience)


def _cells_and_parts(table: Any) -> tuple[np.ndarray, Any]:
    measured = table.select_dtypes(float) if isinstance(table, pd.DataFrame) else pd.DataFrame()
    if measured.empty:
        return as_input(table, "codes"), "categorical"
    gaussian = "gaussian_diag_nan" if measured.isna().any(axis=None) else "gaussian_diag"
    blocks = {gaussian: np.where(measured.isna(), np.nan, z_scores(measured))}
    if not (rest := table.drop(columns=measured.columns)).empty:
        blocks["categorical"] = as_input(rest, "codes")
    parts = {name: {"model": name, "n_columns": block.shape[1]} for name, block in blocks.items()}
    return np.hstack(list(blocks.values())), parts

"""The options of a clustering, and the estimator and weights that they stand for."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field, ValidationInfo, field_validator

from habos_core.cluster.methods import METHODS
from habos_core.encoding.inputs import Table
from habos_core.encoding.names import ENCODINGS
from habos_core.errors import InputError
from habos_core.io.source import listed
from habos_core.io.text import fold
from habos_core.schema.options import TableOptions
from habos_core.schema.prepare import Prepared

PARAMETERS = {
    "k": "n_clusters",
    **{name: name for name in ("max_clusters", "absent", "threshold", "max_distinct_rows")},
}


class ClusterSettings(TableOptions):
    method: str = "habos_plus"
    k: int | None = Field(None, ge=1)
    max_clusters: int | None = Field(None, ge=2)
    scale_weights: bool = False
    absent: list[str] | None = None
    threshold: float | None = Field(None, allow_inf_nan=False)
    max_distinct_rows: int | None = Field(None, ge=1)

    @field_validator("method")
    @classmethod
    def _is_known(cls, method: str) -> str:
        if method not in METHODS:
            raise InputError(f"must be one of {listed(METHODS)}, not {method!r}")
        return method

    @field_validator("*", mode="before")
    @classmethod
    def _one_for_a_list(cls, value: Any, field: ValidationInfo) -> Any:
        wants_list = "list[" in str(cls.model_fields[str(field.field_name)].annotation)
        return [value] if wants_list and isinstance(value, str | int | float) else value

    def estimator(self, prepared: Prepared) -> Any:
        estimator, params = METHODS[self.method].load()(), {}
        for option, name in PARAMETERS.items():
            if (value := getattr(self, option)) is None:
                continue
            if name not in estimator.get_params():
                flag = option.replace("_", "-")
                raise InputError(f"--{flag} does not apply to --method {self.method}")
            params[name] = _absent(value, prepared.features) if name == "absent" else value
        return estimator.set_params(**params)

    def weights(self, prepared: Prepared) -> np.ndarray:
        if self.scale_weights and self.weight is None:
            raise InputError("--scale-weights needs --weight")
        weights = np.ones(len(prepared.rows)) if prepared.weights is None else prepared.weights
        # Sorted, so that the rounding of the mean does not depend on the order of the rows.
        return weights / np.sort(weights[weights > 0]).mean() if self.scale_weights else weights


def _absent(values: list[str], features: Table) -> str | list[str]:
    if len(values) == 1 and values[0] in ENCODINGS:
        return values[0]
    if not isinstance(features, pd.DataFrame):
        return values
    texts = {text for _, cells in features.items() for text in cells.cat.categories}
    known, wanted = set(map(fold, texts)), set(map(fold, values))
    if unknown := [value for value in values if fold(value) not in known]:
        raise InputError(
            f"--absent takes {', '.join(ENCODINGS)} or a value, but no cell holds {listed(unknown)}"
        )
    return sorted(text for text in texts if fold(text) in wanted)

"""The settings of `habos cluster`, and the estimator and weights that they stand for."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from habos_core.cluster.cabosfv_c import CABOSFVC
from habos_core.cluster.habos import HABOS
from habos_core.cluster.habos_plus import HABOSPlus
from habos_core.encoding.inputs import Table
from habos_core.errors import InputError
from habos_core.io.cells import fold, numbers_of
from habos_core.io.options import Reading
from habos_core.io.source import Source, listed
from habos_core.schema.roles import Roles, find_columns

METHODS: dict[str, type[BaseEstimator]] = {
    "habos_plus": HABOSPlus,
    "habos": HABOS,
    "cabosfv_c": CABOSFVC,
}
PARAMETERS = {
    "k": "n_clusters",
    **{name: name for name in ("max_clusters", "absent", "threshold", "max_distinct_rows")},
}


class FileSettings(Reading, Roles):
    """How to read a file, and what its columns are for."""


class ClusterSettings(FileSettings):
    method: Literal["habos_plus", "habos", "cabosfv_c"]
    k: int | None = None
    max_clusters: int | None = None
    weight: str | None = None
    scale_weights: bool = False
    absent: list[str] | None = None
    threshold: float | None = None
    max_distinct_rows: int | None = None

    def estimator(self, features: Table) -> Any:
        estimator, params = METHODS[self.method](), {}
        for option, name in PARAMETERS.items():
            if (value := getattr(self, option)) is None:
                continue
            if name not in estimator.get_params():
                flag = option.replace("_", "-")
                raise InputError(f"--{flag} does not apply to --method {self.method}")
            params[name] = _absent(value, features) if name == "absent" else value
        return estimator.set_params(**params)

    def weight_columns(self, source: Source) -> list[str]:
        if self.scale_weights and self.weight is None:
            raise InputError("--scale-weights needs --weight")
        return find_columns([] if self.weight is None else [self.weight], source.table, "weight")

    def weights(self, source: Source) -> np.ndarray:
        weights = np.ones(len(source.rows))
        for name in self.weight_columns(source):
            weights = numbers_of(source.table[name]).to_numpy()
            if (is_wrong := ~(np.isfinite(weights) & (weights >= 0))).any():
                row = is_wrong.argmax()
                raise InputError(
                    f"a weight must be a number of at least 0, but on line {source.rows[row]} "
                    f"column {name!r} holds {source.written[name].iloc[row]!r}"
                )
            if not weights.any():
                raise InputError(f"every weight in column {name!r} is 0")
        # Sorted, so that the rounding of the mean does not depend on the order of the rows.
        return weights / np.sort(weights[weights > 0]).mean() if self.scale_weights else weights


def _absent(values: list[str], features: Table) -> str | list[str]:
    if values in (["zero"], ["mode"], ["none"]):
        return values[0]
    if not isinstance(features, pd.DataFrame):
        return values
    texts = {text for _, cells in features.items() for text in cells.cat.categories}
    known, wanted = set(map(fold, texts)), set(map(fold, values))
    if unknown := [value for value in values if fold(value) not in known]:
        raise InputError(
            f"--absent takes zero, mode, none or a value, but no cell holds {listed(unknown)}"
        )
    return sorted(text for text in texts if fold(text) in wanted)

"""The options of a clustering, and the estimator and weights that they stand for."""

import json
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import Table
from habos_core.methods.encoding.names import ENCODINGS
from habos_core.methods.registry import METHODS
from habos_core.notices import Notice, listed
from habos_core.segment.options import ClusterOptions, EstimatorOptions
from habos_core.segment.output.labels import is_answered
from habos_core.segment.report.words import RowsWithoutAnswers
from habos_core.segment.weights import Weights, is_frequency_table
from habos_core.tables.files.read import Input
from habos_core.tables.files.text import fold
from habos_core.tables.files.writing import as_input_error
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import Prepared, prepare
from habos_core.validation import validated

Fitter = partial[Any]  # of a table and its weights

SUMMARY_VERSION = 3
# The estimators' arguments that are spelt otherwise here.
SPELT_OTHERWISE = {
    "n_clusters": "k",
    "kinds": "categorical, ordinal and measurements",
    "sample_weight": "weight, with a column's name",
}


class ClusterSettings(ClusterOptions, TableOptions):
    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        """What is given wins over the file that `options` names."""
        given = {cls.name_of(key): value for key, value in given.items()}
        stored = _read_options(Path(path)) if (path := given.pop("options", None)) else {}
        for name, option in SPELT_OTHERWISE.items():
            if name in stored | given:
                raise InputError(f"wrong options: in place of {name}, use {option}")
        settings = validated(cls, stored | given, "wrong options")
        if settings.probabilities and not settings.has_model:
            raise InputError(f"--probabilities does not apply to --method {settings.method}")
        return settings

    @property
    def has_model(self) -> bool:
        return self.method == "habos_plus"

    def prepare(self, source: Input) -> Prepared:
        return prepare(source, self, binned=not self.has_model)

    def fitter(self, prepared: Prepared) -> Fitter:
        """The method with its arguments set, for the fit and for the refits."""
        method, params = METHODS[self.method], dict[str, Any]()
        if self.has_model:
            params["kinds"] = "nominal" if prepared.schema.items else prepared.kinds
        for option in EstimatorOptions.model_fields:
            if (value := getattr(self, option)) is None:
                continue
            name = "n_clusters" if option == "k" else option
            if name not in method.parameters():
                flag = option.replace("_", "-")
                raise InputError(f"--{flag} does not apply to --method {self.method}")
            params[name] = _absent(value, prepared.features) if name == "absent" else value
        return partial(method.fit, **params)

    def answered(self, prepared: Prepared) -> np.ndarray:
        """To the other methods a blank is a value, so a column of one answer tells rows apart."""
        return is_answered(prepared) if self.has_model else prepared.answers > 0

    def weights(self, prepared: Prepared) -> Weights:
        """A row with no answer gets 0."""
        answered = self.answered(prepared)
        if prepared.weights is None:
            if self.scale_weights:
                raise InputError("--scale-weights needs --weight")
            return Weights(answered)
        given = np.where(answered, prepared.weights, 0.0)
        if not given.any():
            raise InputError("every row with an answer has weight 0")
        if (is_survey := self.scale_weights) is None:
            others = self.kept_out(prepared)
            is_survey = not is_frequency_table(prepared.weights, prepared.features, others)
        return Weights.of_survey(given) if is_survey else Weights.of_counts(given)

    def decisions(self, prepared: Prepared, weights: Weights) -> list[Notice]:
        """All that was decided on the way from the file to the fit."""
        decisions = [*prepared.notes, *([weights.decision] if weights.decision else [])]
        if unanswered := int((~self.answered(prepared)).sum()):
            decisions.append(RowsWithoutAnswers(unanswered))
        return decisions

    def kept_out(self, prepared: Prepared) -> pd.DataFrame:
        """The columns that describe the rows, which the weights do not."""
        return prepared.kept_out.drop(columns=[prepared.weight], errors="ignore")


def _read_options(path: Path) -> dict[str, Any]:
    """From YAML, or from the summary.json of an earlier run."""
    import yaml

    with as_input_error("read", path):
        text = path.read_bytes()
    try:
        # Everything is read as text, or the answer No would be False and the range 1:20 be 80.
        stored = json.loads(text) if path.suffix == ".json" else yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read {path}: {' '.join(str(error).split())}") from None
    if not isinstance(stored := stored or {}, dict):
        raise InputError(f"{path} must hold options and their values, such as `k: 4`")
    if "written_by" in stored and isinstance(stored.get("settings"), dict):
        version, stored = stored.get("version"), stored["settings"]
        if version == 1:
            from habos_core.migrations.json_files import settings

            stored = settings(stored)
    return {
        ClusterSettings.name_of(key): v for key, v in stored.items() if v not in ("", "~", "null")
    }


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

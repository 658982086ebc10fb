"""One method on one table: the interface that every method comes in through."""

import inspect
import random
import warnings
from collections.abc import Iterable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import Table
from habos_core.study.datasets.kinds import kinds_of
from habos_core.study.jobs.table_store import load_table
from habos_core.study.methods import command, k_parameter, plugins
from habos_core.study.methods.inputs import as_input, in_order
from habos_core.study.methods.labels import label_codes
from habos_core.study.methods.sweep import by_euclidean_silhouette, by_silhouette
from habos_core.study.methods.usage import measured
from habos_core.study.methods.worker import Refusal

Fit = tuple[np.ndarray, dict[str, Any], list[np.ndarray]]
Fitted = tuple[Any, list[float]]  # an estimator or labels, and the history


class Fitter:
    """`reference` names Python code, or is the words of a command."""

    def __init__(
        self, reference: str | list[str], form: str, table: Table, max_clusters: int
    ) -> None:
        if isinstance(reference, str):
            self._code = plugins.load(reference)
            self._defaults = plugins.parameters(self._code)
        else:
            self._code = partial(command.run_command, reference)
            offered = command.placeholders(reference) & set(command.OFFERED)
            self._defaults = dict.fromkeys(offered, inspect.Parameter.empty)
        kinds = kinds_of(table)
        is_typed = form in ("table", "numeric") and set(kinds.values()) != {"nominal"}
        self._kinds = kinds if is_typed else None
        self._table, self._max_clusters = table, max_clusters
        try:
            self._input = as_input(table, form)
        except InputError as error:
            raise Refusal(error) from None
        # Our own estimators raise InputError for input they decline; from others it may be a bug.
        self._declines = (InputError,) if str(reference).startswith("habos_core.") else ()

    def parameters(self) -> list[str]:
        return list(self._defaults)

    def fit(
        self, params: dict[str, Any], seed: int, with_levels: bool = False, k: int | None = None
    ) -> Fit:
        """Cluster the rows in the order that `seed` gives, into `k` clusters if that is given.

        Returns the labels, a record of the fit's cost and history, and the labels of each level.
        All labels are in the table's own order.
        """
        order = np.random.default_rng(seed).permutation(self._table.shape[0])
        X = in_order(self._input, order)
        offered: dict[str, Any] = {
            "random_state": seed,
            "seed": seed,
            "max_clusters": max(self._max_clusters, k or 0),
        }
        if self._kinds and isinstance(X, pd.DataFrame):
            offered["kinds"] = self._kinds
        params = {key: value for key, value in offered.items() if key in self._defaults} | params
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002 - for methods that use the global generator
        try:
            with measured() as usage:
                fitted, history = self._choose_and_fit(X, params, k, order)
        except self._declines as error:
            raise Refusal(error) from None
        back, levels = np.argsort(order), []
        if with_levels and hasattr(fitted, "cut") and hasattr(fitted, "scores_"):
            ks = [k for k in fitted.scores_.index if 2 <= k <= self._max_clusters]
            levels = [_labels_of(fitted.cut(k), len(order))[back] for k in ks]
        record = usage | ({"history": history} if history else {})
        return _labels_of(fitted, len(order))[back], record, levels

    def _choose_and_fit(
        self, X: Any, params: dict[str, Any], given: int | None, order: np.ndarray
    ) -> Fitted:
        receivers = k_parameter.receivers(self._defaults, params)
        aliases = k_parameter.aliases(params)
        params = {name: value for name, value in params.items() if name not in aliases}
        if given:
            return self._call(X, params | dict.fromkeys(receivers, given))
        is_optional = all(self._defaults.get(x, inspect.Parameter.empty) is None for x in receivers)
        if is_optional or "max_clusters" in self._defaults or "n_clusters" in params:
            return self._call(X, params)
        histories = {}

        def labels_at(k: int) -> np.ndarray:
            fitted, histories[k] = self._call(X.copy(), params | dict.fromkeys(receivers, k))
            return _labels_of(fitted, len(order))

        sweep = by_euclidean_silhouette if self._kinds else by_silhouette
        judged = as_input(self._table, "numeric" if self._kinds else "categories")
        best = sweep(labels_at, in_order(judged, order), self._max_clusters)
        return best, histories[best.n_clusters_]

    def _call(self, X: Any, params: dict[str, Any]) -> Fitted:
        if not inspect.isclass(self._code):
            fitted = self._code(X, **deepcopy(params))
            return fitted, _history_of(fitted)
        model: Any = self._code(**deepcopy(params))
        if hasattr(model, "fit_predict"):
            labels = model.fit_predict(X)
            fitted = model if getattr(model, "labels_", None) is labels else labels
        else:
            model.fit(X)
            fitted = model if hasattr(model, "labels_") else model.predict(X)
        return fitted, _history_of(model)


def _history_of(model: Any) -> list[float]:
    """Its objective after each iteration. A `history_` of another form is not that."""
    try:
        history = [float(value) for value in getattr(model, "history_", [])]
    except (TypeError, ValueError):
        return []
    if history and np.isnan(history[-1]):
        raise FloatingPointError("the objective in its history_ turned NaN")
    return history


def _labels_of(fitted: Any, rows: int) -> np.ndarray:
    return label_codes(getattr(fitted, "labels_", fitted), rows)


def warm_up(reference: str, form: str, kinds: Iterable[str] = ("nominal",)) -> None:
    """Import and compile on a toy table, so that neither counts as a run's time."""
    rng = np.random.default_rng(0)
    toy = pd.DataFrame(rng.integers(3, size=(4, 6)).repeat(4, axis=0))
    if set(kinds) != {"nominal"}:
        toy[[0, 1]] += rng.random((16, 2))
    with warnings.catch_warnings(action="ignore"):
        Fitter(reference, form, toy, 3).fit({}, 0)


def fitter_of(job: dict[str, Any], table_path: str) -> Fitter:
    table = load_table(table_path)
    if job["built_in"]:
        warm_up(job["reference"], job["input"], kinds_of(table).values())
    return Fitter(job["reference"], job["input"], table, job["max_clusters"])

"""The stored scores of the runs that a config asks for. They are found by name and settings."""

import json
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sklearn

from habos_core.errors import InputError
from habos_core.study import targets
from habos_core.study.cluster import RUN_KEY, run_key
from habos_core.study.config import Study
from habos_core.study.datasets.dataset import Dataset
from habos_core.study.evaluate import partition_key
from habos_core.study.jobs.label_store import Labels
from habos_core.study.methods.entries import Method
from habos_core.study.results import SCORES
from habos_core.study.stats.summary import summarise
from habos_core.study.stored import StudyResults, reading
from habos_core.study.summarise import read_scores

# Keys of the config that decide a run or its scores, and that its record does not hold.
DECIDING_KEYS = {
    "study": ["seed", "max_clusters"],
    "datasets": [*Dataset.model_fields],
    "methods": ["use", "command", "labels", "sha256", "cells", "input", "k"],
    "indices": ["use", "params", "input", "external"],
}
MAX_NAMED = 10
Runs = dict[tuple[Any, ...], np.ndarray]  # labels, by encoding, parameters, k and order


class StoredScores:
    """Raises an error that names what the config asks for, and the last run did not make."""

    def __init__(self, study: Study, results: StudyResults) -> None:
        self.study, self.folder, self.record = study, results.folder, results.provenance
        self.now = study.model_dump(mode="json", exclude_defaults=True)
        self.then = self.record["config"]
        self.scoring = targets.scoring_settings(study)
        self.wanted: dict[str, dict[str, Runs]] = {}
        lacking = _changes(self.now, self.then, "study", "the study")
        if study.encodings[0] != self.then["encodings"][0]:
            lacking.append(f"the study: its first encoding was {self.then['encodings'][0]}")
        for index in study.indices:
            lacking += self._changes_of("indices", index.name, f"the index {index.name!r}")
        for dataset, method in study.needed().pairs:
            try:
                runs = self._runs(dataset.name, method)
                self.wanted.setdefault(dataset.name, {})[method.name] = runs
            except InputError as error:
                lacking.append(f"{method.name!r} on {dataset.name!r}: {error}")
        if lacking:
            more = [f"and {len(lacking) - MAX_NAMED} more"] * (len(lacking) > MAX_NAMED)
            lines = "".join(f"\n  {line}" for line in lacking[:MAX_NAMED] + more)
            raise InputError(
                f"the config asks for runs that are not stored. Use `habos run`.{lines}"
            )

    def frames(self, dataset: str) -> dict[str, list[pd.DataFrame]]:
        """By kind, as the rule `evaluate` would make them for this config."""
        stored, wanted = {}, self.wanted[dataset]
        for kind in SCORES:
            stems = self.record["store"][dataset]["scores"]
            paths = [f"{self.folder}/{stem}{kind}.parquet" for stem in stems]
            with reading(Path(paths[0]).parent):
                stored[kind] = read_scores(paths)
        summary, counts = stored.pop("summary"), stored["runs"]["method"].value_counts()
        frames = {
            kind: frame.loc[[run[1:] in wanted.get(run[0], {}) for run in _keys(frame)]]
            for kind, frame in stored.items()
        }
        if self.record["version"] == 1:
            from habos_core.migrations.studies import add_seeds

            add_seeds(frames["failures"], frames["runs"])
        # Summarising takes time in the square of the orders, so it is not repeated without need.
        unchanged = [
            method
            for method, runs in wanted.items()
            if len(runs) == counts.get(method)
            and self.record["scoring_keys"].get(method) == targets.scoring_key(self.scoring[method])
        ]
        others = frames["runs"][~frames["runs"]["method"].isin(unchanged)]
        summaries = [summary[summary["method"].isin(unchanged)]]
        for method, runs in others.groupby("method", sort=False):
            labels = [wanted[method][run[1:]] for run in _keys(runs)]
            runs = runs.assign(partition=[*map(partition_key, labels)])
            partitions = dict(zip(runs["partition"], labels, strict=True))
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                summaries.append(summarise(runs, partitions, self.scoring[method]))
        return {kind: [frame] for kind, frame in frames.items()} | {"summary": summaries}

    def _runs(self, dataset: str, method: Method) -> Runs:
        if not (path := self.record["store"].get(dataset, {}).get("fits", {}).get(method.name)):
            raise InputError("it was not run")
        changes = self._changes_of("datasets", dataset, "the data set")
        if changes := changes + self._changes_of("methods", method.name, "the method"):
            raise InputError(changes[0])
        with reading(self.folder / path):
            runs = Labels.load(self.folder / path).without_levels()
        stored = {run_key(run): labels for run, labels in runs}
        if method.labels:
            return stored
        wanted = {}
        for setting in method.settings():
            for key in self._keys_at(setting, dataset, method, stored):
                if key not in stored:
                    encoding, _, mode, order = key
                    under = f", under the encoding {encoding}" * bool(encoding)
                    raise InputError(f"it was not run on order {order}, with k {mode}{under}")
                wanted[key] = stored[key]
        return wanted

    def _keys_at(
        self, setting: dict[str, Any], dataset: str, method: Method, stored: Runs
    ) -> list[tuple[Any, ...]]:
        """Without the method's code, its stored runs tell whether it takes k and an encoding."""
        params = json.dumps(setting, sort_keys=True, ensure_ascii=False)
        if not (found := [key for key in stored if key[1] == params]):
            raise InputError(f"it was not run with the parameters {params}")
        encodings, modes = (sorted({key[place] for key in found}) for place in (0, 2))
        if encodings != [""] and "absent" not in setting:
            encodings = [*self.study.encodings]
        # Whether it takes k is unknown if the study never offered one.
        may_take_k = modes == ["chosen"] and "given" not in self.then["k"] and not method.k
        has_classes = any(x["true_k"] for x in self.record["datasets"] if x["dataset"] == dataset)
        if "given" in modes or (may_take_k and has_classes):
            modes = [*self.study.k]
        return [*product(encodings, [params], modes, range(method.orders or self.study.orders))]

    def _changes_of(self, key: str, name: str, what: str) -> list[str]:
        now, then = (
            next((each for each in config.get(key, []) if each["name"] == name), None)
            for config in (self.now, self.then)
        )
        return _changes(now, then, key, what) if now and then else [f"{what}: it was not computed"]


def _changes(now: dict[str, Any], then: dict[str, Any], part: str, what: str) -> list[str]:
    keys = (key for key in DECIDING_KEYS[part] if now.get(key) != then.get(key))
    return [f"{what}: its `{key}` was {then.get(key, 'not set')}" for key in keys]


def _keys(frame: pd.DataFrame) -> list[tuple[Any, ...]]:
    """Each line's method and run. Candidates have no column `order`, as all are of the first."""
    columns = frame.reindex(columns=["method", *RUN_KEY], fill_value=0)
    return [*columns.itertuples(index=False, name=None)]

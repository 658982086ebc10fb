"""The evaluate rule: scores stored labels, so that a new index never re-clusters."""

import hashlib
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import sklearn

from habos_core.methods.encoding.absent import encode
from habos_core.methods.encoding.inputs import Table
from habos_core.methods.encoding.items import Items, to_items
from habos_core.methods.validity.counts import Counts
from habos_core.methods.validity.dissimilarity import encoded_cvisfd
from habos_core.methods.validity.external import external_indices
from habos_core.methods.validity.internal import internal_indices
from habos_core.study.jobs.job import Job
from habos_core.study.jobs.label_store import Labels
from habos_core.study.jobs.table_store import load_table
from habos_core.study.methods.inputs import as_input
from habos_core.study.methods.usage import USAGE
from habos_core.study.methods.worker import Worker
from habos_core.study.results import joined
from habos_core.study.stats import columns
from habos_core.study.stats.summary import summarise
from habos_core.tables.files.writing import writing

# CVISFD's rivals cost rows times clusters, so they skip partitions far past any bound.
MAX_CLUSTERS_FOR_RIVALS = 100
USERS_INDEX = "habos_core.study.methods.users_index:UsersIndex"
RUN_KEY = ["dataset", "method", "encoding", "params", "k_mode", "order"]
FAILURE = [*RUN_KEY, "seed", "status", "reason", "index", "log", "log_file"]


def partition_key(labels: np.ndarray) -> str:
    """It does not depend on how the clusters are numbered."""
    return hashlib.sha256(_codes(labels).tobytes()).hexdigest()[:16]


def _codes(labels: np.ndarray) -> np.ndarray:
    return np.asarray(pd.factorize(labels)[0], np.int32)


class Scorer:
    """Equal partitions are scored once."""

    def __init__(self, table: Table, classes: np.ndarray) -> None:
        self.table, self.classes = as_input(table, "categories"), classes
        self.items = to_items(self.table)
        self.partitions: dict[str, np.ndarray] = {}
        self._encoded: dict[str, Items] = {}
        self.scores, self._cvisfd = cache(self._scores), cache(self._compute_cvisfd)
        self._encoding_key = cache(self._encode)

    def register(self, labels: np.ndarray) -> str:
        self.partitions.setdefault(key := partition_key(labels), _codes(labels))
        return key

    def _scores(self, key: str, most_clusters: int) -> dict[str, float]:
        labels = self.partitions[key]
        scores: dict[str, float] = {"n_clusters": int(labels.max()) + 1}
        if self.classes.max() >= 0:
            scores |= external_indices(self.classes, labels)
        if scores["n_clusters"] <= most_clusters:
            scores |= internal_indices(Counts(self.items, labels))
        return scores

    def cvisfd(self, key: str, encoding: str) -> float:
        return self._cvisfd(key, self._encoding_key(encoding))

    def _encode(self, encoding: str) -> str:
        """Two encodings that leave the same items, as `zero` and `none` often do, share a key."""
        items = encode(self.table, "zero" if self.items.unlisted_is_zero else encoding, True)[0]
        key = repr((items.column.tolist(), items.name.tolist()))
        self._encoded.setdefault(key, items)
        return key

    def _compute_cvisfd(self, key: str, encoding_key: str) -> float:
        labels = self.partitions[key].astype(np.int64)
        if not labels.any():
            return np.nan
        return encoded_cvisfd(self._encoded[encoding_key], labels, np.ones(len(labels)))


def evaluate_job(job: Job) -> None:
    paths = job.input("table"), job.input("classes"), job.inputs["fits"]
    # Checking its arguments takes scikit-learn longer than scoring two small partitions.
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        frames = score_methods(job.settings, *paths, job.timeout)
    for kind in frames[0]:
        parts = [pa.Table.from_pandas(each[kind], preserve_index=False) for each in frames]
        with writing(job.output(kind)) as draft:
            pq.write_table(joined(parts), draft)


def score_methods(
    settings: dict[str, Any], table_path: str, classes_path: str, fits: list[str], timeout: float
) -> list[dict[str, pd.DataFrame]]:
    """For each method: its runs, their summary, failures and histories, and the candidates."""
    scorer, methods = Scorer(load_table(table_path), np.load(classes_path)), settings["methods"]
    records = [
        [
            run | {"partition": scorer.register(labels) if run["status"] == "ok" else ""}
            for run, labels in zip(stored.runs, stored.labels, strict=True)
        ]
        for stored in map(Labels.load, fits)
    ]
    users = _users_scores(methods[0]["indices"], scorer, table_path, timeout)
    return [
        _frames(*pair, scorer, *users, settings["log_file"])
        for pair in zip(methods, records, strict=True)
    ]


def _frames(
    settings: dict[str, Any],
    records: list[dict[str, Any]],
    scorer: Scorer,
    users: dict[str, dict[str, float]],
    broken: dict[str, list[dict[str, str]]],
    index_log: str,
) -> dict[str, pd.DataFrame]:
    encodings, classes = settings["encodings"], scorer.classes
    told = {run["partition"] for run in records if run["k_mode"] != "chosen"} - {""}
    given_ks = (int(scorer.partitions[key].max()) + 1 for key in told)
    most_clusters = max(MAX_CLUSTERS_FOR_RIVALS, settings["max_clusters"], *given_ks)
    for record in records:
        if key := record["partition"]:
            record |= scorer.scores(key, most_clusters) | users[key]
            record["cvisfd"] = scorer.cvisfd(key, record["encoding"] or encodings[0])
    numbers = [*columns.SCORES, *(index["name"] for index in settings["indices"])]
    frame = pd.DataFrame(records).reindex(columns=[*columns.RUN, *numbers, "partition", "is_level"])
    frame["true_k"] = classes.max() + 1 or np.nan
    frame = frame.astype(dict.fromkeys(numbers, float) | {"true_k": "Int64", "n_clusters": "Int64"})
    frame["seed"] = frame["seed"].astype("Int64")
    runs = frame[~frame["is_level"]]
    is_in_bound = (frame["n_clusters"] <= settings["max_clusters"]) | (frame["k_mode"] == "given")
    is_candidate = (frame["order"] == 0) & (frame["n_clusters"] > 1) & is_in_bound
    candidates = frame[is_candidate.fillna(False)].drop(
        columns=["order", "seed", "status", "reason", *USAGE]
    )
    for encoding in encodings:
        values = [scorer.cvisfd(key, encoding) for key in candidates["partition"]]
        candidates[f"cvisfd_{encoding}"] = np.array(values, float)
    failures = [run | {"index": ""} for run in records if run["status"] != "ok"]
    failures += [run | each for run in records for each in broken.get(run["partition"], [])]
    for failure in failures:
        failure["log_file"] = index_log if failure["index"] else settings["log_file"]
    steps = [
        run | {"iteration": iteration, "value": value}
        for run in records
        for iteration, value in enumerate(run.get("history", []), 1)
    ]
    return {
        "runs": runs.drop(columns=["partition", "is_level"]),
        "summary": summarise(runs, scorer.partitions, settings),
        "candidates": candidates,
        "failures": pd.DataFrame(failures, columns=FAILURE)
        .fillna({"log": ""})
        .astype({"seed": "Int64"}),
        "history": pd.DataFrame(steps, columns=[*RUN_KEY, "iteration", "value"]),
    }


def _users_scores(
    indices: list[dict[str, Any]], scorer: Scorer, table_path: str, timeout: float
) -> tuple[dict[str, dict[str, float]], dict[str, list[dict[str, str]]]]:
    """By partition: each index's score, and its failures."""
    scores: dict[str, dict[str, float]] = {key: {} for key in scorer.partitions}
    failures: dict[str, list[dict[str, str]]] = {key: [] for key in scorer.partitions}
    for index in indices:
        if index["external"] and scorer.classes.max() < 0:
            continue
        with Worker(USERS_INDEX, index, table_path, scorer.classes, timeout=timeout) as worker:
            for key, labels in scorer.partitions.items():
                if not labels.any() and not index["external"]:
                    continue
                status, reason, scores[key][index["name"]], log = worker.call("score", labels)
                if status != "ok":
                    failures[key].append(
                        {"index": index["name"], "status": status, "reason": reason, "log": log}
                    )
    return scores, failures

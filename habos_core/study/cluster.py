"""The cluster rule: every run of one method on one data set."""

import hashlib
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from habos_core.methods.encoding.names import ENCODINGS
from habos_core.study.jobs.job import Job
from habos_core.study.jobs.label_store import Labels, set_aside_path
from habos_core.study.jobs.machine import this_machine
from habos_core.study.methods import k_parameter
from habos_core.study.methods.worker import Worker
from habos_core.tables.files.writing import read_json

Record = dict[str, Any]
FITTER = "habos_core.study.methods.fitting:fitter_of"
RUN_KEY = ("encoding", "params", "k_mode", "order")


def order_seed(study_seed: int, dataset: str, order: int) -> int:
    """The same for every method, and unmoved by other data sets."""
    digest = hashlib.sha256(f"{study_seed}/{dataset}/{order}".encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def cluster_job(job: Job) -> None:
    paths = job.input("table"), job.input("about"), job.output("fit")
    python = Path(os.environ.get("CONDA_PREFIX", ""), "bin/python")
    # Snakemake has activated the method's environment if the prefix is no longer the study's.
    has_own = os.environ.get("CONDA_PREFIX") != job.conda_prefix and python.exists()
    is_python = has_own and isinstance(job.settings["reference"], str)
    run_all(
        job.settings, job.key, *paths, job.timeout, str(python) if is_python else sys.executable
    )


def run_all(
    job: Record,
    key: str,
    table_path: str,
    about_path: str,
    output: str,
    timeout: float,
    python: str = sys.executable,
) -> None:
    about, kept = read_json(about_path), _runs_before_retry(output)
    stored = Labels(key, machine=this_machine())
    # Only the worker imports pandas, numba and the method.
    with Worker(FITTER, job, table_path, timeout=timeout, python=python) as worker:
        takes = worker.call("parameters").value or []
        for setting in [] if job.get("chooses_k") else job["settings"]:
            k_parameter.check_gets_k(job["method"], takes, setting)
        for run, params in _plan(job, takes, about["true_k"]):
            if earlier := kept.get(run_key(run)):
                for record, labels in earlier:
                    stored.add(record, labels)
                continue
            with_levels = run["order"] == 0 and run["k_mode"] == "chosen"
            k = about["true_k"] if run["k_mode"] == "given" else None
            status, reason, fit, log = worker.call("fit", params, run["seed"], with_levels, k)
            labels, record, levels = fit or (np.full(about["rows"], -1), {"log": log}, [])
            run |= {"status": status, "reason": reason, "seconds": None}
            stored.add(run | record | {"is_level": False}, labels)
            for level in levels:
                stored.add(run | {"is_level": True}, level)
    stored.save(output)
    set_aside_path(output).unlink(missing_ok=True)


def _plan(job: Record, takes: list[str], true_k: int | None) -> Iterator[tuple[Record, Record]]:
    """Each run's record, and the parameters that its method is called with."""
    for setting in job["settings"]:
        modes = _k_modes(job, takes, setting, true_k)
        encodings = job["encodings"] if "absent" in takes else [""]
        if "absent" in takes and "absent" in setting:
            encodings = [setting["absent"] if setting["absent"] in ENCODINGS else ""]
        for encoding, mode, order in product(encodings, modes, range(job["orders"])):
            run = {
                "dataset": job["dataset"],
                "encoding": encoding,
                "method": job["method"],
                "params": json.dumps(setting, sort_keys=True, ensure_ascii=False),
                "k_mode": mode,
                "order": order,
                "seed": order_seed(job["seed"], job["dataset"], order),
            }
            yield run, ({"absent": encoding} if encoding else {}) | setting


def _k_modes(job: Record, takes: list[str], setting: Record, true_k: int | None) -> list[str]:
    if setting.get("n_clusters") not in (None, k_parameter.PLACEHOLDER):
        return ["fixed"]
    if job.get("chooses_k"):
        return ["chosen"]
    if k_parameter.receivers(takes, setting):
        return job["k"] if true_k else ["chosen"]
    # A grid that runs over k is a way to choose it.
    is_fixed = any(
        k_parameter.has_usual_name(name) and all(each[name] == value for each in job["settings"])
        for name, value in setting.items()
        if value
    )
    return ["fixed" if is_fixed else "chosen"]


def run_key(run: Record) -> tuple[Any, ...]:
    return tuple(run[name] for name in RUN_KEY)


def _runs_before_retry(output: str) -> dict[Any, list[tuple[Record, np.ndarray]]]:
    kept, path = defaultdict(list), set_aside_path(output)
    if path.exists():
        before = Labels.load(path)
        for run, labels in zip(before.runs, before.labels, strict=True):
            if run["status"] == "ok":
                kept[run_key(run)].append((run, labels))
    return kept

"""`habos verify`: fits a study again in a temporary folder, and compares the partitions."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.notices import counted
from habos_core.study.cluster import run_key
from habos_core.study.jobs.job import RUNNER, Job
from habos_core.study.jobs.label_store import Labels
from habos_core.study.jobs.sources import installed_version
from habos_core.study.launch import config_of, warmed
from habos_core.study.methods.warm_start import THREAD_VARIABLES
from habos_core.study.plan import Plan
from habos_core.study.stored import StudyResults, load_results

Runs = list[tuple[dict[str, Any], np.ndarray]]


class Verdict(NamedTuple):
    run: dict[str, Any]
    difference: str  # empty if the run is the stored one


def verify_study(
    configfile: Path | None, folder: Path, orders: int | None
) -> tuple[bool, list[str]]:
    """Whether all partitions are the stored ones, and the lines that say so."""
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # or a method's imports would write beside it
    config = config_of(configfile, folder)
    with chdir(folder), tempfile.TemporaryDirectory(prefix="habos-verify-") as scratch:
        plan = Plan(config, scratch)
        study, results = plan.study, load_results(f"results/{plan.study.name}")
        pairs = [(plan.datasets[data].name, plan.methods[x].name) for data, x in plan.pairs]
        stored = [results._stored(*pair) for pair in pairs]
        _encode(plan, results.folder)
        fits = [_with_orders(job, orders) for job in plan.fits]
        pool = ThreadPoolExecutor(max(joblib.cpu_count() // study.threads, 1))
        with warmed(plan), pool:
            again = [*pool.map(lambda job: _fit(job, study.threads), fits)]
    verdicts: dict[str, list[Verdict]] = {method.name: [] for method in plan.methods.values()}
    for (_, method), then, now in zip(pairs, stored, again, strict=True):
        verdicts[method] += compare(then, now)
    is_same = not any(each.difference for listed in verdicts.values() for each in listed)
    return is_same, [*map(_line, verdicts, verdicts.values()), *_changed_versions(results)]


def compare(stored: Runs, again: Runs) -> list[Verdict]:
    """Two partitions are the same if they differ only in the numbers of their clusters."""
    known, verdicts = {(*run_key(run), run["seed"]): (run, x) for run, x in stored}, []
    for run, labels in again:
        then, stored_labels = known.get((*run_key(run), run["seed"]), (None, None))
        if then is None:
            difference = "no run with these settings and this seed is stored"
        elif then["status"] != run["status"]:
            difference = f"its status was {then['status']}, and is now {run['status']}"
            difference += f" ({' '.join(run['reason'].split())[:200]})" * bool(run["reason"])
        elif not np.array_equal(pd.factorize(labels)[0], pd.factorize(stored_labels)[0]):
            difference = "the partition is another"
        else:
            difference = ""
        verdicts.append(Verdict(run, difference))
    return verdicts


def _encode(plan: Plan, results: Path) -> None:
    """The study's own downloads come first, so that a copy of it is verified offline."""
    for path, job in plan.downloads.items():
        if (kept := results / Path(path).relative_to(plan.folder)).is_file():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(kept, path)
        else:
            job.run()
    for dataset in plan.datasets:
        plan.encode(dataset).run()


def _with_orders(job: Job, orders: int | None) -> Job:
    if orders is None or "orders" not in job.settings:
        return job
    return replace(job, settings=job.settings | {"orders": min(orders, job.settings["orders"])})


def _fit(job: Job, threads: int) -> Runs:
    """In a process like Snakemake's, as the number of threads can change a method's result."""
    Path(fit := job.output("fit")).parent.mkdir(parents=True, exist_ok=True)
    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads))
    ended = subprocess.run(
        [*RUNNER, f"{fit}.log"], input=job.as_json(), text=True, env=environment, check=False
    )
    if ended.returncode:
        raise InputError("could not fit {method!r} on {dataset!r}".format_map(job.settings))
    return Labels.load(fit).without_levels()


def _line(method: str, verdicts: list[Verdict]) -> str:
    runs = counted(len(verdicts), "run")
    if differing := [each for each in verdicts if each.difference]:
        run, difference = differing[0]
        return (
            f"{method}: DIFFERENT in {len(differing):,} of {runs}. The first is order "
            f"{run['order']} on {run['dataset']}, with k {run['k_mode']}: {difference}."
        )
    failed = sum(each.run["status"] != "ok" for each in verdicts)
    return (
        f"{method}: the same in {runs}" + f", of which {failed:,} failed again" * bool(failed) + "."
    )


def _changed_versions(results: StudyResults) -> list[str]:
    stored = dict(results.provenance["versions"])
    for packages in results.provenance["method_packages"].values():
        stored |= packages
    now = {name: installed_version(name) or "not installed" for name in stored}
    changed = [f"  {x}: was {stored[x]}, is {now[x]}" for x in stored if now[x] != stored[x]]
    return ["These versions differ:", *changed] if changed else ["No package's version differs."]

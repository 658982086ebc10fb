"""Snakemake compares the dates of files, which say nothing in a copy of a study.

These functions date the inputs of the steps after the fits, so that its verdict follows content.
"""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from habos_core.study.jobs import checksums
from habos_core.study.jobs.job import Job
from habos_core.tables.files.writing import sha256_of, write_text


def finished(jobs: Iterable[Job]) -> set[str]:
    """The outputs of the jobs that have run on the present files. Earlier steps come first."""
    done, pending = set[str](), set[str]()
    for job in jobs:
        is_done = pending.isdisjoint(job.all_inputs) and all(map(os.path.exists, job.all_outputs))
        if is_done and "checksums" in job.outputs:
            read = checksums.listed(Path(job.checksums), "read")
            is_done = all(sha256_of(path) == read[path] for path in filter(os.path.exists, read))
        (done if is_done else pending).update(job.all_outputs)
    return done


def newer_inputs(job: Job) -> set[str]:
    """Of a job that has finished, the inputs that have a later date than one of its outputs."""
    oldest = min(Path(path).stat().st_mtime for path in job.all_outputs)
    return {x for x in filter(os.path.exists, job.all_inputs) if Path(x).stat().st_mtime > oldest}


def trigger(job: Job, is_finished: bool) -> str:
    """An input that is written anew until the job has finished, which outdates its outputs."""
    path = Path(".snakemake/habos", Path(job.checksums).parent)
    if not (is_finished and path.exists()):
        write_text(path, f"{time.time_ns()}\n")
    return str(path)


def reset_future_dates(job: Job) -> None:
    """Snakemake fails a job whose input is dated in the future."""
    for path in job.all_inputs:
        if Path(path).stat().st_mtime > time.time():
            os.utime(path)

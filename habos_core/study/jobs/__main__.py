"""Runs the job that standard input describes, and writes its output to the log that is named."""

import json
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path

import psutil

from habos_core.errors import ERROR_MARK, InputError
from habos_core.methods.runtime.interpreter import collect_seldom
from habos_core.study.jobs.dates import reset_future_dates
from habos_core.study.jobs.job import Job
from habos_core.study.jobs.terminal import ERRORS_VARIABLE
from habos_core.study.methods.worker import WARM_START_VARIABLE


def main(log_path: str) -> None:
    collect_seldom()
    snakemake = next(each for each in psutil.Process().parents() if each.name() != "bash")
    threading.Thread(target=_end_with, args=[snakemake], daemon=True).start()
    job, terminal = Job(**json.load(sys.stdin)), os.fdopen(os.dup(2), "w", buffering=1)
    with Path(log_path).open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    if os.environ.get("OMP_NUM_THREADS") != "1":  # it has loaded the libraries for one thread
        os.environ.pop(WARM_START_VARIABLE, None)
    reset_future_dates(job)
    try:
        job.run()
    except InputError as error:
        try:
            with Path(os.environ[ERRORS_VARIABLE]).open("a", encoding="utf-8") as errors:
                print(error, end="\n\n", file=errors)
        except (KeyError, OSError):  # `habos run` is not listening, or the disk is full
            print(f"{ERROR_MARK}{error}", file=terminal)
        with suppress(OSError):
            traceback.print_exc()
        sys.exit(2)
    except Exception:
        traceback.print_exc(file=terminal)
        raise


def _end_with(process: psutil.Process) -> None:
    """Snakemake cannot stop its jobs if it is killed."""
    with suppress(psutil.NoSuchProcess):
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    signal.raise_signal(signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1])

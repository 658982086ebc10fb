"""A job's frame: its log and record, its end when Snakemake dies, and a user's error as a line."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from habos_core.errors import InputError
from habos_core.methods.runtime.interpreter import collect_seldom
from habos_core.study.jobs.records import Job

LAUNCHER_VARIABLE = "HABOS_SNAKEMAKE_PID"


def errors_file(study: str) -> Path:
    """Where jobs leave the user's errors for Snakemake, which may run on another machine."""
    return Path("results", study, "logs", "input-errors.txt")


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    collect_seldom()
    threading.Thread(target=_end_with_snakemake, daemon=True).start()
    terminal = os.fdopen(os.dup(2), "w", buffering=1)
    try:
        with Path(snakemake.log[0]).open("w") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        job = Job.of(snakemake.rule, snakemake)
        job.record_path.unlink(missing_ok=True)
        record = job.record()
        yield
        job.keep(record)
    except InputError as error:
        try:
            with errors_file(str(snakemake.config["name"])).open("a", encoding="utf-8") as errors:
                print(error, end="\n\n", file=errors)
        except OSError:  # the disk may be full
            print(error, file=terminal)
        with suppress(OSError):
            traceback.print_exc()
        sys.exit(2)
    except Exception:
        traceback.print_exc(file=terminal)
        raise


def _end_with_snakemake() -> None:
    launcher = int(os.environ[LAUNCHER_VARIABLE])
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(launcher)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    signal.raise_signal(signal.SIGKILL)

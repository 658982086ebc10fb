"""Runs Python and the command in processes of their own."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from textwrap import dedent

import psutil
import yaml

HABOS = str(Path(sys.executable).with_name("habos"))
SNAKEMAKE = (
    Path(sys.executable).with_name("snakemake"),
    "-s",
    Path(__file__).parents[1] / "Snakefile",
)


def run(*command, cwd=None, status=0, **environment):
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def python(code, **options):
    return run(sys.executable, "-c", dedent(code), **options).stdout.strip()


def python_under_cap(gigabytes, code):
    """The cap is on writable memory. One thread, as every further one reserves its own."""
    cap = f"import resource\nresource.setrlimit(resource.RLIMIT_DATA, [{gigabytes} * 10**9] * 2)\n"
    return python(cap + dedent(code), OMP_NUM_THREADS="1")


@contextmanager
def started(*command, cwd=None):
    """In a process group of its own, which is killed at the end."""
    process = subprocess.Popen(
        command,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    with process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, 9)


def wait_for(path, process):
    while not path.exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.01)


def wait_until_ended(pids):
    deadline = time.monotonic() + 20
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, f"{psutil.Process(pid).cmdline()} lives on"
                time.sleep(0.02)


def write_config(folder, **keys):
    folder.mkdir(exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(keys, allow_unicode=True), "utf-8")


def times_written(folder, pattern):
    return {str(path.relative_to(folder)): path.stat().st_mtime_ns for path in folder.glob(pattern)}

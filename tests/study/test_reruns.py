"""What a study runs again after a change, a failure or a kill, and what it leaves alone."""

import os
import random
import re
import shutil
import signal
import time

import pandas as pd
import psutil
import pytest
from processes import (
    HABOS,
    run,
    started,
    times_written,
    wait_for,
    wait_until_ended,
    write_config,
)

from habos_core.study.datasets.catalogue import bundled_file
from habos_core.study.jobs.records import Job, stale_files
from habos_core.study.methods.usage import USAGE
from habos_core.tables.files.writing import folder_lock, read_json, sha256_of, write_text

TABLES_ONLY = ["--until", "summarise"]
OWN = {"name": "own", "use": "own.py:cluster", "input": "codes"}
CONFIG = {"name": "s", "orders": 2, "datasets": [{"name": "t", "path": "t.csv", "label": "c"}]}
CONFIG["methods"] = [OWN, {"name": "other", "use": "other.py:cluster", "input": "codes"}]
ROWS = "a,b,c\n" + "x,y,p\nz,w,q\nz,y,q\n" * 9
# It notes each call, waits while the file "hold" exists, and fails once if "fail" does.
OWN_CODE = """
import time
from pathlib import Path

from helper import COLUMN

def cluster(X):
    with open("calls", "a") as calls:
        calls.write(".")
    while Path("hold").exists():
        time.sleep(0.05)
    if Path("fail").exists():
        Path("fail").unlink()
        raise OSError("for now")
    return X[:, COLUMN]
"""


def prepare(folder):
    write_config(folder, **CONFIG)
    (folder / "own.py").write_text(OWN_CODE)
    (folder / "helper.py").write_text("COLUMN = 0\n")
    (folder / "other.py").write_text("def cluster(X):\n    return X[:, 1]\n")
    (folder / "t.csv").write_text(ROWS)
    return folder


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = prepare(tmp_path_factory.mktemp("undisturbed"))
    run(HABOS, "run", *TABLES_ONLY, cwd=folder)
    return folder


@pytest.fixture
def finished(undisturbed, tmp_path):
    """As after a clone: without .snakemake/, and with dates in any order, some in the future."""
    copy = shutil.copytree(undisturbed, tmp_path / "copy", ignore=lambda *_: [".snakemake"])
    dates = random.Random(0)
    for path in sorted(copy.rglob("*")):
        os.utime(path, (time.time() + dates.uniform(-1e6, 1e6),) * 2)
    return copy


def planned(folder, *arguments):
    """The number of jobs that a run would start, by rule."""
    said = run(HABOS, "run", "--dry-run", *arguments, *TABLES_ONLY, cwd=folder).stdout
    return {rule: int(n) for rule, n in re.findall(r"^(?!total)(\w+) +(\d+)$", said, re.MULTILINE)}


def labels_made_by_a_run(folder, *command, **environment):
    before = times_written(folder / "results/s/labels", "*/*.npz")
    run(*command or (HABOS, "run"), *TABLES_ONLY, cwd=folder, **environment)
    after = times_written(folder / "results/s/labels", "*/*.npz")
    return sorted(name.removesuffix(".npz") for name in after if after[name] != before.get(name))


def test_a_change_runs_only_the_jobs_it_affects(finished):
    (finished / "helper.py").write_text("COLUMN = 1\n")
    index = {"name": "mine", "use": "index.py:score", "direction": "lower"}
    (finished / "index.py").write_text("def score(X, labels):\n    return 7\n")
    write_config(finished, **CONFIG, indices=[index])
    (outdated := finished / "results/s/tables/results_chosen.tex").touch()
    assert labels_made_by_a_run(finished) == ["t/own"] and not outdated.exists()
    assert set(pd.read_csv(finished / "results/s/tables/runs.csv")["mine"]) == {7}
    assert planned(finished) == {}


def test_an_unchanged_copy_runs_nothing(finished):
    before = times_written(finished, "results/**/*.*")
    run(HABOS, "run", *TABLES_ONLY, cwd=finished)
    assert times_written(finished, "results/**/*.*") == before


def test_lost_working_files_are_missed_only_when_a_job_needs_them(folder):
    table, labels = "results/s/table.npz", "results/s/labels.npz"
    jobs = [Job("encode", [], [], [table]), Job("cluster", [1], [table], [labels])]
    for job in jobs:
        write_text(job.outputs[0], "")
        job.keep(job.record())
    (folder / table).unlink()
    assert stale_files(jobs, [], set()) == set()
    assert stale_files([jobs[0], jobs[1]._replace(params=[2])], [], set()) == {table, labels}


ONE_METHOD = {"cluster": 1, "evaluate": 1, "summarise": 1}


@pytest.mark.parametrize(
    ("change", "jobs"),
    [
        ({"metric": "nmi"}, {"summarise": 1}),
        ({"methods": [OWN | {"orders": 3}, CONFIG["methods"][1]]}, ONE_METHOD),
    ],
)
def test_a_copy_notices_a_change_of_its_config(finished, change, jobs):
    write_config(finished, **CONFIG | change)
    assert planned(finished) == jobs


def test_a_forced_job_takes_along_those_that_follow(finished):
    assert planned(finished, "--forcerun", "results/s/labels/t/own.npz") == ONE_METHOD


def test_a_result_without_a_record_is_stale_until_it_is_touched(finished):
    shutil.rmtree(finished / "results/s/made-from/labels")  # as in a folder of version 0.1
    run(HABOS, "run", "--touch", "results/s/labels/t/own.npz", cwd=finished)
    assert planned(finished) == ONE_METHOD


def test_a_file_replaced_by_an_older_one_is_read_again(finished):
    (finished / "t.csv").write_text(ROWS.replace("x", "v"))
    os.utime(finished / "t.csv", (0, 0))
    assert planned(finished) == {"encode": 1, "cluster": 2, "evaluate": 2, "summarise": 1}


def test_a_study_survives_ctrl_c_a_kill_and_a_failure(tmp_path, undisturbed):
    folder = prepare(tmp_path)
    (folder / "hold").touch()
    for stop in (lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, 9)):
        with started(HABOS, "run", "--cores", "1", cwd=folder) as process:
            wait_for(folder / "calls", process)
            jobs = [job.pid for job in psutil.Process(process.pid).children(recursive=True)]
            stop(process.pid)
            wait_until_ended([process.pid, *jobs])
        (folder / "calls").unlink()
    assert "--unlock" in run(HABOS, "run", cwd=folder, status=2).stderr
    run(HABOS, "run", "--unlock", cwd=folder)

    (folder / "hold").rename(folder / "fail")
    labels_made_by_a_run(folder)
    failures = pd.read_csv(folder / "results/s/tables/failures.csv")
    assert failures["reason"].tolist() == ["OSError: for now"]
    assert labels_made_by_a_run(folder, HABOS, "run", "--retry-failed") == ["t/own"]
    assert (folder / "calls").read_text() == "..."
    runs = [pd.read_csv(each / "results/s/tables/runs.csv") for each in (folder, undisturbed)]
    pd.testing.assert_frame_equal(*(each.drop(columns=USAGE) for each in runs))


def test_a_second_run_is_refused_whatever_was_deleted(tmp_path):
    with folder_lock(tmp_path):
        for path in tmp_path.iterdir():
            path.unlink()
        assert "another run" in run(HABOS, "run", "--unlock", cwd=tmp_path, status=2).stderr


def test_an_error_in_a_data_set_ends_in_one_message(tmp_path):
    (tmp_path / "t.csv").write_text(ROWS)
    write_config(tmp_path, datasets=[{"name": "t", "path": "t.csv", "label": "clas"}])
    message = run(HABOS, "run", cwd=tmp_path, status=2).stderr
    assert "habos: error: data set 't': label" in message and "Traceback" not in message
    assert "CalledProcessError" not in message and not list(tmp_path.glob(".snakemake/locks/*"))


def test_the_default_study_reads_a_bundled_table_with_no_config(tmp_path):
    about = "results/default/data/zoo/about.json"
    run(HABOS, "run", about, cwd=tmp_path)
    described = read_json(tmp_path / about)
    assert (described["rows"], described["columns"], described["true_k"]) == (101, 16, 7)
    assert described["sha256"] == sha256_of(bundled_file("zoo"))


def test_an_edit_of_a_data_set_s_codebook_reaches_its_table(folder):
    prepare(folder)
    datasets = [{"name": "t", "path": "t.csv", "codebook": "codebook.csv"}]
    write_config(folder, **CONFIG | {"datasets": datasets, "methods": [OWN]})
    for role, columns in [("cluster", 2), ("drop", 1)]:
        (folder / "codebook.csv").write_text(f"column,role\nb,{role}\nc,label\n")
        run(HABOS, "run", *TABLES_ONLY)
        about = read_json(folder / "results/s/data/t/about.json")
        assert (about["columns"], about["true_k"]) == (columns, 2)

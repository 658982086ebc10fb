"""What a study runs again after a change, a failure or a kill, and what it leaves alone."""

import os
import shutil
import signal
import sys

import pandas as pd
import pytest
from processes import HABOS, run, started, times_written, untimed_tables, wait_for, write_config
from tables import ROOT

TABLES_ONLY = ["--until", "summarise"]
OWN = {"name": "own", "use": "own.py:cluster", "input": "codes"}
CONFIG = {"name": "s", "orders": 2, "datasets": ["zoo"], "methods": ["habos", OWN]}
# It notes each call, waits while the file "hold" exists, and fails once if "fail" does.
OWN_CODE = """
import time
from pathlib import Path

def cluster(X):
    with open("calls", "a") as calls:
        calls.write(".")
    while Path("hold").exists():
        time.sleep(0.05)
    if Path("fail").exists():
        Path("fail").unlink()
        raise OSError("for now")
    return X[:, 0]
"""


def prepare(folder):
    write_config(folder, **CONFIG)
    (folder / "own.py").write_text(OWN_CODE)
    return folder


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = prepare(tmp_path_factory.mktemp("undisturbed"))
    run(HABOS, "run", *TABLES_ONLY, cwd=folder)
    return untimed_tables(folder / "results/s")


def labels_made_by_a_run(folder, *command, **environment):
    before = times_written(folder / "results/s/labels", "*/*.npz")
    run(*command or (HABOS, "run"), *TABLES_ONLY, cwd=folder, **environment)
    after = times_written(folder / "results/s/labels", "*/*.npz")
    return sorted(name.removesuffix(".npz") for name in after if after[name] != before.get(name))


def test_a_change_runs_only_the_jobs_it_affects(tmp_path, undisturbed):
    folder = prepare(tmp_path)
    assert labels_made_by_a_run(folder) == ["zoo/habos", "zoo/own"]
    assert untimed_tables(folder / "results/s") == undisturbed

    (folder / "own.py").write_text(OWN_CODE.replace("X[:, 0]", "X[:, 1]"))
    assert labels_made_by_a_run(folder) == ["zoo/own"]

    index = {"name": "mine", "use": "index.py:score", "direction": "lower"}
    (folder / "index.py").write_text("def score(X, labels):\n    return 7\n")
    more = {"datasets": ["votes", "zoo"], "methods": ["cabosfv_c", "habos", OWN]}
    write_config(folder, **CONFIG | more, indices=[index])
    new = ["votes/cabosfv_c", "votes/habos", "votes/own", "zoo/cabosfv_c"]
    assert labels_made_by_a_run(folder) == new
    assert set(pd.read_csv(folder / "results/s/tables/runs.csv")["mine"]) == {7}


def test_editing_a_kernel_runs_the_methods_that_use_it(tmp_path):
    checkout, folder = tmp_path / "checkout", prepare(tmp_path / "study")
    for name in ("habos_core", "workflow", "config", "profiles"):
        shutil.copytree(ROOT / name, checkout / name)
    shutil.copy(ROOT / "Snakefile", checkout)
    command = [sys.executable, "-m", "snakemake", "-s", checkout / "Snakefile"]
    command += ["--configfile", "config.yaml"]
    assert len(labels_made_by_a_run(folder, *command, PYTHONPATH=str(checkout))) == 2
    with (checkout / "habos_core/sfd_engine/tree.py").open("a") as kernel:
        kernel.write("\nEDITED = True\n")
    assert labels_made_by_a_run(folder, *command, PYTHONPATH=str(checkout)) == ["zoo/habos"]


def test_a_retry_repeats_just_the_failed_runs(tmp_path, undisturbed):
    folder = prepare(tmp_path)
    (folder / "fail").touch()
    labels_made_by_a_run(folder)
    assert pd.read_csv(folder / "results/s/tables/failures.csv")["reason"].tolist() == [
        "OSError: for now"
    ]
    assert labels_made_by_a_run(folder, HABOS, "run", "--retry-failed") == ["zoo/own"]
    assert (folder / "calls").read_text() == "..."
    assert untimed_tables(folder / "results/s") == undisturbed


def test_a_second_run_in_the_same_folder_is_refused(tmp_path, undisturbed):
    folder = prepare(tmp_path)
    (folder / "hold").touch()
    with started(HABOS, "run", *TABLES_ONLY, cwd=folder) as first:
        wait_for(folder / "calls", first)
        for further in ([], ["--unlock"]):
            assert "another run" in run(HABOS, "run", *further, cwd=folder, status=2).stderr
        (folder / "hold").unlink()
        first.communicate()
    assert untimed_tables(folder / "results/s") == undisturbed


def test_after_ctrl_c_a_study_just_runs_again(tmp_path, undisturbed):
    folder = prepare(tmp_path)
    (folder / "hold").touch()
    with started(HABOS, "run", cwd=folder) as process:
        wait_for(folder / "calls", process)
        os.killpg(process.pid, signal.SIGINT)
        process.communicate(timeout=60)
    (folder / "hold").unlink()
    run(HABOS, "run", *TABLES_ONLY, cwd=folder)
    assert untimed_tables(folder / "results/s") == undisturbed


def test_a_study_killed_at_every_stage_ends_with_the_same_tables(tmp_path, undisturbed):
    folder = prepare(tmp_path)
    results = folder / "results/s"
    stages = ["logs/encode/zoo.log", "../../calls", "logs/evaluate/zoo/own.log", "logs/figures.log"]
    for sign_of_stage in stages:
        with started(HABOS, "run", cwd=folder) as process:
            wait_for(results / sign_of_stage, process)
            os.killpg(process.pid, 9)
        assert "--unlock" in run(HABOS, "run", cwd=folder, status=2).stderr
        run(HABOS, "run", "--unlock", cwd=folder)
    run(HABOS, "run", cwd=folder)
    assert untimed_tables(results) == undisturbed and (results / "report.html").exists()


def test_a_mistake_in_a_data_set_ends_in_one_message(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n" + "x,y\nz,w\n" * 9)
    write_config(tmp_path, datasets=[{"name": "t", "path": "t.csv", "label": "clas"}])
    message = run(HABOS, "run", cwd=tmp_path, status=2).stderr
    assert "clas" in message and "Traceback" not in message

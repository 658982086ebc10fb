"""What a study runs again after a change, a failure or a kill, and what it leaves alone."""

import os
import random
import re
import shutil
import signal
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
from processes import (
    HABOS,
    SNAKEMAKE,
    run,
    started,
    times_written,
    wait_for,
    wait_until_ended,
    write_config,
)

from habos_core.study.datasets.catalogue import bundled_file
from habos_core.study.jobs.label_store import Labels
from habos_core.study.methods.usage import USAGE
from habos_core.tables.files.writing import folder_lock, read_json, sha256_of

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


def planned(folder, *arguments, command=(HABOS, "run")):
    """The number of jobs that a run would start, by rule."""
    said = run(*command, "--dry-run", *arguments, *TABLES_ONLY, cwd=folder).stdout
    return {rule: int(n) for rule, n in re.findall(r"^(?!total)(\w+) +(\d+)$", said, re.MULTILINE)}


def fits_made_by_a_run(folder, *arguments):
    before = times_written(folder / "results/s/logs/cluster", "*/*/*.log")
    run(HABOS, "run", *arguments, *TABLES_ONLY, cwd=folder)
    after = times_written(folder / "results/s/logs/cluster", "*/*/*.log")
    return sorted(str(Path(name).parent) for name in after if after[name] != before.get(name))


def runs_of(folder):
    return pd.read_csv(folder / "results/s/tables/runs.csv")


def test_a_change_runs_only_the_jobs_it_affects(finished):
    (finished / "helper.py").write_text("COLUMN = 1\n")
    index = {"name": "mine", "use": "index.py:score", "direction": "lower"}
    (finished / "index.py").write_text("def score(X, labels):\n    return 7\n")
    outdated, edited = (finished / f"results/s/tables/results_ari.{x}" for x in ("tex", "md"))
    assert outdated.exists()
    edited.write_text("mine")
    write_config(finished, **CONFIG, indices=[index], metric="nmi")
    assert fits_made_by_a_run(finished) == ["t/own"]
    assert set(runs_of(finished)["mine"]) == {7} and planned(finished) == {}
    assert not outdated.exists() and edited.read_text() == "mine"


def test_going_back_to_an_earlier_setting_fits_nothing_until_it_is_pruned(finished, undisturbed):
    more = CONFIG | {"methods": [OWN | {"orders": 3}, CONFIG["methods"][1]]}
    write_config(finished, **more)
    assert fits_made_by_a_run(finished) == ["t/own"] and len(runs_of(finished)) == 5
    write_config(finished, **CONFIG)
    assert fits_made_by_a_run(finished) == []
    for name in ("tables/runs.csv", "labels/t/own.npz"):
        now, then = (each / "results/s" / name for each in (finished, undisturbed))
        assert now.read_bytes() == then.read_bytes()
    run(HABOS, "run", "--prune", cwd=finished)
    assert planned(finished) == {} and len([*finished.glob("results/s/store/fits/*/*/*")]) == 2


def test_an_unchanged_copy_runs_nothing(finished):
    before = times_written(finished, "results/**/*.*")
    run(HABOS, "run", *TABLES_ONLY, cwd=finished)
    assert times_written(finished, "results/**/*.*") == before
    assert planned(finished, "--configfile", "config.yaml", command=SNAKEMAKE) == {}


ONE_METHOD = {"cluster": 1, "evaluate": 1, "labels": 1, "summarise": 1}


@pytest.mark.parametrize(
    ("change", "jobs"),
    [
        ({"metric": "nmi"}, {"summarise": 1}),
        ({"timeout": 5}, {}),
        ({"methods": [OWN | {"orders": 3}, CONFIG["methods"][1]]}, ONE_METHOD),
    ],
)
def test_a_copy_notices_a_change_of_its_config(finished, change, jobs):
    write_config(finished, **CONFIG | change)
    assert planned(finished) == jobs


def test_a_forced_job_takes_along_those_that_follow(undisturbed):
    (fit,) = undisturbed.glob("results/s/store/fits/t/own/*.npz")
    assert planned(undisturbed, "--forcerun", fit.relative_to(undisturbed)) == ONE_METHOD
    assert planned(undisturbed, "--config", "timeout=5") == {}


def test_a_change_that_cannot_have_altered_the_labels_is_touched(finished):
    (finished / "helper.py").write_text("COLUMN = 0  # a comment\n")
    assert fits_made_by_a_run(finished, "--touch") == [] and planned(finished) == {}


def test_a_file_replaced_by_an_older_one_is_read_again(finished):
    (finished / "t.csv").write_text(ROWS.replace("x", "v"))
    os.utime(finished / "t.csv", (0, 0))
    assert planned(finished) == ONE_METHOD | {"encode": 1, "cluster": 2}


def test_damage_is_repaired_and_only_a_damaged_fit_is_repeated(finished, undisturbed):
    results = finished / "results/s"
    damaged = ["tables/runs.csv", "labels/t/other.npz", "store/fits/t/own/*.npz"]
    for pattern in [*damaged, "store/data/t/*/table.npz", "frames/runs.parquet"]:
        (path,) = results.glob(pattern)
        path.write_bytes(path.read_bytes()[:100])
    assert "tables/runs.csv" in run(HABOS, "run", "-n", cwd=finished).stdout
    assert not (results / "kept").exists() and fits_made_by_a_run(finished) == ["t/own"]
    stored = Labels.load(results / "labels/t/own.npz").runs
    assert runs_of(finished)["seconds"][:2].tolist() == pytest.approx(
        [x["seconds"] for x in stored]
    )
    assert [next(results.glob(f"kept/{each}")).stat().st_size for each in damaged] == [100] * 3
    runs = [runs_of(each).drop(columns=USAGE) for each in (finished, undisturbed)]
    pd.testing.assert_frame_equal(*runs)


def test_a_method_that_is_edited_while_it_runs_leaves_no_fit(tmp_path):
    folder = prepare(tmp_path)
    (folder / "hold").touch()
    with started(HABOS, "run", cwd=folder) as process:
        wait_for(folder / "calls", process)
        (folder / "helper.py").write_text("COLUMN = 1\n")
        (folder / "hold").unlink()
        assert "helper.py was changed while the study ran" in process.communicate()[0]
    assert not [*folder.glob("results/s/store/fits/t/own/*")]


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
    fits_made_by_a_run(folder)
    failures = pd.read_csv(folder / "results/s/tables/failures.csv")
    assert failures["reason"].tolist() == ["OSError: for now"]
    assert fits_made_by_a_run(folder, "--retry-failed") == ["t/own"]
    assert (folder / "calls").read_text() == "..."
    runs = [runs_of(each).drop(columns=USAGE) for each in (folder, undisturbed)]
    pd.testing.assert_frame_equal(*runs)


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
    run(HABOS, "run", "--until", "encode", cwd=tmp_path)
    described = read_json(*tmp_path.glob("results/default/store/data/zoo/*/about.json"))
    assert (described["rows"], described["columns"], described["true_k"]) == (101, 16, 7)
    assert described["sha256"] == sha256_of(bundled_file("zoo"))


def test_an_edit_of_a_data_set_s_codebook_reaches_its_table(folder):
    prepare(folder)
    datasets = [{"name": "t", "path": "t.csv", "codebook": "codebook.csv"}]
    write_config(folder, **CONFIG | {"datasets": datasets, "methods": [OWN]})
    for role, columns in [("cluster", 2), ("drop", 1)]:
        (folder / "codebook.csv").write_text(f"column,role\nb,{role}\nc,label\n")
        run(HABOS, "run", *TABLES_ONLY)
        about = pd.read_csv(folder / "results/s/tables/datasets.csv").squeeze()
        assert (about["columns"], about["true_k"]) == (columns, 2)

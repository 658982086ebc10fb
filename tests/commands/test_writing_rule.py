"""A command replaces only what habos wrote, and keeps its permissions."""

import os
import shutil
import stat
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from samples import ROOT

from habos_core import InputError, cluster_table
from habos_core.segment import cluster
from habos_core.segment.output.ownership import RESULT_FILES
from habos_core.segment.predict import predicted_file
from habos_core.tables.files.writing import writing

RELEASED = ROOT / "tests/stored/fa50d56"
CLUSTER = ("cluster", "rows.csv", "--out", "out", "--max-clusters", 3)
PREDICT = ("predict", "out/model.json", "rows.csv", "--out")
NO_PROCESS = 99_999_999


@pytest.fixture(scope="module")
def fitted():
    return cluster_table(RELEASED / "rows.csv", max_clusters=4)


@pytest.fixture(autouse=True)
def result_in_out(folder, fitted):
    fitted.save("out")
    shutil.copy(RELEASED / "rows.csv", ".")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", RESULT_FILES)
def test_a_users_file_is_named_before_any_work(habos, monkeypatch, name):
    monkeypatch.delattr(cluster, "read_and_cluster")
    Path("mine").mkdir()
    for folder in ("mine", "out"):
        Path(folder, name).write_text("row,my notes\n")
        before = contents()
        said = habos("cluster", "rows.csv", "--out", folder, status=2).stderr
        assert repr(name) in said and "--force" in said and contents() == before


def test_our_files_are_replaced_with_their_permissions_and_drafts_go(habos):
    modes = dict(zip(RESULT_FILES, [0o600, 0o640, 0o664, 0o400] * 2 + [0o644], strict=True))
    for name, mode in modes.items():
        Path("out", name).chmod(mode)
    for arguments in (CLUSTER, ("name", "out", "0=A"), (*CLUSTER, "--options", "out/summary.json")):
        Path("out/.1.labels.csv").write_text("what a killed run left")
        habos(*arguments)
        assert {p.name: stat.S_IMODE(p.stat().st_mode) for p in Path("out").iterdir()} == modes


def test_a_draft_is_private_and_only_those_of_dead_runs_go():
    kept = {Path(f".{os.getppid()}.rows.csv"), Path(".old.rows.csv")}
    for path in (*kept, Path(f".{NO_PROCESS}.rows.csv")):
        path.touch()
    with writing("rows.csv") as draft:
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
    assert set(Path().glob(".*")) == kept


def test_a_file_that_was_edited_is_the_users(habos):
    book = openpyxl.load_workbook("out/segments.xlsx")
    book["Summary"]["F1"] = "my note"
    book.save("out/segments.xlsx")
    pd.read_csv("out/labels.csv").assign(called=True).to_csv("out/labels.csv", index=False)
    before = contents()
    for arguments in (CLUSTER, ("name", "out", "0=A")):
        assert "'labels.csv', 'segments.xlsx'" in habos(*arguments, status=2).stderr
    assert contents() == before
    habos(*CLUSTER, "--force")
    assert "called" not in pd.read_csv("out/labels.csv")


@pytest.mark.parametrize("name", sorted(set(RESULT_FILES) - {"checksums.json"}))
def test_one_changed_byte_makes_a_file_the_users(habos, fitted, name):
    Path("out", name).write_bytes(Path("out", name).read_bytes() + b" ")
    before = contents()
    assert f"{name!r} would be replaced" in habos(*CLUSTER, status=2).stderr
    with pytest.raises(InputError, match="changed since"):
        fitted.save("out")
    if name != "levels.csv":
        assert f"{name!r} would be replaced" in habos("name", "out", "0=A", status=2).stderr
        assert contents() == before
    else:  # it holds no names, so it stays, and it stays the user's
        habos("name", "out", "0=A")
        habos(*CLUSTER, status=2)


def test_an_edited_model_is_neither_saved_over_nor_removed(habos, fitted):
    Path("out/model.json").write_bytes(edited := Path("out/model.json").read_bytes() + b" ")
    with pytest.raises(InputError, match="changed since"):
        fitted.model.save("out/model.json")
    habos(*CLUSTER, "--method", "habos")
    assert Path("out/model.json").read_bytes() == edited


@pytest.mark.parametrize("release", ["d64d20b", "fa50d56"])
@pytest.mark.parametrize("first", [(), ("0=A",), ("--method", "habos")], ids=str)
def test_of_a_released_folder_a_copy_of_each_replaced_file_is_kept(habos, release, first):
    shutil.rmtree("out")
    shutil.copytree(RELEASED.with_name(release) / "result", "out")
    pd.read_csv("out/labels.csv").assign(cluster=1).to_csv("out/labels.csv", index=False)
    Path("out/labels.csv").chmod(0o600)
    before = {path.name: path.read_bytes() for path in Path("out").iterdir()}
    command = ("name", "out") if first == ("0=A",) else CLUSTER
    assert "Copies of them are in out/kept." in habos(*command, *first).stdout
    for _ in range(2):
        habos(*CLUSTER)
    copies = sorted((path.name, path.read_bytes()) for path in Path("out").glob("kept*/*"))
    assert copies == sorted(before.items())
    assert stat.S_IMODE(Path("out/kept/labels.csv").stat().st_mode) == 0o600


def test_an_input_is_never_replaced(habos):
    Path("link.csv").symlink_to("rows.csv")
    Path("parts").mkdir()
    pd.read_csv("rows.csv").to_parquet("parts/0.parquet")
    Path("out/levels.csv").write_text("k: 2")
    before = contents()
    for arguments in [
        (*PREDICT, "rows.csv"),
        (*PREDICT, "link.csv"),
        (*PREDICT[:2], "parts", "--out", "parts/0.parquet"),
        ("cluster", "out/labels.csv", "--out", "out"),
        (*CLUSTER, "--options", "out/levels.csv"),
    ]:
        assert "is an input" in habos(*arguments, "--force", status=2).stderr
    assert contents() == before


def test_python_follows_the_rule():
    result = cluster_table("rows.csv", k=3, max_clusters=3)
    Path("report.html").write_text("mine")
    for save, path in ((result.model.save, "report.html"), (result.save, ".")):
        with pytest.raises(InputError, match=r"'report\.html' would be replaced"):
            save(path)
        save(path, force=True)
        save(path)
        assert Path("report.html").read_text("utf-8") != "mine"


@pytest.mark.parametrize(
    ("ending", "read", "write"),
    [
        ("csv", pd.read_csv, pd.DataFrame.to_csv),
        ("XLSX", lambda path: pd.read_excel(path, engine="openpyxl"), pd.DataFrame.to_excel),
        ("parquet", pd.read_parquet, pd.DataFrame.to_parquet),
    ],
)
def test_predict_writes_what_the_ending_says(habos, ending, read, write):
    path, expected = Path(f"new.{ending}"), pd.read_csv("out/labels.csv")
    for _ in range(2):
        habos(*PREDICT, path)
        pd.testing.assert_frame_equal(read(path), expected, check_dtype=False)
    with path.open("wb") as stream:
        write(expected.assign(mine=1), stream, index=False)
    assert "--force" in habos(*PREDICT, path, status=2).stderr and "mine" in read(path)
    habos(*PREDICT, path, "--force")
    assert "mine" not in read(path)


def test_predict_refuses_the_fits_labels_and_other_formats(habos, monkeypatch):
    monkeypatch.setattr(predicted_file, "EXCEL_ROWS", 90)
    before = contents()
    for out, cause in [
        ("out/labels.csv", "part of a fit's result"),
        ("out/segments.xlsx", "part of a fit's result"),
        ("out", "a folder"),
        ("new.xlsx", "89 rows at most"),
        *(
            (f"new.{ending}", ".csv, .xlsx or")
            for ending in ("xls", "sav", "json", "csv.gz", "tsv")
        ),
    ]:
        assert cause in habos(*PREDICT, out, status=2).stderr
    assert contents() == before

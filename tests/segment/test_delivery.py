"""Rows without answers, options from a file, the workbook, names, and the page's switch."""

import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from processes import python
from samples import planted

from habos_core import InputError, cluster_table, load_model
from habos_core.segment.output import original_rows
from habos_core.tables.files.write import write_csv

ODD = ["=1+1", "@SUM(A1)", "-2+cmd|' /C calc'!A0", "http://a.b", "<r>x</r>", 'a,"b"\nc', "007"]
CLUSTER = ("cluster", "in.csv", "--out", "out", "--max-clusters", 5)


@pytest.fixture
def survey(folder):
    """Its first ten rows have no answer."""
    table = planted(rows=150, columns=6, k=3, noise=0.2)[0].map("v{}".format)
    table.iloc[:10] = None
    table.insert(0, "id", [f"-Nx{n}" if n % 2 else f"+44770{n:03}" for n in range(150)])
    table = table.assign(note=np.resize(ODD, 150), cluster=np.resize([3, 14], 150))
    table.to_csv("in.csv", index=False)
    options = "columns: c1:c6\nmax-clusters: 9\nmissing: [No, 1:20]\nk:\nidentifier: id\n"
    Path("options.yaml").write_text(options)
    return table


@pytest.fixture
def clustered(habos, survey):
    return habos(*CLUSTER, "--options", "options.yaml", "--probabilities", "--k", 3).stdout


def sheet(name):
    header, *rows = openpyxl.load_workbook("out/segments.xlsx")[name].values
    return pd.DataFrame(rows, columns=header)


@pytest.mark.parametrize("method", ["habos_plus", "habos", "cabosfv_c"])
def test_no_answer_is_no_cluster(survey, method):
    result = cluster_table(survey, columns="c?", method=method)
    alone = cluster_table(survey[10:], columns="c?", method=method)
    assert result.labels.cluster.tolist() == [-1] * 10 + alone.labels.cluster.tolist()
    assert result.labels.answers.tolist() == [0] * 10 + [6] * 140
    assert result.summary["shares"] == alone.summary["shares"]
    assert result.summary["rows_without_answers"] == 10


def test_an_answer_that_all_gave_alike_places_no_one(survey):
    survey = survey.assign(c0="I consent")
    result = cluster_table(survey, columns="c?", max_clusters=4)
    for labels in (result.labels, result.model.predict(survey)):
        assert (labels.cluster == -1).tolist() == [True] * 10 + [False] * 140
    assert cluster_table(survey[["c0"]]).summary["sizes"] == [150]


def test_predict_warns_of_a_file_that_is_coded_otherwise(habos, survey, clustered):
    survey.replace("^v", "w", regex=True).to_csv("new.csv", index=False)
    said = habos("predict", "out/model.json", "new.csv", "--out", "new-labels.csv").stdout
    assert "100% of the answers are unknown" in said and "150 rows have no usable" in said
    assert (pd.read_csv("new-labels.csv").cluster == -1).all()
    with pytest.warns(UserWarning, match="1 cell") as caught:
        load_model("out/model.json").predict(survey[10:].assign(c1=["new", *survey.c1[11:]]))
    assert len(caught) == 1


def test_options_come_from_a_file_and_flags_win(habos, clustered):
    settings = json.loads(Path("out/summary.json").read_bytes())["settings"]
    assert (settings["max_clusters"], settings["missing"]) == (5, ["No", "1:20"])
    habos("cluster", "in.csv", "--out", "again", "--options", "out/summary.json")
    assert Path("again/labels.csv").read_bytes() == Path("out/labels.csv").read_bytes()
    for text, cause in [("k: [", "cannot read"), ("- k", "must hold"), ("kk: 1", "kk: unknown")]:
        Path("options.yaml").write_text(text)
        assert cause in habos(*CLUSTER, "--options", "options.yaml", status=2).stderr


def test_inspect_shows_each_column_and_writes_nothing(habos, survey):
    before = set(Path().iterdir())
    lines = habos("inspect", "in.csv", "--options", "options.yaml").stdout.splitlines()
    words = {line.split()[0]: " ".join(line.split()[1:]) for line in lines if line}
    assert words["id"].startswith("identifier set aside") and "kept out" in words["note"]
    assert words["c2"].startswith("category clustered 7% 'v0'")
    assert lines[-1] == "150 rows and 6 columns would be clustered."
    assert set(Path().iterdir()) == before


def test_every_probability_is_written_and_identifiers_join_back(habos, survey, clustered):
    habos("predict", "out/model.json", "in.csv", "--out", "new.csv", "--probabilities")
    assert Path("new.csv").read_bytes() == Path("out/labels.csv").read_bytes()
    labels = pd.read_csv("new.csv", dtype={"id": str})
    assert labels.id.tolist() == survey.id.tolist()
    every = labels[10:].filter(like="probability_").to_numpy()
    assert every.shape == (140, 3) and np.allclose(every.sum(axis=1), 1, atol=2e-4)
    assert (every.argmax(axis=1) == labels.cluster[10:]).all()


def test_csv_holds_the_cells_and_no_formula(tmp_path):
    texts = [*ODD, " =1", "-1.5e3", "-", "绿茶", None]
    table = pd.DataFrame({"=text": texts, "n": range(12), "x": [1.0, np.nan, 1e-9] * 4})
    table["whole"] = 2.0
    write_csv(tmp_path / "t.csv", [table[:5], table[:0], table[5:]])
    with (tmp_path / "t.csv").open(encoding="utf-8", newline="") as stream:
        header, *rows = csv.reader(stream)
    disarmed = {*ODD[:3], " =1"}
    assert header == ["'=text", "n", "x", "whole"] and rows[0][1:] == ["0", "1", "2.0"]
    assert [row[0] for row in rows] == ["'" * (t in disarmed) + (t or "") for t in texts]
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "t.csv").iloc[:, 1:], table.iloc[:, 1:])


def test_the_workbook_holds_the_rows_and_text_stays_text(survey, clustered):
    rows, book = sheet("Rows"), openpyxl.load_workbook("out/segments.xlsx")
    assert rows.cluster.tolist() == pd.read_csv("out/labels.csv").cluster.tolist()
    assert rows.cluster_in_file.tolist() == survey.cluster.tolist()
    assert rows[["id", "note"]].to_numpy().tolist() == survey[["id", "note"]].to_numpy().tolist()
    cells = [
        cell for each in book if "Typing" not in each.title for row in each.rows for cell in row
    ]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert sheet("Profiles").share.tolist() == pd.read_csv("out/profiles.csv").share.tolist()
    assert "into 3 clusters" in book["Summary"]["A1"].value


def test_numbers_are_numbers_in_the_workbook(survey):
    spend = np.linspace(1, 900, 150).round(2)
    survey.assign(spend=spend).to_csv("in.csv", index=False)
    cluster_table("in.csv", columns="c?", k=2, max_clusters=2).save("out")
    assert sheet("Rows").spend.tolist() == spend.tolist()


def test_the_workbook_keeps_a_cell_that_a_number_only_stands_for(survey):
    years = [*map(str, range(1, 41)), "More than 40 years"]
    written = {"years": np.resize(years, 150), "share": [f"{n / 2}%" for n in range(150)]}
    survey.iloc[:, 1:7].assign(**written).to_csv("in.csv", index=False)
    cluster_table("in.csv").save("out")
    rows = sheet("Rows")
    assert rows["years"][39:41].tolist() == [40, "More than 40 years"]
    assert rows["share"].tolist() == written["share"]


@pytest.mark.parametrize(("limit", "can_be_lifted"), [("EXCEL_ROWS", False), ("MAX_CELLS", True)])
def test_too_many_rows_are_left_out_of_the_workbook(
    habos, survey, monkeypatch, limit, can_be_lifted
):
    monkeypatch.setattr(original_rows, limit, 150)
    for flags, has_rows in [([], False), (["--workbook-rows"], can_be_lifted)]:
        said = habos(*CLUSTER[:4], "--method", "cabosfv_c", *flags).stdout
        assert ("leaves out the rows" not in said) == has_rows
        assert ("Rows" in openpyxl.load_workbook("out/segments.xlsx").sheetnames) == has_rows


def test_names_follow_everywhere_without_the_input(habos, clustered):
    result = cluster_table("in.csv", options="out/summary.json")
    Path("in.csv").rename("new.csv")
    habos("name", "out", "0=Wrong", "2=<b>Cooks")
    habos("name", "out", "0==Growers")
    names = ["=Growers", "Cluster 1", "<b>Cooks"]
    result.rename(names).save("python")
    for name in set(result.summary["files"]) - {"segments.xlsx"}:
        assert Path("out", name).read_bytes() == Path("python", name).read_bytes(), name
    on_disk, at_once = (
        pd.read_excel(f"{f}/segments.xlsx", None, engine="openpyxl") for f in ("out", "python")
    )
    assert list(on_disk) == list(at_once) and all(on_disk[n].equals(at_once[n]) for n in on_disk)
    assert "&lt;b&gt;Cooks" in Path("out/report.html").read_text("utf-8")
    for table in (sheet("Rows"), load_model("out/model.json").predict("new.csv")):
        assert table.cluster_name[:10].isna().all()
        assert table.cluster_name[10:].tolist() == [names[c] for c in table.cluster[10:]]


def test_wrong_names_change_nothing(habos, clustered):
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    for names, cause in [
        (["3=Four"], "numbered 0 to 2"),
        (["Cooks"], "NUMBER=NAME"),
        (["0=A", "1=A"], "two clusters"),
        (["0= "], "some text"),
    ]:
        assert cause in habos("name", "out", *names, status=2).stderr
    assert before == {path: path.read_bytes() for path in Path("out").iterdir()}
    Path("out/segments.xlsx").write_text("damaged")
    assert (
        "not as `habos cluster` wrote it" in habos("name", "out", "0=A", "--force", status=2).stderr
    )
    assert "cannot read" in habos("name", "nowhere", "0=A", status=2).stderr
    with pytest.raises(InputError, match="a list"):
        load_model("out/model.json").rename("ABC")


def test_predict_loads_neither_scikit_learn_nor_numba(clustered):
    code = """
        import contextlib, sys
        from habos_core.commands.main import main
        sys.argv = "habos predict out/model.json in.csv --out new.csv".split()
        with contextlib.suppress(SystemExit):
            main()
        print({"numba", "sklearn"} & set(sys.modules))
    """
    assert python(code).endswith("new.csv\nset()")

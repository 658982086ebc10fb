"""A codebook is written, edited and applied as a user would do it."""

import json
import subprocess
import warnings
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from reading import CASE_FILES, CASES, answers, applied, said, saved
from samples import ROOT, needs_program

from habos_core import InputError, cluster_table
from habos_core.segment.settings import ClusterSettings
from habos_core.study.datasets.dataset import Dataset
from habos_core.tables.schema.codebook import Kind
from habos_core.tables.schema.codebook_file import write_codebook

pytestmark = pytest.mark.usefixtures("folder")
BOOK = Path("codebook.csv")
CUPS = ["tall", "grande", "venti"]
TABLE = answers(
    120,
    id=range(1000, 1120),
    cup=CUPS,
    mood=[0, 1, 2, 3, 7],
    age=[*range(20, 60), 999, 999, 999],
    view=["Disagree", "Neutral", "Agree", "Don't know"],
    land=["DE", "FR", "NA"],
    job=[f"Senior Qzx{letter}" for letter in "abcdefghijkl"],
    mail=[f"qzx{n}@example.org" for n in range(12)],
    joined=range(45_000, 45_060),
    paid=[5, None],
    tools=["hoe rake", "hoe", "rake"],
    w=[1, 2, 4],
)
# Names and values that a spreadsheet would run or convert.
AWKWARD = answers(
    120,
    **{name: ["a", "b"] for name in ("1-1", "007", "1.10", "MAR1", "TRUE", "=1+1", "'x", "Größe")},
    swing=[-2, -1, 0, 1, 2],
    age=["<18", "18 to <25", "25 to <65", "65+"],
    score=[*range(20, 40), -9, -8],
    stray=[1, 2, 3] * 39 + [1, "None", "None"],
)


def fit(source="in.csv", **options):
    return ClusterSettings.of(options).prepare(source)


def written(source="in.csv", **options):
    write_codebook(BOOK, fit(source, **options).codebook, {})
    return pd.read_csv(BOOK, dtype=str, keep_default_na=False, index_col="column")


def edited(options=None, **lines):
    """The table as it is read once these fields of the written codebook are changed."""
    BOOK.unlink(missing_ok=True)
    book = written(saved(TABLE))
    for name, fields in lines.items():
        book.loc[name, [*fields]] = [*fields.values()]
    book.to_csv(BOOK)
    return fit(codebook=BOOK, **options or {})


def assert_same(one, other):
    assert one.schema == other.schema and one.features.equals(other.features)
    assert (one.notes, one.warnings) == (other.notes, other.warnings)


def test_what_a_codebook_holds(habos):
    shown = habos("inspect", saved(TABLE), "--write-codebook", BOOK).stdout.splitlines()
    book = pd.read_csv(BOOK, dtype=str, keep_default_na=False, index_col="column")
    assert list(book) == ["role", "kind", "levels", "missing", "note"] and [*book.index] == [*TABLE]
    assert book.loc[["id", "mood", "age", "view"]].iloc[:, :4].to_numpy().tolist() == [
        ["identifier", "text", "", ""],
        ["cluster", "ordinal", "0<1<2<3<7", ""],
        ["cluster", "measurement", "", "999"],
        ["cluster", "ordinal", "Disagree<Neutral<Agree", "Don't know"],
    ]
    in_doubt = ["mood", "job", "paid", "w"]
    assert [*book.index[book["note"].str.startswith("check:")]] == in_doubt
    assert [line.split()[0] for line in shown if "check:" in line] == in_doubt
    assert "qzx" not in BOOK.read_text().lower()


@pytest.mark.parametrize(
    "path", [*CASE_FILES, ROOT / "docs/example/food-2025.csv"], ids=lambda path: path.name
)
def test_a_codebook_that_was_not_edited_changes_nothing(path):
    book = written(path)
    for method in ("habos_plus", "habos"):
        assert_same(fit(path, codebook=BOOK, method=method), fit(path, method=method))
    # Every field is then a declaration, and must still mean what was guessed.
    book.assign(role=book["role"].replace("cluster", "")).to_csv(BOOK)
    assert fit(path, codebook=BOOK).features.equals(fit(path).features)


@pytest.mark.parametrize(
    "separator, encoding, end", [(",", "utf-8-sig", "\r\n"), (";", "cp1252", "\r\n;;;;;\r\n")]
)
def test_nor_does_one_that_was_saved_in_another_way(separator, encoding, end):
    book = written(saved(AWKWARD)).rename(columns=str.title).assign(Mine="x").iloc[::-1]
    book["Kind"] = book["Kind"].str.upper()
    BOOK.write_bytes(book.to_csv(sep=separator, lineterminator=end).encode(encoding))
    assert_same(fit(codebook=BOOK), fit())


@needs_program("soffice")
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_nor_does_one_that_a_spreadsheet_has_saved(ending, folder):
    written(saved(AWKWARD))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    with_dates = "--infilter=CSV:44,34,76,1,,1033,false,true"
    convert = ["--headless", with_dates, "--convert-to", ending, "--outdir", "saved", BOOK]
    subprocess.run(["soffice", profile, *convert], check=True, capture_output=True)
    assert_same(fit(codebook=f"saved/codebook.{ending}"), fit())


def test_flags_go_into_the_codebook():
    flags = {"ignore": "land", "weight": "w", "label": "shed", "identifier": "tools"}
    flags |= {"ordinal": "cup=tall<grande<venti", "categorical": "age", "include": "job"}
    written(saved(TABLE), **flags)
    by_flags, by_book = fit(**flags), fit(codebook=BOOK)
    for part in ("features", "kept_out", "identifiers", "classes"):
        assert getattr(by_book, part).equals(getattr(by_flags, part)), part
    assert (by_book.weights == TABLE["w"]).all()


def test_roles():
    roles = {"shed": "label", "pond": "describe", "hedge": "drop", "cup": "identifier"}
    roles |= {"w": "weight", "job": "cluster", "mail": "describe", "id": "drop"}
    found = edited(**{name: {"role": role} for name, role in roles.items()})
    assert found.classes.tolist() == TABLE["shed"].tolist() and (found.weights == TABLE["w"]).all()
    assert [*found.kept_out] == ["shed", "pond", "w"] and [*found.identifiers] == ["cup", "mail"]
    assert roles.keys() & found.names == {"job"} and found.features["job"].nunique() == 12
    assert "dropped by the codebook: 'hedge', 'id'. (--include)" in said(found)


def test_kinds():
    found = edited(
        mood={"kind": "measurement"},
        view={"kind": "nominal", "missing": ""},
        age={"kind": "nominal"},
        paid={"kind": "tick"},
        tools={"kind": "multi"},
        joined={"kind": "date"},
        land={"kind": "text"},
    )
    table = found.features
    assert table["mood"].tolist() == TABLE["mood"].tolist()
    assert table["view"].tolist() == TABLE["view"].tolist() and found.kinds["view"] == "nominal"
    assert table["age"].isna().equals(TABLE["age"] == 999) and found.kinds["age"] == "nominal"
    assert (table["paid"] == "ticked").equals(TABLE["paid"].notna())
    assert (table["tools: hoe"] == "ticked").equals(TABLE["tools"] != "rake")
    assert table["joined"].min() == pytest.approx(2023 + 73 / 365, abs=0.003)  # 15 March
    assert "land" not in found.schema.model_dump_json().replace('"name":"land"', "")
    assert applied(found, "in.csv")[0].features.equals(table)


def test_a_date_is_set_aside_unless_its_role_says_otherwise():
    found = fit(saved(TABLE), codebook=saved("column,kind\njoined,date\n", "codebook.csv"))
    assert found.schema.column_kinds["joined"] == "date" and "joined" not in found.names


@pytest.mark.parametrize("kind", ["ordinal", "nominal", ""])
def test_levels_give_an_order_and_need_not_occur(kind):
    cup = edited(cup={"kind": kind, "levels": "short < Tall<grande<venti"}).features["cup"]
    assert cup.dtype == pd.CategoricalDtype(["short", *CUPS], ordered=True) and cup.notna().all()


def test_missing_values_hold_for_their_column_alone():
    table = edited(
        mood={"missing": "7;9"},
        age={"missing": "none"},
        land={"missing": "None"},
        cup={"missing": "Venti"},
        view={"missing": "Neutral;don't know"},
    ).features
    assert table["mood"].cat.categories.tolist() == [*"0123"] and table["age"].max() == 999
    assert table["land"].tolist() == TABLE["land"].tolist()
    for name, missing in {"mood": [7], "cup": ["venti"], "view": ["Neutral", "Don't know"]}.items():
        assert table[name].isna().equals(TABLE[name].isin(missing))
    assert edited(land={"missing": "FR"}).features["land"].dropna().unique().tolist() == ["DE"]


def test_a_blank_kind_is_guessed_without_the_missing_values():
    codebook = saved("column,missing\nx,skip\n", "codebook.csv")
    assert fit(saved(answers(x=[1, 2, 3, "skip"])), codebook=codebook).kinds["x"] == "ordinal"


def test_a_flag_outranks_the_codebook():
    flags = {"categorical": "mood", "include": "pond", "ignore": "cup", "label": "hedge"}
    found = edited(
        flags | {"keep_codes": True},
        mood={"kind": "measurement", "missing": "7"},
        pond={"role": "drop"},
        shed={"role": "label"},
    )
    assert found.kinds["mood"] == "nominal" and found.features["mood"].nunique() == 4
    assert "pond" in found.names and [*found.kept_out] == ["shed", "hedge", "cup"]
    assert found.label == "hedge" and found.features["age"].max() == 999


def test_the_codebook_outranks_the_file():
    table = answers(a=CUPS, b=CUPS, c=["1", "2", "5"]).astype("category")
    table[["a", "b"]] = table[["a", "b"]].astype(pd.CategoricalDtype(CUPS, ordered=True))
    lines = "column,kind,levels\na,nominal,\nb,,venti<grande<tall\nc,measurement,\n"
    found = fit(table, codebook=saved(lines, "codebook.csv"))
    assert [*found.kinds.values()][3:] == ["nominal", "ordinal", "measurement"]
    assert found.features["b"].cat.categories.tolist() == CUPS[::-1]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("cap,,,,", "there is no column 'cap'"),
        ("SHED,,,,", "has a line already|there is no column"),
        ("cup,,ordnal,,", "the kind 'ordnal' is unknown"),
        ("cup,ignore,,,", "the role 'ignore' is unknown"),
        ("cup,,ordinal,tall<venti,", "lacks 'grande'"),
        ("cup,,ordinal,,", "the order of .* is unknown"),
        ("mood,,,0<1<2<3,", "lacks '7'"),
        ("view,,ordinal,Disagree<Neutral<Agree,none", 'lacks "Don\'t know"'),
        ("view,,ordinal,Disagree<Neutral<Agree,Refused", 'lacks "Don\'t know"'),
        ("cup,,measurement,,", "holds no number"),
        ("cup,cluster,date,,", "holds no date"),
        ('mood,,,,"7,9"', "with semicolons"),
        ("cup,,tick,,", "one mark"),
        ("cup,label,,,", "only one column can be the label"),
    ],
)
def test_a_mistake_names_its_line(line, cause):
    saved(f"column,role,kind,levels,missing\nshed,label,,,\n\n{line}\n", "codebook.csv")
    with pytest.raises(InputError, match=rf"codebook\.csv, line 4: .*({cause})"):
        fit(saved(TABLE), codebook=BOOK)


def test_a_file_that_is_no_codebook_is_refused():
    with pytest.raises(InputError, match="has the heading 'type'"):
        fit(saved(TABLE), codebook=saved("column,type\ncup,nominal\n", "codebook.csv"))
    with pytest.raises(InputError, match=r"cannot read absent\.csv"):
        fit(codebook="absent.csv")


def test_only_a_codebook_that_was_not_edited_is_replaced(habos):
    write = ("inspect", saved(AWKWARD), "--write-codebook")
    habos(*write, BOOK)
    habos(*write, BOOK, "--ignore", "shed")
    text = BOOK.read_bytes()
    assert b'"shed","describe"' in text
    for changed in (text.replace(b"describe", b"drop"), text + b"\n"):
        BOOK.write_bytes(changed)
        assert "was edited" in habos(*write, BOOK, status=2).stderr
        assert BOOK.read_bytes() == changed
    habos(*write, "in.csv", status=2)
    assert Path("in.csv").read_text("utf-8") == AWKWARD.to_csv(index=False)


def test_the_commands_take_it(habos):
    edited(shed={"role": "label"}, w={"role": "weight"}, hedge={"role": "drop"})
    with_book = ("in.csv", "--codebook", BOOK)
    assert "dropped" in habos("inspect", *with_book).stdout
    assert "Agreement with shed" in habos("cluster", *with_book, "--k", 2, "--out", "out").stdout
    assert "ari" in habos("score", *with_book, "--clusters", "out/labels.csv").stdout
    assert "hedge" not in Path("out/profiles.csv").read_text()
    habos("cluster", "in.csv", "--options", "out/summary.json", "--out", "again")
    assert Path("again/labels.csv").read_bytes() == Path("out/labels.csv").read_bytes()
    Path("mine").mkdir()
    BOOK.rename(inside := "mine/levels.csv")
    refusal = habos("cluster", "in.csv", "--codebook", inside, "--out", "mine", "--force", status=2)
    assert "is an input" in refusal.stderr


def test_a_study_s_data_set_takes_it():
    saved("column,role,kind\nshed,label,\nmood,,nominal\n", "codebook.csv")
    own = Dataset(name="own", path=saved(TABLE), codebook=BOOK)
    loaded = own.load(Path("in.csv"))
    assert own.has_label and loaded.classes.tolist() == TABLE["shed"].tolist()
    assert not loaded.features["mood"].cat.ordered
    saved("column,role,kind\nlegs,,measurement\nhair,drop,\n", "codebook.csv")
    zoo = Dataset(name="zoo", codebook=BOOK)
    table = zoo.load(zoo.local_file).features
    assert table["legs"].max() == 8 and table.shape == (101, 15)
    saved("column,role\nw,weight\n", "codebook.csv")
    with pytest.raises(InputError, match="take no weights"):
        own.load(Path("in.csv"))


def test_the_columns_in_doubt_are_named_once_beside_the_answer(habos):
    path = CASES / "exports/foreign_scale_as_nominal.csv"
    lines = habos("cluster", path, "--out", "out").stdout.splitlines()
    (line,) = [line for line in lines if "'q6' may be a scale" in line]
    assert lines.index(line) > lines.index("") and line.startswith("Warning: Please check")
    summary = json.loads(Path("out/summary.json").read_text())
    assert line.removeprefix("Warning: ") in summary["warnings"]
    with warnings.catch_warnings(record=True, action="always") as caught:
        cluster_table(path)
    assert [f"Warning: {each.message}" for each in caught].count(line) == 1


def test_an_edit_settles_the_doubt_of_its_own_line_alone():
    def in_doubt(found):
        return [name for name, entry in found.codebook.items() if entry.doubt]

    assert in_doubt(edited(mood={"kind": "measurement"}, job={"role": "drop"})) == [
        *("mood", "paid", "w")
    ]
    assert in_doubt(edited(mood={"missing": "none"}, w={"role": ""})) == ["job", "paid"]
    assert in_doubt(edited({"columns": "shed:mood"})) == ["mood"]


def test_a_rare_text_is_not_written():
    table = answers(200, view=["Never", "Rarely", "Often"], n=[1, 2, 3])
    table.loc[0, "n"] = "ask Qzx"
    book = written(saved(table), ordinal="n")
    assert "Qzx" not in BOOK.read_text() and book.loc["n", "kind"] == "ordinal"
    assert fit(codebook=BOOK).features.equals(fit().features)


def test_the_report_says_one_thing_of_a_column(habos, open_page):
    stamps = pd.date_range("2031-03-01 08:00", periods=120, freq="67min")
    habos("cluster", saved(TABLE.assign(StartDate=stamps)), "--out", "out")
    page = open_page(Path("out/report.html"))
    decisions = page.locator("#decisions li").all_inner_texts()
    rows = [row.split("\t") for row in page.locator("#set-aside tbody tr").all_inner_texts()]
    assert ["StartDate", "date", "--include StartDate"] in rows
    for name, kind, _ in rows:
        assert any(x.startswith(f"Set aside as {kind}") and repr(name) in x for x in decisions)
    assert np.array_equal(pd.to_datetime(pd.read_csv("out/labels.csv")["StartDate"]), stamps)


@pytest.mark.parametrize("seed", range(3))
def test_any_declaration_is_applied_or_refused_by_its_line(seed):
    rng, source = np.random.default_rng(seed), saved(TABLE.assign(when="2031-03-01", blank=""))
    for _ in range(50):
        name = rng.choice([*TABLE, "when", "blank"])
        role = rng.choice(["", "cluster", "describe", "identifier", "label", "drop"])
        kind = rng.choice(["", *get_args(Kind)])
        missing = rng.choice(["", "", "none", "7;hoe;5"])
        saved(f"column,role,kind,missing\n{name},{role},{kind},{missing}\n", "codebook.csv")
        try:
            found = fit(source, codebook=BOOK)
        except InputError as error:
            assert "codebook.csv, line 2: " in str(error)
            continue
        assert applied(found, source)[0].features.equals(found.features)
        if role in ("describe", "identifier", "label", "drop"):
            assert name not in [column.name for column in found.schema.in_role("clustered")]
        write_codebook(again := Path(f"again{seed}.csv"), found.codebook, {})
        assert fit(source, codebook=again).features.equals(found.features), BOOK.read_text()

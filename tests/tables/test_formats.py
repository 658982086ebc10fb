"""Formats other than delimited text, and what they declare."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet
from reading import CASES, answers, applied, cells, prepared, read, said, saved
from samples import groups

from habos_core import HABOSPlus, InputError, read_table
from habos_core.tables.files import options
from habos_core.tables.files.read import read_source
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare

pytestmark = pytest.mark.usefixtures("folder")
TABLE = answers(city=["oslo", "rome", None], cups=[1, 2, 30])
TEXT = TABLE.astype({"cups": str})


def workbook(change):
    TABLE.to_excel("in.xlsx", sheet_name="Data", index=False)
    book = openpyxl.load_workbook("in.xlsx")
    change(book, book["Data"])
    book.save("in.xlsx")
    return read_table("in.xlsx")


def test_the_largest_sheet_below_its_title():
    with pd.ExcelWriter("in.xlsx", engine="openpyxl") as book:
        TABLE[:2].to_excel(book, sheet_name="Notes", index=False)
        TABLE.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"]["A1"] = "Survey of gardens"
        book.sheets["Data"].merge_cells("A1:F1")
    assert cells(read_table("in.xlsx")) == cells(TEXT)
    assert len(read_table("in.xlsx", sheet="notes", header=True)) == 2
    with pytest.raises(InputError, match="no sheet 'x', only 'Notes', 'Data'"):
        read_table("in.xlsx", sheet="x")


def test_a_hidden_sheet_is_passed_over():
    def hide(book, sheet):
        lookup = book.copy_worksheet(sheet)
        lookup.append(["more"] * 9)
        lookup.sheet_state = "veryHidden"

    assert cells(workbook(hide)) == cells(TEXT)


def test_a_merged_cell_holds_for_its_rows():
    table = workbook(lambda _, sheet: sheet.merge_cells("A2:A11"))
    assert table["shed"].tolist() == [TABLE["shed"][0]] * 10 + TABLE["shed"][10:].tolist()


def test_only_a_filled_far_cell_counts():
    def far(value):
        return lambda _, sheet: setattr(sheet.cell(1_048_576, 300, value), "number_format", "0.0")

    assert cells(workbook(far(None))) == cells(TEXT)
    with pytest.raises(InputError, match=f"more than {options.MAX_SHEET_CELLS:,} cells"):
        workbook(far("x"))


def test_an_error_cell_is_missing():
    table = workbook(lambda _, sheet: sheet.cell(2, 5, "#DIV/0!"))
    assert pd.isna(table["cups"][0]) and "1 error cell" in said(table)


def test_declared_categories_are_not_respelt():
    frame = pd.DataFrame({"q": pd.Categorical(["1.1", "1.10", "1.2"]), "c": ["NA", "EU", None]})
    arff = "@relation r\n@attribute q {1.1,1.10,1.2}\n@attribute c {NA,EU}\n@data\n"
    for source in (saved(frame, "in.parquet"), saved(arff + "1.1,NA\n1.10,EU\n1.2,?\n", "in.arff")):
        assert cells(read_table(source)) == cells(frame)
    twice = pd.concat([frame, frame])  # or what one row gave would be withheld
    assert cells(prepare(twice, TableOptions()).features) == cells(twice)


def test_declared_kinds_and_order_are_believed():
    sizes, words = ["tall", "grande", "venti"], ["agree", "neutral", "disagree"]
    frame = answers(size=sizes, view=words, dose=[0.5, 1, 2], code=[*map(str, range(10, 40))])
    frame = frame.astype(
        {"size": pd.CategoricalDtype(sizes, True), "view": "category", "dose": float}
    )
    for fit in (prepared(frame, "in.parquet"), prepare(frame, TableOptions())):
        assert [*fit.kinds.values()][3:] == ["ordinal", "nominal", "measurement", "nominal"]
        assert fit.features["size"].cat.categories.tolist() == sizes


def test_a_frame_and_its_parquet_file_spell_values_alike():
    rows = np.arange(30)
    frame = pd.DataFrame({"wait": pd.to_timedelta(rows % 3, "D"), "half": (rows / 4).astype("f2")})
    frame = frame.assign(day=pd.Timestamp("2030-01-01") + frame["wait"], flag=rows % 2 == 0)
    fit = prepared(frame, "in.parquet")
    assert applied(fit, frame)[0].features.equals(fit.features) and fit.answers.min() == 4
    ranked = pd.DataFrame({"rank": pd.Categorical(rows % 3, [2, 0, 1], ordered=True)})
    assert prepare(ranked, TableOptions()).schema.columns[0].levels == ["2", "0", "1"]


@pytest.mark.parametrize("index", [pd.Index([7, 3] * 30), pd.RangeIndex(5, 65, name="plot")])
def test_a_stored_index_names_the_rows(index):
    fit = prepared(TABLE.set_axis(index), "in.parquet")
    assert fit.names == list(TABLE) and fit.identifiers.iloc[:, 0].tolist() == [*map(str, index)]


def test_periods_keep_their_spelling():
    frame = pd.DataFrame({"month": pd.period_range("2020-01", periods=2, freq="M")})
    assert cells(read(frame, "in.parquet")) == [["2020-01"], ["2020-02"]]


def test_repeated_long_text_is_never_expanded():
    terms = pa.DictionaryArray.from_arrays(np.arange(100_000) % 2, ["a" * 20_000, "b" * 20_000])
    parquet.write_table(pa.table({"terms": terms}), "in.parquet", store_schema=False)
    fit = prepare("in.parquet", TableOptions())
    assert fit.features["terms"].value_counts().tolist() == [50_000] * 2
    assert pa.default_memory_pool().max_memory() < 1e9 and fit.written.memory_usage().sum() < 1e6


def test_a_folder_is_one_table_however_it_is_split(monkeypatch):
    monkeypatch.setattr("habos_core.tables.files.parquet.MIN_BATCH_ROWS", 7)
    monkeypatch.setattr("habos_core.tables.files.parquet.BATCH_CELLS", 1)
    whole = prepared(TABLE, "in.parquet")
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    for part in range(12):
        rows = TABLE[5 * part : 5 * part + 5].iloc[:, :: (-1) ** part]
        rows.astype({"cups": float if part % 2 else int}).to_parquet(
            f"parts/{part}.pq", index=False
        )
    assert prepare("parts", TableOptions()).features.equals(whole.features)
    streamed = pd.concat([batch.features for batch in applied(whole, "parts")], ignore_index=True)
    assert streamed.equals(whole.features)
    TABLE.to_parquet("keyed", partition_cols=["city"], index=False)
    assert sorted(cells(read_table("keyed")[list(TABLE)])) == sorted(cells(TEXT))
    TABLE[["shed"]].to_parquet("parts/other.pq")
    with pytest.raises(InputError, match=r"other\.pq differ in 'city'"):
        read_table("parts")


def test_arff_as_weka_writes_it():
    table = read(
        "% a garden\n@RELATION 'a garden'\n@attribute\tsoil\t{clay, 'fine sand'} % two kinds\n"
        '@attribute shade{ t}\n@attribute sown date "yyyy-MM-dd"\n@attribute height integer [0,5]\n'
        "@data\nclay,t,2031-04-03,1.5 % a remark\n'fine sand'\t?\t2031-04-09\t1.9\n"
        "{0 'fine sand',2 '2031-05-01'},{5}\n",
        "in.arff",
    )
    assert cells(table) == [
        ["clay", "t", "2031-04-03", "1.5"],
        ["fine sand", "", "2031-04-09", "1.9"],
        ["fine sand", "t", "2031-05-01", "0"],
    ]
    with pytest.raises(InputError, match="line 4 holds 'z', which is not declared for 'a'"):
        read("@relation r\n@attribute a {x,y}\n@data\nz\n", "in.arff")


def test_spss_labels_missing_codes_and_levels():
    frame = (
        answers(q1=[1, 2, 3, 9], region=[1, 2, 3], age=[20, 30, 41, 99]).iloc[:, 3:].astype(float)
    )
    pyreadstat.write_sav(
        frame,
        "in.sav",
        column_labels={"q1": "How often do you weed?"},
        variable_value_labels={
            "q1": {1: "yearly", 2: "in summer", 3: "at all hours", 9: "withheld"},
            "region": {1: "north", 2: "east", 3: "west"},
        },
        missing_ranges={"q1": [9], "age": [99]},
        variable_measure={"q1": "ordinal", "region": "nominal", "age": "scale"},
    )
    fit = prepare("in.sav", TableOptions())
    assert [*fit.kinds.values()] == ["ordinal", "nominal", "measurement"]
    assert fit.features["q1"].cat.categories.tolist() == ["yearly", "in summer", "at all hours"]
    assert fit.features.isna().sum().tolist() == [15, 0, 15]
    assert fit.schema.questions == {"q1": "How often do you weed?"}


def test_stata_labels():
    views = ["Disagree", "Neutral", "Agree", "Don't know"]
    frame = answers(view=views).astype("category")
    frame.to_stata("in.dta", write_index=False, variable_labels={"view": "Kale is good"})
    fit = prepare("in.dta", TableOptions())
    assert (
        cells(read_table("in.dta")) == cells(frame)
        and fit.schema.questions["view"] == "Kale is good"
    )
    assert fit.features["view"].cat.categories.tolist() == views[:3]


def test_libsvm_and_baskets_stay_sparse():
    table = read("1 1:1 3:2\n2 2:1\n", "in.libsvm")
    assert table.pop("label").tolist() == ["1", "2"]
    assert table.sparse.to_dense().to_numpy().tolist() == [[1, 0, 2], [0, 1, 0]]
    table = read("milk,Bread\n\nbread, milk,milk,,\nnails\n", "in.baskets")
    wanted = {"Bread": [1, 1, 0], "milk": [1, 1, 0], "nails": [0, 0, 1]}
    assert table.sparse.to_dense().to_dict("list") == wanted
    assert groups(HABOSPlus(2).fit_predict(table)) == [[0, 1], [2]]


def test_a_long_table_becomes_baskets():
    lines = [
        (order, item) for order in range(14) for item in (["kale", "figs"], ["okra"])[order % 2]
    ]
    frame = pd.DataFrame(lines, columns=["order_id", "item"]).sample(frac=1, random_state=0)
    with pytest.raises(InputError, match="--long"):
        prepared(frame)
    fit = prepared(frame, long=True)
    is_odd = fit.identifiers["order_id"].astype(int) % 2
    assert fit.names == ["figs", "kale", "okra"] and len(is_odd) == 14
    assert fit.features.toarray().tolist() == [[1 - odd, 1 - odd, odd] for odd in is_odd]
    (new,) = applied(fit, saved("order_id,item\n1,OKRA\n2,rope\n1,kale\n"))
    assert new.features.toarray().tolist() == [[0, 1, 1], [0, 0, 0]] and [*new.answers] == [2, 0]


def test_arff_rows_have_weights():
    head = "@relation r\n@attribute a {x,y}\n@data\n"
    source = read_source(saved(head + "x,{900}\ny\n{0 y}, {0.5}\n", "in.arff"), options.Reading())
    assert source.weights.tolist() == [900, 1, 0.5]
    assert read_source(saved(head + "x\n", "in.arff"), options.Reading()).weights is None
    with pytest.raises(InputError, match="line 4 has the weight '-1'"):
        read(head + "x,{-1}\n", "in.arff")


def test_spss_codes_that_share_a_label_stay_apart():
    labels = {"q": {1: "Low", 2: ".", 3: ".", 4: ".", 5: "High"}}
    frame = answers(q=[1, 2, 3, 4, 5]).astype({"q": float})
    for rows, wanted in [(frame, ["2 .", "3 .", "4 ."]), (frame[frame.q % 2 == 1], ["3 ."])]:
        pyreadstat.write_sav(
            rows, "in.sav", variable_value_labels=labels, variable_measure={"q": "ordinal"}
        )
        found = prepare("in.sav", TableOptions()).features["q"]
        assert found.cat.categories.tolist() == ["Low", *wanted, "High"]


@pytest.mark.parametrize("encoding", [None, "utf_8", "UTF8", "u8"])
def test_spss_takes_pythons_encodings_and_survives_a_bad_byte(encoding):
    frame = answers(Getränk=["café", "thé"], size=[1, 2]).astype({"size": float})
    pyreadstat.write_sav(frame, "in.sav", variable_value_labels={"size": {1: "klein", 2: "groß"}})
    good, table = Path("in.sav").read_bytes(), read_table("in.sav", encoding=encoding)
    assert set(table["Getränk"]) == {"café", "thé"} and set(table["size"]) == {"klein", "groß"}
    assert "not valid" not in said(table)
    broken = read(good.replace("thé".encode(), b"t\xffhe", 1), "in.sav", encoding=encoding)
    assert (broken.astype(str) != table.astype(str)).sum().sum() == 1 and "not valid" in said(
        broken
    )
    broken = read(good.replace(b"klein", b"kl\xe9in"), "in.sav", encoding=encoding)
    assert set(broken["size"]) == {"kl\ufffdin", "groß"}
    with pytest.raises(InputError, match="--encoding utf_9 does not work"):
        read_table("in.sav", encoding="utf_9")


def test_parquet_has_an_order_only_where_it_stores_one():
    sizes = ["tall", "grande", "venti"]
    frame = answers(size=sizes).astype({"size": pd.CategoricalDtype(sizes, True)})
    frame.to_parquet("in.parquet", use_dictionary=False)
    fit = prepare("in.parquet", TableOptions())
    assert fit.kinds["size"] == "nominal" and "does not store the order" in said(fit)


@pytest.mark.parametrize(
    "name, options", [("survey.rds", {}), ("one.rda", {}), ("two.rda", {"sheet": "Survey"})]
)
def test_r_files_keep_their_factors_dates_and_labels(name, options):
    fit = prepare(CASES / "r" / name, TableOptions(include="joined", **options))
    assert cells(fit.features.drop(columns="joined")[:4]) == [
        ["tall", "Malmö", "0", 151.5, "True", "tea", "Disagree"],
        ["venti", "Lund", "1", 152.5, "False", "café", "Neutral"],
        ["", "NA", "2", 153.5, "", "", "Agree"],
        ["tall", "Malmö", "", 154.5, "True", "tea", ""],
    ]
    assert fit.features["cup"].dtype == pd.CategoricalDtype(["tall", "grande", "venti"], True)
    assert fit.kinds["town"] == "nominal" and fit.features["joined"].between(2030, 2030.1).all()
    assert fit.identifiers.iloc[0].to_dict() == {"row_name": "p01", "seen": "2030-01-01 09:00:00"}
    assert fit.schema.questions == {"height": "Height in cm", "view": "Your view?"}


def test_an_r_file_of_several_tables_names_them():
    for sheet, cause in [(None, "several tables"), ("note", "no table 'note', only")]:
        with pytest.raises(
            InputError, match=f"{cause}: 'survey', 'towns'. Choose one with --sheet"
        ):
            prepare(CASES / "r/two.rda", TableOptions(sheet=sheet))


@pytest.mark.parametrize("version", [5, 8])
def test_a_sas_transport_file_reads_as_its_table(version):
    table = answers(q1=[0.0, 1.0, 2.0, np.nan], age=np.arange(20.0, 50)).infer_objects()
    labels = {"q1": "How often do you weed?"}
    pyreadstat.write_xport(table, "in.xpt", column_labels=labels, file_format_version=version)
    fit = prepare("in.xpt", TableOptions())
    assert fit.features.equals(prepared(table).features) and fit.schema.questions == labels


@pytest.mark.parametrize("name", ["in.rds", "in.rda", "in.xpt", "in.sas7bdat"])
def test_a_damaged_r_or_sas_file_is_refused(name):
    with pytest.raises(InputError, match=r"not a valid (R|SAS) file"):
        prepared("a,b\n1,2\n", name)

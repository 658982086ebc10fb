import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from tables import groups

from habos_core import HABOSPlus, read_table
from habos_core.io import options
from habos_core.io.options import Reading
from habos_core.io.read import read_source
from habos_core.schema.bins import cut_into_bins, quantile_edges
from habos_core.schema.roles import Roles, prepare

RNG = np.random.default_rng(0)
SURVEY = pd.DataFrame(
    {
        "drink": RNG.choice(["café au lait", "tea, black", "None"], 60),
        "rating": RNG.choice(["1", "2", "3", None], 60),
        "city": RNG.choice(["zürich", "málaga", "oslo"], 60),
        "price": RNG.choice(["0.5", "1", "2.25"], 60),
    }
)


def text(table=SURVEY, **settings):
    return table.to_csv(index=False, **settings)


def cells(table):
    return table.astype(object).fillna("").map(str.casefold).to_numpy().tolist()


def read(folder, content, name="in.csv", **settings):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(folder / name, **settings)


SAVED = {
    "plain": text(),
    **{f"separator {mark!r}": text(sep=mark) for mark in ";\t|"},
    **{f"line end {end!r}": text(lineterminator=end) for end in ("\r\n", "\r")},
    **{name: text().encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{f"missing {mark}": text(na_rep=mark) for mark in ("?", "NA", "n/a", "NULL", " ")},
    "gzip": gzip.compress(text().encode()),
    "quoted": text(quoting=csv.QUOTE_ALL),
    "upper case": text().upper(),
    "mixed case": text(pd.concat([SURVEY[:30], SURVEY[30:].apply(lambda c: c.str.upper())])),
    "spaces": text(sep=";").replace(";", " ; "),
    "blank rows": "\n" + text().replace("\n", "\n\n") + ",,,\n",
    "title": "Survey of drinks\n\n" + text(),
    "padded title": "Survey of drinks,,,\n,,,\n" + text(),
    "footer": text() + "\nSource: our own survey\n",
    "trailing separator": text(lineterminator="\n").replace("\n", ",\n"),
    "floats": text(SURVEY.astype({"rating": float, "price": float})),
    "decimal commas": text(SURVEY.astype({"rating": float, "price": float}), sep=";", decimal=","),
    "joined files": text(SURVEY[:30]) + text(SURVEY[30:]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, way):
    table = read(tmp_path, SAVED[way])
    assert [name.lower() for name in table] == list(SURVEY)
    assert cells(table) == cells(SURVEY)
    assert table.nunique().tolist() == [3, 3, 3, 3]


def test_no_header(tmp_path):
    table = read(tmp_path, text(header=False))
    assert list(table) == [f"column_{i}" for i in (1, 2, 3, 4)] and cells(table) == cells(SURVEY)


def test_workbook_and_parquet(tmp_path):
    typed = SURVEY.astype({"rating": float, "price": float})
    typed.to_parquet(tmp_path / "in.parquet")
    with pd.ExcelWriter(tmp_path / "in.xlsx") as book:
        typed[:2].to_excel(book, sheet_name="Notes", index=False)
        typed.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"]["A1"] = "Survey of drinks"
    for name in ("in.parquet", "in.xlsx"):
        assert cells(read_table(tmp_path / name)) == cells(SURVEY)
    assert len(read_table(tmp_path / "in.xlsx", sheet="notes", header=True)) == 2
    with pytest.raises(ValueError, match="no sheet 'x', only 'Notes', 'Data'"):
        read_table(tmp_path / "in.xlsx", sheet="x")


def test_arff(tmp_path):
    content = "@relation r\n@attribute a {x,'y z'}\n@attribute b numeric\n@data\nx,1\n'y z',?\n"
    assert cells(read(tmp_path, content, "in.arff")) == [["x", "1"], ["y z", ""]]


def test_libsvm_and_baskets_stay_sparse(tmp_path):
    table = read(tmp_path, "1 1:1 3:2\n2 2:1\n", "in.libsvm")
    assert table.pop("label").tolist() == ["1", "2"]
    assert table.sparse.to_dense().to_numpy().tolist() == [[1, 0, 2], [0, 1, 0]]
    table = read(tmp_path, "milk,Bread\n\nbread, milk,milk\nnails\n", "in.baskets")
    assert table.sparse.to_dense().to_dict("list") == {
        "Bread": [1, 1, 0],
        "milk": [1, 1, 0],
        "nails": [0, 0, 1],
    }
    assert groups(HABOSPlus(2).fit_predict(table)) == [[0, 1], [2]]


def test_a_guessed_encoding_is_told_and_can_be_overridden(tmp_path):
    chinese = SURVEY.assign(drink=np.resize(["绿茶和点心", "咖啡加牛奶"], 60), city="北京市")
    table = read(tmp_path, text(chinese).encode("gb18030"))
    assert cells(table) == cells(chinese) and "gb18030" in table.attrs["decisions"][0]
    assert cells(read(tmp_path, text().encode("mac_roman"), encoding="mac_roman")) == cells(SURVEY)


@pytest.mark.parametrize("values", [["A", "É", "1"], ["да", "нет"], ["≤5", "≥6"], ["€", "£", "¥"]])
def test_utf_8_is_never_taken_for_something_else(tmp_path, values):
    table = read(tmp_path, "first,second\n" + "".join(f"{v},{v}\n" for v in values * 9))
    assert set(table["first"]) == set(values)


def test_full_width_letters_and_digits_are_the_usual_ones(tmp_path):
    table = read(tmp_path, "drink,size\n" + "tea,1.5\nｔｅａ,１．５\n" * 9)
    assert cells(table.drop_duplicates()) == [["tea", "1.5"]]


def test_a_row_of_totals_is_pointed_out(tmp_path):
    content = "kind,size\n" + "a,1\nb,2\n" * 9 + "Total,27\n"
    assert "line 20, though 'Total'" in str(read(tmp_path, content).attrs["decisions"])
    assert "total" not in str(read(tmp_path, content + "Total,1\n").attrs["decisions"])


def test_decisions_can_be_overridden(tmp_path):
    content = "a,b\n" + "NA,x\n-99,X\n" * 10
    assert cells(read(tmp_path, content)[:2]) == [["", "x"], ["-99", "x"]]
    table = read(tmp_path, content, missing=["-99"], keep_case=True)
    assert cells(table[:2]) == [["na", "x"], ["", "x"]] and table["b"].nunique() == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.csv", " \n", "empty"),
        ("in.csv", "a,b\n", "no rows"),
        ("in.csv", text() + "tea,1\n", "line 62 has 2 cell"),
        ("in.csv", text() + "tea,1,oslo,1,9\n", "line 62 has 5 cell"),
        ("in.csv", text() + '"tea,1,oslo,1\n', "line 62 .* quote"),
        ("in.csv", text().replace("city", "drink"), "columns 1 and 3"),
        ("in.csv", "a,b;c\n" * 9, "--separator"),
        ("in.csv", bytes(range(256)) * 9, "--encoding"),
        ("in.csv", b"PK\x03\x04...", "workbook"),
        ("in.csv.gz", gzip.compress(text().encode(), mtime=0)[:-30], "ended before"),
        ("in.xlsx", text(), "not a valid xlsx"),
        ("in.parquet", text(), "not a valid Parquet"),
        ("in.arff", text(), "not a valid ARFF"),
        ("in.libsvm", text(), "not a valid libsvm"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_read_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read(tmp_path, content, name)


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="more than 20,000 columns"):
        read(tmp_path, ("1," * 20_001 + "\n") * 3)
    with (tmp_path / "huge.csv").open("wb") as hollow:
        hollow.truncate(options.MAX_FILE_BYTES + 1)
    with pytest.raises(ValueError, match="more than 500,000,000 bytes"):
        read_table(tmp_path / "huge.csv")
    monkeypatch.setattr(options, "MAX_UNPACKED_BYTES", 1000)
    SURVEY.to_excel(tmp_path / "in.xlsx")
    SURVEY.to_csv(tmp_path / "in.csv.gz")
    for name in ("in.xlsx", "in.csv.gz"):
        with pytest.raises(ValueError, match="when unpacked"):
            read_table(tmp_path / name)


def test_each_column_gets_its_role(tmp_path):
    table = SURVEY.assign(
        customer_id=RNG.permutation(60) * 37,
        email=[f"p{i}@example.org" for i in range(60)],
        comment=[f"I would say that visit {i} was quite good" for i in range(60)],
        height=RNG.normal(170, 9, 60).round(1),
        unused=None,
    )
    table.to_csv(tmp_path / "in.csv", index=False)
    source = read_source(tmp_path / "in.csv", Reading())
    prepared = prepare(source, Roles())
    kinds = ["identifier", "identifier", "text", "measurement", "empty"]
    assert list(prepared.kinds.values()) == ["category"] * 4 + kinds
    assert prepared.names == [*SURVEY, "height"] and prepared.features["height"].nunique() == 5
    told = prepare(source, Roles(categorical=["HEIGHT", "email"], identifiers=["city"]))
    assert told.names == ["drink", "rating", "price", "email", "height"] and not told.edges
    with pytest.raises(ValueError, match=r"no column 'town'.*'city'"):
        prepare(source, Roles(ignore=["town"]))


def test_quantile_bins():
    edges = quantile_edges(pd.Series(range(1, 101)), 4)
    assert edges == [25, 50, 75]
    binned = cut_into_bins(pd.Series([-9, 25, 25.5, 1000, None]), edges)
    assert binned[:4].tolist() == ["up to 25", "up to 25", "over 25 to 50", "over 75"]
    assert pd.isna(binned[4])

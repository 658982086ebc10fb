"""Delimited text, as people save it."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reading import answers, cells, prepared, read, said

from habos_core import InputError, read_table
from habos_core.tables.files import options, records, stored
from habos_core.tables.files.read import read_source

pytestmark = pytest.mark.usefixtures("folder")

SURVEY = answers(
    drink=["café au lait", "tea, black", "None"],
    rating=["1", "2", "3", None],
    city=["zürich", "málaga", "oslo"],
    price=["0.5", "1", "2.25"],
).iloc[:, 3:]


def text(table=SURVEY, **settings):
    return table.to_csv(index=False, **settings)


def folded(table):
    return [[cell.casefold() for cell in row] for row in cells(table)]


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


SAVED = {
    "plain": text(),
    **{f"separator {mark!r}": text(sep=mark) for mark in ";\t|"},
    **{f"line end {end!r}": text(lineterminator=end) for end in ("\r\n", "\r")},
    **{name: text().encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{f"missing {mark}": text(na_rep=mark) for mark in ("?", "NA", "n/a", "NULL", " ", "#REF!")},
    **{pack.__name__: pack.compress(text().encode()) for pack in (gzip, bz2, lzma)},
    "quoted": text(quoting=csv.QUOTE_ALL),
    "upper case": text().upper(),
    "mixed case": text(pd.concat([SURVEY[:30], SURVEY[30:].apply(lambda c: c.str.upper())])),
    "spaces": text(sep=";").replace(";", " ; "),
    "spaces round quotes": text(sep=";", quoting=csv.QUOTE_ALL).replace(";", " ; "),
    "blank rows": "\n" + text().replace("\n", "\n\n") + ",,,\n",
    "title": "Survey of drinks\n\n" + text(),
    "padded title": "Survey of drinks,,,\n,,,\n" + text(),
    "title of two cells": "Exported,in May,,\n" + text(),
    "footer": text() + "\nSource: our own survey\n",
    "totals": text() + "Total,90,,75\n",
    "totals and footer": text() + "Total,90,,75\n\nSource: our own survey\n",
    "trailing separator": text(lineterminator="\n").replace("\n", ",\n"),
    "trailing separator below the header": text().replace("\n", ",\n").replace(",\n", "\n", 1),
    "no last line break": text().rstrip("\n"),
    "floats": text(SURVEY.astype({"rating": float, "price": float})),
    "decimal commas": text(SURVEY.astype({"rating": float, "price": float}), sep=";", decimal=","),
    "joined files": text(SURVEY[:30]) + text(SURVEY[30:]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    table = read(SAVED[way])
    assert [name.lower() for name in table] == list(SURVEY)
    assert folded(table) == folded(SURVEY)
    assert table.nunique().tolist() == [3, 3, 3, 3]


@pytest.mark.parametrize("seed", range(12))
def test_chunks_give_the_cells_and_lines_of_the_csv_module(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    separator = ",;\t"[seed % 3]
    words = ["a", "b c", 'a 5" disk', f"x{separator}y", "two\nlines", "é", "", '"quoted"']
    rows = [["A", "B", "C"], *(["r", *rng.choice(words, 2)] for _ in range(150))]
    out, quoting = io.StringIO(), csv.QUOTE_ALL if seed % 2 else csv.QUOTE_MINIMAL
    writer = csv.writer(out, delimiter=separator, lineterminator="\n", quoting=quoting)
    lines = []
    for row in rows:
        out.write("\n" * (rng.random() < 0.1))
        lines.append(out.getvalue().count("\n") + 1)
        writer.writerow(row)
    Path("in.csv").write_text(out.getvalue(), "utf-8")
    monkeypatch.setattr(records, "CHUNK_CHARACTERS", int(rng.integers(5, 400)))
    source = read_source("in.csv", options.Reading(separator=separator, header=True))
    found = [[own.text_at(row) for own in source.columns.values()] for row in range(150)]
    assert found == rows[1:] and source.rows.tolist() == lines[1:]


def test_no_header():
    table = read(text(header=False))
    assert list(table) == [f"column_{i}" for i in (1, 2, 3, 4)] and cells(table) == cells(SURVEY)


def test_an_archive_of_one_file_opens_by_that_file_s_name():
    assert cells(read(zipped(**{"a/in.csv": text(), "__MACOSX/x": ""}), "in.zip")) == cells(SURVEY)
    assert cells(read(zipped(**{"in.parquet": SURVEY.to_parquet()}), "in.zip")) == cells(SURVEY)


def test_a_very_long_cell_is_read():
    assert len(read(text() + "x" * 200_000 + ",1,oslo,1\n")["drink"].iloc[-1]) == 200_000


def test_a_lone_quote_between_tabs_swallows_no_line():
    table = read("A\tB\n" + '"\tx\nb\t"\n5" disk\ty\n"\t"\n' * 5, "in.tsv")
    assert cells(table) == [['"', "x"], ["b", '"'], ['5" disk', "y"], ['"', '"']] * 5


def test_the_row_names_that_r_writes():
    table = read('"a" "b"\n"1" "x" "p"\n"2" "y" "q"\n"3" "x" "q"\n', "in.txt")
    assert list(table) == ["row_name", "a", "b"] and cells(table)[0] == ["1", "x", "p"]


def test_a_repeated_name_gets_a_suffix():
    table = read(text().replace("city", "drink").replace("price", "drink_2"))
    assert list(table) == ["drink", "rating", "drink_3", "drink_2"] and "'drink_3'" in said(table)


def test_an_unnamed_column_that_fills_late_is_not_lost():
    table = read("a,b,\n" + "x,y,\nz,w,\n" * 1500 + "x,y,late\n")
    assert table.shape == (3001, 3) and table.iloc[-1, 2] == "late"


def test_a_guessed_encoding_is_told_and_can_be_overridden(monkeypatch):
    chinese = SURVEY.assign(drink=np.resize(["绿茶和点心", "咖啡加牛奶"], 60), city="北京市")
    table = read(text(chinese).encode("gb18030"))
    assert cells(table) == cells(chinese) and "gb18030" in said(table)
    assert cells(read(text().encode("mac_roman"), encoding="mac_roman")) == cells(SURVEY)
    monkeypatch.setattr(stored, "BLOCK_BYTES", 512)
    assert cells(read(text().encode("utf-16"))) == cells(SURVEY)
    late = text(SURVEY[:0]) + "tea,1,oslo,1\n" * 200 + text(header=False)
    assert cells(read(late.encode("cp1252"))[200:]) == cells(SURVEY)


@pytest.mark.parametrize(
    "encoding, words",
    [
        ("cp1252", ["Don’t know", "Yes"]),
        ("cp1252", ["à peu près", "non"]),
        ("cp1252", ["x" * 300_000 + " Müller", "Köln"]),
        ("cp1250", ["Łódź", "Kraków"]),
        ("cp1251", ["да", "нет"]),
        ("cp932", ["はい", "いいえ"]),
        ("cp949", ["남자", "여자"]),
        ("gb18030", ["男", "女"]),
        ("big5", ["臺北市", "高雄市"]),
        ("utf-16-le", ["tea", "café"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_few_words_that_repeat_show_their_encoding(encoding, words):
    lines = [f"{row},{word}\n" for row, word in enumerate(words * 9)]
    assert read("".join(["row,word\n", *lines]).encode(encoding))["word"].tolist() == words * 9


@pytest.mark.parametrize("values", [["A", "É", "1"], ["да", "нет"], ["≤5", "≥6"], ["€", "£", "¥"]])
def test_utf_8_is_never_taken_for_something_else(values):
    table = read("first,second\n" + "".join(f"{v},{v}\n" for v in values * 9))
    assert set(table["first"]) == set(values)


def test_full_width_letters_and_digits_are_the_usual_ones():
    table = read("drink,size\n" + "tea,1.5\nｔｅａ,１．５\n" * 9)
    assert cells(table.drop_duplicates()) == [["tea", "1.5"]]


def test_only_a_closing_row_of_totals_is_left_out():
    content = "kind,size\n" + "a,1\nb,2\n" * 9 + "Total,27\n"
    assert len(table := read(content)) == 18 and "line 20, which holds totals" in said(table)
    assert len(read(content, end_line=20)) == 19 and len(read(content + "Total,1\n")) == 20
    assert len(read("loss,car\n" + "part,van\nnone,bus\n" * 9 + "total,van\n")) == 19


def test_decisions_can_be_overridden():
    content = "a,b\n" + "NA,x\n-99,X\n" * 10
    assert cells(read(content)[:2]) == [["", "x"], ["-99", "x"]]
    table = read(content, missing=["-99"], keep_case=True)
    assert cells(table[:2]) == [["NA", "x"], ["", "X"]]
    assert "a category, and not missing: NA (10)" in said(table)


def test_merged_spellings_are_named_with_the_flag_that_keeps_them_apart():
    content = "a,b\n" + "Yes,3.1\nyes,3.10\nno,4\n" * 9
    assert "'Yes' and 'yes' in 'a'. (--keep-case)" in said(table := read(content))
    assert "'3.1' and '3.10' in 'b'. (--keep-spelling)" in said(table)
    assert table.nunique().tolist() == [2, 2]
    assert read(content, keep_case=True).nunique().tolist() == [3, 2]
    assert read(content, keep_spelling=True).nunique().tolist() == [3, 3]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.csv", " \n", "empty"),
        ("in.csv", "a,b\n", "no rows"),
        ("in.csv", text() + "tea,1\n", "line 62 has 2 cell"),
        ("in.csv", text() + "tea,1,oslo,1,9\n", "line 62 has 5 cell"),
        ("in.csv", text() + "tea,1\n" + text(header=False) * 3, "line 62 has 2 cell"),
        ("in.csv", text() + '"tea,1,oslo,1\n', "line 62 .* quote"),
        ("in.csv", text() + 'tea,1,oslo,"1\n' + "tea,1,oslo,1\n" * 9, "line 62 .* quote"),
        ("in.csv", "a,b;c\n" * 9, "--separator"),
        ("in.csv", '"a,b,c"\n' + '"x,y,z"\n' * 9, "whole line stands in quotes"),
        ("in.csv", "a,b,c\nb,a,\nc,,\na,c,\n" * 5, "--format baskets"),
        ("in.csv", bytes(range(256)) * 9, "neither text nor in a format"),
        ("in.csv", b"PK\x03\x04...", "workbook"),
        ("in.json", '[{"a": 1}]', ".json is not supported"),
        ("in.csv.gz", gzip.compress(text().encode(), mtime=0)[:-30], "ended before"),
        ("in.csv.xz", lzma.compress(text().encode())[:40] + bytes(99), "(?i:corrupt|ended)"),
        ("in.zip", zipped(a=text(), b=text()), "one file, but this one holds 'a', 'b'"),
        ("in.zip", text(), "not a valid zip"),
        ("in.xlsx", text(), "not a valid xlsx"),
        ("in.parquet", text(), "not a valid Parquet"),
        ("in.arff", text(), "not a valid ARFF"),
        ("in.libsvm", text(), "not a valid libsvm"),
        ("in.sav", text(), "not a valid SPSS"),
        ("in.dta", text(), "not a valid Stata"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_read_names_its_cause(name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_a_bug_in_the_reader_is_not_blamed_on_the_file(monkeypatch):
    monkeypatch.setattr("habos_core.tables.files.delimited.find_layout", lambda *_: int("x"))
    with pytest.raises(ValueError, match="invalid literal") as raised:
        read(text())
    assert not isinstance(raised.value, InputError)


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="more than 20,000 columns"):
        read(("1," * 20_001 + "\n") * 3)
    with Path("huge.csv").open("wb") as hollow:
        hollow.truncate(options.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="more than 8,000,000,000 bytes"):
        read_table("huge.csv")
    monkeypatch.setattr(options, "MAX_UNPACKED_BYTES", 1000)
    monkeypatch.setattr(options, "MAX_PACKING", 1)
    SURVEY.to_excel("in.xlsx")
    for name in ("in.csv.gz", "in.csv.bz2", "in.csv.xz", "in.zip"):
        SURVEY.to_csv(name)
    for name in ("in.xlsx", "in.csv.gz", "in.csv.bz2", "in.csv.xz", "in.zip"):
        with pytest.raises(InputError, match="when unpacked"):
            read_table(name)
    monkeypatch.setattr(options, "MAX_CELLS", 200)
    with pytest.raises(InputError, match="more than 200 cells"):
        read(text())


@pytest.mark.parametrize("piece", ["1", "9", "1 ", "1,", "a ", "a, ", "(1", "a@", " "])
@pytest.mark.parametrize("row", [0, 5])
def test_no_long_cell_makes_a_pattern_backtrack(piece, row):
    """One that did would take hours."""
    lines = [["n", "view", "crops"], *[[1, "Agree", "a, b"], [2, "Neutral", "b"]] * 30]
    lines += [[3, "Disagree", "b, c"]] * 5
    lines[row] = [f"{cell}{piece * (300_000 // len(piece))}x!" for cell in lines[row]]
    content = pd.DataFrame(lines).to_csv(index=False, header=False)
    assert prepared(content).features.shape[0] == 65

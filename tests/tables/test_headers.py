"""Where the table starts, in a file and in a DataFrame that pandas read from it."""

import numpy as np
import pandas as pd
import pytest
from reading import answers, applied, cells, prepared, read, said, saved

from habos_core import read_table
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare

pytestmark = pytest.mark.usefixtures("folder")
PEOPLE = answers(height=range(150, 190), span=range(60, 100, 2), reach=range(40, 70))
NUMBERED = PEOPLE.assign(person=[f"P{row:03}" for row in range(60)])


def below_header(table, *lines):
    return table.to_csv(index=False).replace("\n", "\n" + "".join(f"{each}\n" for each in lines), 1)


@pytest.mark.parametrize(
    "line",
    [",,,-,,,", ",,,cm,,,", ",,,cm,cm,cm,", ",,,[m],(Zoll),厘米,", "-,-,-,-,-,-,-", ",,,%,%,%,"],
)
def test_a_line_of_units_is_no_respondent(line):
    assert cells(read(below_header(NUMBERED, line))) == cells(read(NUMBERED))


@pytest.mark.parametrize("line", [",,,unknown,,,P999", "yes,,,tall,,,", "?,?,?,?,?,?,P999"])
def test_a_respondent_with_few_answers_stays(line):
    assert len(read(below_header(NUMBERED, line))) == 61


@pytest.mark.parametrize("first", ["#", "Nr."])
def test_a_header_whose_names_come_back_as_ticks(first):
    sports = ["Rudern", "Tanzen", "Yoga", "Laufen", "Tennis", "Klettern", "Segeln"]
    table = answers(**{name: [name, "", ""] for name in sports}).iloc[:, 2:].assign(a="", b="")
    table.insert(0, first, [f"{row * 7919:x}" for row in range(60)])
    content = table.rename(columns={"a": "Andere", "b": "Andere"}).to_csv(index=False)
    assert list(found := read(content))[:3] == [first, "hedge", "Rudern"] and len(found) == 60


def test_the_header_that_numpy_writes():
    np.savetxt("in.txt", PEOPLE.iloc[:, 3:].to_numpy(int), "%d", header="height span reach")
    assert cells(read_table("in.txt")) == cells(read(PEOPLE.iloc[:, 3:]))
    assert list(read_table("in.txt")) == ["height", "span", "reach"]


@pytest.mark.parametrize("dtype", [None, str, "category"])
def test_a_frame_that_holds_header_rows_reads_as_its_file(dtype):
    lines = [",".join(f"{word} {name}?" for name in NUMBERED) for word in ("About", "Import")]
    fit = prepared(below_header(NUMBERED, *lines))
    frame = pd.read_csv("in.csv", dtype=dtype)
    again = prepare(frame, TableOptions())
    assert again.schema.columns == fit.schema.columns and again.features.equals(fit.features)
    assert again.rows.tolist() == list(range(3, 63)) and "for 2 rows" in said(again)
    for rows in (frame, frame[2:]):
        assert applied(fit, rows)[0].features.equals(fit.features)
    assert len(prepare(frame, TableOptions(header_lines=1)).rows) == 62


def test_a_partition_keeps_its_first_row_whatever_it_holds():
    fit = prepare(PEOPLE, TableOptions())
    partition = pd.read_csv(saved(below_header(PEOPLE, "a,b,c,d,e,f")))
    assert len(applied(fit, partition)[0].rows) == 61


@pytest.mark.parametrize(
    "others",
    [
        {"years": range(20, 60)},
        {"kind": ["black", "green"], "cup": ["mug", "glass", "bowl"]},
    ],
)
def test_a_header_whose_names_come_back_as_values(others):
    pairs = {"urban": "rural", "male": "other", "smoker": "never", "day": "night", "hot": "cold"}
    table = answers(**{name: [name, other] for name, other in pairs.items()}, **others).iloc[:, 3:]
    assert list(found := read(table)) == list(table) and len(found) == 60
    assert len(read(table.to_csv(index=False, header=False))) == 60


def test_a_header_of_nothing_but_values_that_are_also_negated():
    table = answers(**{name: [name, f"not {name}"] for name in ("home", "work", "pub", "cafe")})
    assert list(read(table.iloc[:, 3:])) == ["home", "work", "pub", "cafe"]

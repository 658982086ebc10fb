"""The typing sheet, recalculated by LibreOffice, against `habos predict` on the key questions."""

import shutil
import subprocess
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from samples import ROOT, needs_program, planted

from habos_core import cluster_table, load_model

pytestmark = [
    needs_program("soffice"),
    pytest.mark.filterwarnings("ignore"),
]

ROWS, PEOPLE = 300, 7
SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]
ODD = ["a*", "a?c", "abc", "Abc", "~a", "=1+1", 'x, "y"', "007", "7", "'tis", "<r>x</r>", ">5"]
LONG = [f"{'very ' * 40}{word}{' long' * 40}" for word in ("red", "green", "blue")]


def drawn(rng, group, values, noise=0.45):
    """Each group leans to a third of the values."""
    leaning = (group + rng.random(ROWS)) * len(values) // 3
    places = np.where(rng.random(ROWS) < noise, rng.integers(len(values), size=ROWS), leaning)
    return np.array(values, object)[places.astype(int)]


def tick_boxes(rng, group):
    chances = {"online": 0.1 + 0.4 * group, "market": 0.9 - 0.4 * group}
    return {name: np.where(rng.random(ROWS) < p, "x", None) for name, p in chances.items()}


def mixed(rng, group):
    """Its measurements are correlated within the groups, and one has a long tail."""
    shared = rng.normal(size=ROWS)
    table = {
        "shop": drawn(rng, group, ["north", "south", "east"]),
        "cooks": drawn(rng, group, SCALE),
        "height": (170 + 6 * group + 5 * shared + rng.normal(0, 3, ROWS)).round(1),
        "arm": (70 - 3 * group + 3 * shared + rng.normal(0, 2, ROWS)).round(1),
        "spend": np.exp(0.8 * group + 0.5 * shared + rng.normal(0, 0.5, ROWS)).round(2),
    } | tick_boxes(rng, group)
    table["cooks"][-9:], table["height"][-4:] = "Don't know", 999
    return pd.DataFrame(table), {}


def texts(rng, group):
    table = {"odd": drawn(rng, group, ODD), "long": drawn(rng, group, LONG)}
    table |= {"=plain": drawn(rng, group, ["1", "2", "3"]), "more": drawn(rng, group, [*"xyz"])}
    return pd.DataFrame(table), {"keep_case": True, "categorical": ["*"]}


def options(rng, group):
    fruits = np.array(["apple", "pear", "plum", "fig", "lime", "date"])
    ticks = rng.random((ROWS, 6)) < np.where(np.arange(6) // 2 == group[:, None], 0.7, 0.2)
    table = tick_boxes(rng, group) | {"eats": [";".join(fruits[row]) or None for row in ticks]}
    table |= {"age": (30 + 10 * group + rng.normal(0, 8, ROWS)).round()}
    return pd.DataFrame(table | {"shop": drawn(rng, group, [*"xyz"])}), {"bins": 4}


def ratings(rng, group):
    return planted(rows=ROWS, columns=12, survey="halo")[0], {"response_style": "remove"}


def extreme_ratings(rng, group):
    return planted(rows=ROWS, columns=12, survey="styles")[0], {}


def ranks_and_dates(rng, group):
    fruits = np.array(["apple", "pear", "plum", "fig", "lime"])
    order = np.argsort(rng.normal(0, 1, (ROWS, 5)) - 2 * (np.arange(5) == group[:, None]))
    table = {"likes": [";".join(fruits[row]) for row in order]}
    days = pd.to_timedelta((400 * group + rng.normal(0, 250, ROWS)).round(), "D")
    table["joined"] = (pd.Timestamp("2020-01-01") + days).astype(str)
    return pd.DataFrame(table), {"include": ["joined"]}


def baskets(rng, group):
    held = rng.random((ROWS, 12)) < np.where(np.arange(12) // 4 == group[:, None], 0.6, 0.15)
    held[:, 0] |= ~held.any(axis=1)
    return pd.DataFrame(held.astype(int)).add_prefix("item"), {"format": "baskets"}


CASES = {
    make.__name__: make
    for make in (mixed, texts, options, ranks_and_dates, baskets, ratings, extreme_ratings)
}
MORE_PEOPLE = {
    "texts": [{"odd": text} for text in ODD] + [{"long": text} for text in LONG],
    "mixed": [
        *({"spend": "1e+9", "arm": "0"}, {"spend": "-3"}, {"height": "999", "shop": "east"}),
        *({"cooks": "Don't know"}, {"online": "x"}, {"spend": "2"}, {"shop": "east"}),
    ],
    "options": [{"age": "40"}, {"market": "x"}],
}


def fill_in(book, person):
    """Each answer is an entry of the cell's own list, as if picked."""
    sheet, behind = book["Typing"], book["Typing model"]
    for rule in sheet.data_validations.dataValidation:
        cell = sheet[str(rule.sqref)]
        question, _, option = sheet.cell(cell.row, 1).value.partition(": ")
        answer = None if pd.isna(person[question]) else person[question]
        if option and answer:
            named = answer.split(";")
            answer = f"rank {named.index(option) + 1}" if option in named else None
        if answer and rule.type == "list":
            entries = [row[0] for row in behind[rule.formula1.split("!")[1].replace("$", "")]]
            listed = {each.offset(column=-1).value or each.value: each.value for each in entries}
            assert all(len(text) <= 255 for text in listed.values())
            answer = listed["ticked" if "ticked" in listed else answer]
        elif answer:
            answer = date.fromisoformat(answer) if question == "joined" else float(answer)
        cell.value = answer
        if isinstance(answer, str):
            cell.data_type = "s"


def with_a_copy_for_each(people, path):
    """LibreOffice is slow to open a file, so one workbook gets both sheets many times."""
    book = openpyxl.load_workbook(path)
    originals = book.sheetnames
    for number, (_, person) in enumerate(people.iterrows()):
        fill_in(book, person)
        for name, new in [("Typing", f"Person_{number}"), ("Typing model", f"Model_{number}")]:
            copy = book.copy_worksheet(book[name])
            copy.title = new
            for cell in (cell for row in copy.rows for cell in row if cell.data_type == "f"):
                text = cell.value.replace("Typing!", f"Person_{number}!")
                cell.value = text.replace("'Typing model'!", f"Model_{number}!")
    for name in originals:
        del book[name]
    return book


@pytest.fixture(scope="module")
def folder_of_cases(tmp_path_factory):
    """For each case: its result, new.csv of the key questions alone, and in lo/ the sheets."""
    folder = tmp_path_factory.mktemp("typing")
    for name, make in CASES.items():
        rng, out = np.random.default_rng(0), folder / name
        table, settings = make(rng, np.arange(ROWS) % 3)
        table.to_csv(folder / "in.csv", index=False)
        lines = [",".join(table.columns[row == 1]) for row in table.to_numpy()]
        (folder / "baskets.txt").write_text("\n".join(lines))
        source = folder / ("baskets.txt" if make is baskets else "in.csv")
        result = cluster_table(source, k=3, max_clusters=3, **settings)
        questions = list(table)[:8][::-1]  # whichever were chosen, these are of every kind
        result.summary["key_questions"]["steps"] = [{"column": q, "accuracy": 1} for q in questions]
        result.rename(["=Cooks", "Growers, *", "007"]).save(out)
        people = pd.read_csv(folder / "in.csv", dtype=object, nrows=PEOPLE)[questions]
        people = people.mask(rng.random(people.shape) < np.linspace(0, 1, PEOPLE)[:, None])
        people = pd.concat([people, pd.DataFrame(MORE_PEOPLE.get(name, []))])
        people.assign(id=range(len(people))).to_csv(out / "new.csv", index=False)
        with_a_copy_for_each(people, out / "segments.xlsx").save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "lo"]
    books = [*folder.glob("*.xlsx"), folder / "mixed/segments.xlsx"]
    subprocess.run([*command, *books], check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("name", CASES)
def test_the_sheet_agrees_with_predict(folder_of_cases, name):
    model = load_model(folder_of_cases / name / "model.json")
    labels = model.predict(folder_of_cases / name / "new.csv", probabilities=True, force=True)
    book = CalamineWorkbook.from_path(folder_of_cases / f"lo/{name}.xlsx")
    assert set(labels.cluster) - {-1} and (name == "baskets") != (-1 in set(labels.cluster))
    for row in labels.itertuples():
        sheet = book.get_sheet_by_name(f"Person_{row.Index}").to_python()
        cluster, cluster_name, probability = (line[1] for line in sheet[3:6])
        if row.cluster < 0:
            assert (cluster, cluster_name, probability) == ("", "", "")
            continue
        assert (cluster, cluster_name) == (row.cluster, row.cluster_name)
        expected = [row.probability, row.probability_0, row.probability_1, row.probability_2]
        assert [probability, *(line[1] for line in sheet[-3:])] == pytest.approx(expected, abs=2e-4)


def test_the_cases_reach_every_term_of_the_model(folder_of_cases):
    models = {name: load_model(folder_of_cases / name / "model.json") for name in CASES}
    fitted = {name: model._posterior for name, model in models.items()}
    columns = [column for model in models.values() for column in model._stored.table.columns]
    for field in ("codes", "off_scale", "battery", "edges", "date_format", "is_ranking"):
        assert any(getattr(column, field) for column in columns), field
    assert fitted["mixed"].normal.loadings.any()
    assert any(each.is_logarithmic for each in fitted["mixed"].standardiser.measurements.values())
    assert fitted["ratings"].standardiser.ratings.is_centred
    assert not fitted["extreme_ratings"].standardiser.ratings.is_centred


def test_an_untouched_sheet_asks_for_answers(folder_of_cases):
    book = CalamineWorkbook.from_path(folder_of_cases / "lo/segments.xlsx")
    sheet = book.get_sheet_by_name("Typing").to_python()
    assert [line[1] for line in sheet[3:6]] == [""] * 3
    hints = {line[0]: line[2] for line in sheet}
    assert hints["shop"] == "Pick from the list"
    assert hints["height"].startswith("Type a number, such as 17")


def test_naming_a_released_result_gives_it_a_typing_sheet(habos):
    shutil.copytree(ROOT / "tests/stored/d64d20b/result", "out")
    for name in ("Wrong", "Cooks"):
        habos("name", "out", f"0={name}")
    book = openpyxl.load_workbook("out/segments.xlsx")
    assert book.sheetnames[:5] == ["Summary", "Side by side", "Typing", "Typing model", "Rows"]
    assert "Cooks" in next(book["Typing model"].values)
    assert "Cooks" in Path("out/report.html").read_text("utf-8")

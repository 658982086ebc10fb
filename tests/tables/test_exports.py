"""Exports of survey tools, made up in each tool's manner, read with no options."""

import json

import numpy as np
import pandas as pd
import pytest
from reading import answers, applied, cells, prepared, said, saved

from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare

pytestmark = pytest.mark.usefixtures("folder")
ROWS, CROPS = 40, ["Beets", "Figs", "Kale", "Okra (red, green)", "Peas, in pods"]
QUESTIONS = answers(ROWS)
GROWS = np.random.default_rng(1).random((ROWS, len(CROPS))) < 0.5
GROWS[~GROWS.any(axis=1), 0] = True
TICKS = np.where(GROWS, "ticked", "not ticked").tolist()
TIMES = pd.date_range("2031-03-01 08:00", periods=ROWS, freq="67min")
SECONDS = np.arange(ROWS) * 7 % 900 + 60


def boxes(names, marks, blank=""):
    return pd.DataFrame(np.where(GROWS, marks, blank), columns=names)


def lists(separator, end=""):
    return [separator.join(np.array(CROPS)[row]) + end for row in GROWS]


def export(bookkeeping, crops, *lines_below):
    table = pd.concat([pd.DataFrame(bookkeeping), QUESTIONS, pd.DataFrame(crops)], axis=1)
    below = [pd.DataFrame([line(table.columns)], columns=table.columns) for line in lines_below]
    return pd.concat([*below, table]).to_csv(index=False)


QUALTRICS = {
    "StartDate": TIMES,
    "Status": "IP Address",
    "Progress": [100, 100, 100, 80] * 10,
    "Duration (in seconds)": SECONDS,
    "Finished": [True, True, True, False] * 10,
    "ResponseId": [f"R_{i * 7919:x}" for i in range(ROWS)],
    "RecipientEmail": "",
    "LocationLatitude": SECONDS / 17,
    "UserLanguage": ["EN", "DE"] * 20,
}


def asked(names):
    return [f"About {name}?" for name in names]


def import_ids(names):
    return [json.dumps({"ImportId": name}) for name in names]


def survey_monkey():
    top = ["Respondent ID", "Collector ID", "Start Date", *QUESTIONS, "Crops?", "", "", "", ""]
    ids = {
        "id": 7_100_000_000 + SECONDS,
        "collector": [412_345_671, 412_345_672] * 20,
        "start": TIMES,
    }
    below = ["", "", "", *["Response"] * 3, *CROPS]
    rest = export(ids, boxes(CROPS, CROPS), lambda _: below).split("\n", 1)[1]
    return ",".join(top) + "\n" + rest


EXPORTS = {
    "Qualtrics": export(QUALTRICS, {"Q4": lists(",")}, asked, import_ids).replace(
        "s, in p", "s in p"
    ),
    "Qualtrics, a column an option": export(
        QUALTRICS, boxes([f"Q4_{i}" for i in range(5)], CROPS), asked
    ),
    "SurveyMonkey": survey_monkey(),
    "Google Forms": export(
        {"Timestamp": TIMES.strftime("%Y/%m/%d %I:%M:%S %p GMT+1")}, {"Crops": lists(";")}
    ),
    "Google Sheets": export(
        {"Timestamp": TIMES.strftime("%m/%d/%Y %H:%M:%S"), "Email Address": ""},
        {"Crops": lists(", ")},
    ),
    "Microsoft Forms": export(
        {
            "ID": range(1, ROWS + 1),
            "Start time": TIMES.strftime("%m/%d/%y %H:%M:%S"),
            "Completion time": TIMES.strftime("%m/%d/%y %H:%M:%S"),
            "Email": "anonymous",
            "Name": "",
            "Language": ["English", "Deutsch"] * 20,
        },
        {"Crops": lists(";", ";")},
    ),
    "LimeSurvey": export(
        {
            "id": range(1, ROWS + 1),
            "submitdate": "1980-01-01 00:00:00",
            "lastpage": [2, 3] * 20,
            "startlanguage": "en",
            "seed": SECONDS * 104_729,
        },
        boxes([f"Q4[SQ00{i}]" for i in range(5)], "Y").assign(interviewtime=SECONDS / 4),
    ),
    "REDCap": export(
        {
            "record_id": range(1, ROWS + 1),
            "redcap_survey_identifier": "",
            "garden_timestamp": TIMES,
        },
        boxes([f"crops___{i}" for i in range(5)], "ticked", "not ticked").assign(
            garden_complete=[2, 0] * 20
        ),
    ),
    "REDCap, with labels": export(
        {"Participant ID": range(1, ROWS + 1), "Event Name": ["Spring", "Autumn"] * 20},
        boxes([f"Crops? (choice={crop})" for crop in CROPS], CROPS).assign(
            **{"Complete?": ["Complete", "Incomplete"] * 20}
        ),
    ),
    "LimeSurvey, with codes and texts": export(
        {
            "id. Response ID": range(1, ROWS + 1),
            "lastpage. Last page": [2, 3] * 20,
            "startlanguage. Start language": ["en", "de"] * 20,
            "seed. Seed": SECONDS * 104_729,
        },
        boxes([f"Q4[{i}]. Crops?" for i in range(5)], "Ja").assign(Q4Time=SECONDS / 4),
    ),
    "LimeSurvey, in German": export(
        {
            "Antwort ID": range(1, ROWS + 1),
            "Datum Abgeschickt": "1980-01-01 00:00:00",
            "Letzte Seite": [2, 3] * 20,
            "Zufallsstartwert": np.random.default_rng(0).integers(2**31, size=ROWS),
        },
        boxes(list("vwxyz"), "Ja"),
    ),
    "a quiz in Google Forms": export(
        {"Timestamp": TIMES, "Total score": ["1.00 / 2", "2.00 / 2"] * 20},
        {"Crops": lists(";"), "Crops [Score]": ["0.00 / 1", "1.00 / 1"] * 20},
    ),
    "empty columns among the bookkeeping": export(
        {"Date Submitted": TIMES, "Tags": "", "Status": ["a", "b"] * 20, "User Agent": "c"},
        boxes([f"{crop}:Crops?" for crop in CROPS], CROPS),
    ),
    "ones and blanks": export({"id": range(ROWS)}, boxes(CROPS, "1")),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_gives_its_answers_and_nothing_else(tool):
    fit = prepared(EXPORTS[tool])
    assert fit.names[:3] == list(QUESTIONS) and cells(fit.features.iloc[:, :3]) == cells(QUESTIONS)
    assert cells(fit.features.iloc[:, 3:]) == TICKS
    assert len(set(fit.notes)) == len(fit.notes)


@pytest.mark.parametrize("tool", EXPORTS)
@pytest.mark.parametrize("rows", [1, 3])
def test_a_few_new_respondents_are_read_alike(tool, rows):
    fit = prepared(EXPORTS[tool])
    (new,) = applied(fit, saved("\n".join(EXPORTS[tool].splitlines()[: rows - ROWS])))
    assert cells(new.features) == cells(fit.features[:rows])


def test_options_may_stand_on_lines_of_their_own():
    assert cells(prepared(export({}, {"Crops": lists("\n")})).features.iloc[:, 3:]) == TICKS


def test_a_ranking_gives_each_option_its_rank():
    ranks = np.random.default_rng(0).random((ROWS, len(CROPS))).argsort()
    fit = prepared(export({}, {"Best": [";".join(np.array(CROPS)[r.argsort()]) for r in ranks]}))
    assert cells(fit.features.iloc[:, 3:]) == [[f"rank {n + 1}" for n in row] for row in ranks]
    assert fit.kinds["Best: Kale"] == "ordinal" and "rankings" in said(fit)
    assert applied(fit, "in.csv")[0].features.equals(fit.features)


def test_question_texts_label_the_columns():
    fit = prepared(EXPORTS["Qualtrics"])
    assert fit.schema.questions["shed"] == "About shed?" and fit.rows[0] == 4
    assert fit.schema.questions["Q4: Kale"] == "About Q4?: Kale"
    fit = prepared(EXPORTS["SurveyMonkey"])
    assert fit.names[3:] == [f"Crops?: {crop}" for crop in CROPS]
    assert list(fit.identifiers) == ["Respondent ID", "Start Date"]


def test_each_decision_names_a_flag_that_overrides_it():
    fit = prepared(content := EXPORTS["Qualtrics, a column an option"])
    assert (
        "(--header-lines)" in said(fit) and len(prepared(content, header_lines=1).rows) == ROWS + 1
    )
    told = prepared(content, categorical=["Finished", "Q4_0"])
    assert "Finished" in told.names and told.features["Q4_0"].isna().sum() == (~GROWS[:, 0]).sum()


@pytest.mark.parametrize("line", ["Response,Response,Response", "----,----,-----"])
def test_a_second_header_line_that_says_nothing_is_no_respondent(line):
    fit = prepared(QUESTIONS.to_csv(index=False).replace("\n", f"\n{line}\n", 1))
    assert cells(fit.features) == cells(QUESTIONS) and not fit.schema.questions


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_short_export_keeps_its_header_lines_apart(rows):
    same = {f"panel_{i}": "a" for i in range(9)}
    content = export(
        QUALTRICS | same, {}, lambda names: [*asked(names[:9]), *names[9:]], import_ids
    )
    fit = prepared("\n".join(content.splitlines()[: 3 + rows]))
    assert fit.rows.tolist() == list(range(4, 4 + rows))


def test_a_slip_among_ticks_and_a_line_of_units_change_no_header():
    assert len(prepared(EXPORTS["SurveyMonkey"].replace(",Kale,,", ",Kale.,,", 1)).rows) == ROWS
    content = answers(ROWS, height=range(150, 190), span=range(60, 100, 2)).to_csv(index=False)
    fit = prepared(content.replace("\n", "\n,,,cm,inches\n", 1))
    assert len(fit.rows) == ROWS and not fit.schema.questions


def test_joined_exports_lose_every_header_line():
    content = EXPORTS["Qualtrics"]
    assert len(prepared(content + content).rows) == 2 * ROWS


def test_a_respondent_who_refuses_everything_is_no_header():
    table = answers(age=range(20, 60), income=range(100, 140))
    table.iloc[0] = "refused"
    assert len(prepared(table).rows) == 60


def test_a_row_of_blanks_has_no_answers_though_it_ticks_nothing():
    fit = prepared("id,a,b,c\n" + "".join(f"R{i},1,,yes\nS{i},,1,no\nT{i},,,\n" for i in range(9)))
    assert fit.answers.tolist() == [2, 2, 0] * 9


def test_ordinary_columns_are_no_bookkeeping():
    table = answers(ROWS, status=["open", "shut"], duration=range(40, 80, 4), language=["en", "de"])
    assert prepared(table).names == list(table)
    table.insert(3, "timestamp", TIMES)
    assert prepared(table).names == list(table.drop(columns="timestamp"))
    trips = table.rename(columns={"timestamp": "start time"}).assign(**{"end time": TIMES})
    assert {"status", "duration"} < {*prepared(trips).names}
    emails = [f"{row}@example.org" for row in range(ROWS)]
    people = table.drop(columns="timestamp").assign(email=emails, date=TIMES, task_complete=1)
    assert {"status", "language", "task_complete"} < {*prepared(people).names}


@pytest.mark.parametrize("tool", ["Qualtrics", "SurveyMonkey"])
def test_an_export_that_was_saved_again_reads_alike(tool):
    fit, through_pandas = prepared(EXPORTS[tool]), pd.read_csv(saved(EXPORTS[tool]), dtype=str)
    for content in (through_pandas, EXPORTS[tool].replace("\n", "\r\r\n")):
        assert prepared(content).features.equals(fit.features)


@pytest.mark.parametrize("tool", EXPORTS)
def test_a_frame_that_holds_header_lines_reads_as_its_file(tool):
    frame = pd.read_csv(saved(EXPORTS[tool]))
    assert prepare(frame, TableOptions()).features.equals(prepared(EXPORTS[tool]).features)

"""Columns that are known by the shape of their values, whatever their names."""

import numpy as np
import pandas as pd
import pytest
from reading import applied, prepared, said, saved

pytestmark = pytest.mark.usefixtures("folder")
ROWS = 240
RNG = np.random.default_rng(0)
RATINGS = pd.DataFrame(RNG.integers(1, 6, (ROWS, 4))).add_prefix("f")
STAMPS = pd.date_range("2031-03-01 08:00", periods=ROWS, freq="67min")
SECONDS = (RNG.lognormal(3, 0.5, (ROWS, 1)) * RNG.lognormal(0, 0.3, (ROWS, 4))).round()
SHUFFLES = RNG.random((ROWS, 5)).argsort() + 1
STRATA = RNG.integers(30, size=ROWS)
WEIGHTS = RNG.lognormal(0, 0.4, 30)[STRATA]
PEOPLE = np.resize(np.arange(20), ROWS)
SYLLABLES = ["ka", "lo", "mir", "tu", "zen"]
WORDS = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES]


def numbered(stem, values):
    return {f"{stem}{n}": column for n, column in enumerate(np.transpose(values), 1)}


def per_person(text):
    return {"x": [text(n) for n in PEOPLE]}


def sometimes(values, share):
    return np.where(RNG.random(ROWS) < share, RNG.choice(values, ROWS), "")


NO_ANSWERS = {
    "e-mails": {"x": [f"p{n % 3}@example.org" for n in PEOPLE]},
    "phones": per_person(lambda n: f"+49 171 55501{n:02}"),
    "local phones": per_person(lambda n: f"(555) 010-01{n:02}"),
    "phones as numbers": per_person(lambda n: 6_125_550_101 + 7919 * n),
    "account numbers": per_person(lambda n: f"XX0000000000{533_545_776 + 7919 * n}"),
    "a few customer numbers": per_person(lambda n: f"CUST-00{4512 + 7 * (n % 4)}"),
    "a few accounts as numbers": per_person(lambda n: 533_545_776 + 7919 * (n % 6)),
    "accounts, so headed": {"Account No": [f"K{713 + 7 * n}" for n in PEOPLE]},
    "accounts in groups": per_person(lambda n: f"12-3456-78901{n:02}-00"),
    "accounts of twenty digits": per_person(lambda n: f"408178100999100043{n:02}"),
    "IBANs": per_person(lambda n: f"DE89 3704 0044 0532 01{n:02} 00"),
    "the ends of card numbers": per_person(lambda n: f"**** **** **** 41{n:02}"),
    "the same comment from each of a person's rows": {
        "x": [f"ich wohne in {WORDS[n % 60]} mit Sohn" for n in range(ROWS)]
    },
    "stock comments among others": {
        "x": [
            f"ich wohne in {WORDS[n // 2]} mit Sohn" if n < 80 else f"no, I have no view on {n % 3}"
            for n in range(ROWS)
        ]
    },
    "addresses": per_person(lambda n: f"Lindenstraße {n + 1}, 10115 Berlin"),
    "full names": per_person(lambda n: f"{WORDS[n].title()} {WORDS[-n].title()}"),
    "given names": per_person(lambda n: ["Anna", "Luis", "Priya", "Omar", "Tom", *WORDS][n]),
    "a few names, so headed": {"Name": [f"Tuka {WORDS[n % 4].title()}" for n in PEOPLE]},
    "handles beside e-mails": per_person(lambda n: WORDS[n])
    | {"y": [f"p{n}@example.org" for n in PEOPLE]},
    "surnames": {"x": np.resize(WORDS[:80], ROWS)},
    "comments": {
        "x": [
            f"ich wohne in {WORDS[n]} mit Sohn" if n % 3 else "nein" for n in np.arange(ROWS) % 120
        ]
    },
    "comments without spaces": {"x": [f"我和儿子住在第{n % 40}号房子里面" for n in range(ROWS)]},
    "write-ins": {"x": sometimes([*WORDS[:60], *["rot"] * 30], 0.4)},
    "a running number with gaps": {"x": RNG.permutation(RNG.choice(4000, ROWS, replace=False))},
    "dates as digits": {"x": STAMPS.strftime("%Y%m") + [f"{n % 28 + 1:02}" for n in range(ROWS)]},
    "page times": {"x": STAMPS}
    | numbered("sida", SECONDS)
    | {"summa": SECONDS.sum(axis=1), "klar": RNG.random(ROWS).round(1).clip(0, 0.1) * 10}
    | {"fart": (80 / SECONDS.sum(axis=1)).round(2)},
    "page times without a timestamp": numbered("Zeit_", SECONDS),
    "a duration and a device": {
        "x": STAMPS,
        "Durée": SECONDS.sum(axis=1),
        "y": RNG.choice(["iOS", "Android"], ROWS),
    },
    "display orders": numbered("ordre", SHUFFLES),
    "display orders in one cell": {"Q5_DO": ["|".join(map(str, row)) for row in SHUFFLES]},
    "short comments": {
        "x": [f"ask {WORDS[n % 50]} instead" if n < 100 else "no" for n in range(ROWS)]
    },
    "a few comments, so headed": {
        "Kommentar": [f"ich wohne in {WORDS[n % 6]} mit Sohn" for n in PEOPLE]
    },
    "display orders by label": numbered("pos", np.array(WORDS)[SHUFFLES]),
    "display orders of a subset": numbered("o", np.where(SHUFFLES < 4, SHUFFLES.astype(str), "")),
    "a design": {
        "x": (WEIGHTS / WEIGHTS.mean()).round(4),
        "prob": (1 / WEIGHTS / 900).round(7),
        "stratum": STRATA + 100,
    },
}
ANSWERS = {
    "candidates": {"vote": RNG.choice(["Anna Berg", "Tom Lund", "Maria Holm"], ROWS)},
    "towns": {"x": RNG.choice([word.title() for word in WORDS[:30]], ROWS)},
    "long options": {
        "x": RNG.choice([f"I would rather go to {word} by bus" for word in WORDS[:12]], ROWS)
    },
    "options, and a few written in": {
        "x": [f"in {WORDS[n]}, as we always did" if n < 12 else "yes" for n in range(ROWS)]
    },
    "a question that few were asked": {"x": sometimes(WORDS[:3], 0.2)},
    "revenues": {"x": RNG.integers(10**8, 10**9, ROWS)},
    "incomes": {"x": RNG.lognormal(10.6, 0.5, ROWS).round()},
    "numbers as large as a spreadsheet's days": {"x": RNG.integers(43_000, 46_000, ROWS)},
    "those with a fraction": {"x": (45_000 + 30 * RNG.random(ROWS)).round(6)},
    "those, no two alike": {"x": 45_000 + 3 * np.arange(ROWS)},
    "a body's weight beside others": {"weight": RNG.normal(70, 9, ROWS).round(1), "psu": PEOPLE},
    "bands of large amounts": {"x": RNG.choice(["lt100000", "100000to200000", "gt200000"], ROWS)},
    "screens": {"x": RNG.choice(["Full HD 1920x1080", "2560x1600", "1366x768"], ROWS)},
    "long labels that most rows share": {
        "x": [f"Acme Core Quad Pro {n % 8 if n < 180 else n}00U 2.5GHz" for n in range(ROWS)]
    },
    "a ratio near 1": {"x": RNG.normal(0.997, 0.002, ROWS).round(5)},
    "spending by month": {"x": 5 * SECONDS[:, 0]} | numbered("spend_", SECONDS),
    "a ranking": numbered("r", (RNG.random((ROWS, 5)) + np.arange(5) / 6).argsort().argsort() + 1),
    "a ranking on which two groups differ": numbered(
        "r", (RNG.random((ROWS, 5)) + np.outer(PEOPLE % 2 - 0.5, range(5))).argsort().argsort() + 1
    ),
    "halves": {"x": RNG.choice(["1", "1,5", "2", "2,5", "3", "3,5", "4"], ROWS)},
}


@pytest.mark.parametrize("shape", NO_ANSWERS)
def test_what_is_no_answer_is_not_clustered(shape):
    table = RATINGS.assign(**NO_ANSWERS[shape], age=RNG.integers(18, 70, ROWS))
    fit = prepared(table)
    assert fit.names == [*RATINGS, "age"] and "--include" in said(fit)
    last = max(NO_ANSWERS[shape], key=lambda name: (name == "x", name))
    clustered = prepared(table, include=[last]).schema.in_role("clustered")
    assert [column.name for column in clustered] == [*RATINGS, last, "age"]


@pytest.mark.parametrize("shape", ANSWERS)
def test_answers_of_a_like_shape_are_clustered(shape):
    table = RATINGS.assign(**ANSWERS[shape])
    assert prepared(table.assign(when=STAMPS)[["when", *table]]).names == list(table)


def test_identifiers_stay_so_in_a_file_stacked_on_itself():
    table = RATINGS.assign(x=RNG.permutation(ROWS), y=np.resize(WORDS, ROWS) + PEOPLE.astype(str))
    assert prepared(pd.concat([table] * 3)).names == list(RATINGS)


@pytest.mark.parametrize("separator", [",", ", ", ";", " "])
@pytest.mark.parametrize("options", [[*"123456"], [*WORDS[:6]]])
def test_a_cell_may_list_two_codes(options, separator):
    picks = [sorted(RNG.choice(6, RNG.integers(1, 3), replace=False)) for _ in range(ROWS)]
    fit = prepared(RATINGS.assign(x=[separator.join(options[n] for n in row) for row in picks]))
    for n, option in enumerate(options):
        assert (fit.features[f"x: {option}"] == "ticked").tolist() == [n in row for row in picks]


@pytest.mark.parametrize("separator", [";", ",", ", "])
def test_long_options_may_hold_commas_and_come_in_order_of_favour(separator):
    options = [
        f"From {word}, if at all" if n % 4 == 3 else f"At {word} or near it"
        for n, word in enumerate(WORDS[:16])
    ]
    picks = RNG.random((ROWS, 16)) < [1, *np.linspace(0.9, 0.1, 15)]
    fit = prepared(RATINGS.assign(x=[separator.join(np.array(options)[row]) for row in picks]))
    found = fit.features[[f"x: {option}" for option in options]] == "ticked"
    assert (found.to_numpy() == picks).all() and len(fit.names) == 4 + 16


def test_who_left_before_a_question_has_not_left_its_boxes_unticked():
    boxes = numbered("b_", np.where(RNG.random((ROWS, 3)) < 0.5, WORDS[:3], ""))
    table = (
        pd.DataFrame({"källa": RNG.choice(WORDS[:2], ROWS), "start": STAMPS})
        .assign(**RATINGS, **boxes, last=RNG.choice(["ja", "nej"], ROWS))
        .astype(str)
    )
    table.loc[:19, "f0":] = ""  # left at once
    table.loc[20:29, "b_1":] = ""  # left before the boxes
    table.loc[30:39, "b_1":"b_3"] = ""  # found nothing to tick
    fit = prepared(table)
    assert (fit.answers == 0).tolist() == [row < 20 for row in range(ROWS)]
    assert fit.features["b_2"].isna().tolist() == [row < 30 for row in range(ROWS)]
    assert applied(fit, saved(table[table.columns[::-1]]))[0].features.equals(fit.features)

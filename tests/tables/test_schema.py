"""What each column is taken for, and that new rows are read in the same way."""

import json

import numpy as np
import pandas as pd
import pytest
from reading import answers, applied, cells, prepared, said, saved

from habos_core import InputError
from habos_core.tables.files import cells as cells_module
from habos_core.tables.files.options import Reading
from habos_core.tables.schema.bins import cut_into_bins, quantile_edges
from habos_core.tables.schema.names import find_columns
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare, read_weights

pytestmark = pytest.mark.usefixtures("folder")
RNG = np.random.default_rng(0)
AGREEMENT = [
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
]

KINDS = {
    "customer_id": (RNG.permutation(60) * 37, "identifier"),
    "buyer_id": (range(9000, 9030), "identifier"),
    "email": ([f"p{i}@example.org" for i in range(60)], "identifier"),
    "remark": ([f"I would say that visit {i} was quite good" for i in range(60)], "text"),
    "Q3_TEXT": (["okra", "leeks", "dill", *[None] * 57], "text"),
    "height": (RNG.normal(170, 9, 60).round(1), "measurement"),
    "spend": ([f"${97 * i:,}.00" for i in range(1, 40)], "measurement"),
    "share": ([f"{i}%" for i in range(30)], "measurement"),
    "zip": (range(11000, 41000, 1000), "category"),
    "area": ([f"0{i}" for i in range(100, 130)], "category"),
    "joined": ([f"2030-01-{day:02}" for day in range(1, 29)], "date"),
    "born": ([f"{day} Mar 1990" for day in range(1, 29)], "date"),
    "wave": (["2030-01-01", "2031-01-01"], "category"),
    "region": ([1, 2, 3, 4, 5], "ordinal"),
    "habit": (["Yes, often", "Yes, at times", "No, never", "No"], "category"),
    "town": (["Salem, OR", "Portland, OR", "Portland, ME"], "category"),
    "crops": (["kale;figs", "figs;kale", "figs", "okra;kale;"], "multi"),
    "codes": (["1,2,3", "2", "2,3", "3", "1,3"], "multi"),
    "hobbies": (["['chess', 'piano']", "['piano']", "[]", '["rowing", "chess"]', "none"], "multi"),
    "interval": (["(0, 10]", "(10, 20]", "(20, 30]"], "ordinal"),
    "visits": (range(15), "measurement"),
    "mass": ([f"{n / 7:.2f}kg" for n in range(40)], "measurement"),
    "locus": (["AA", "Aa", "aa"], "category"),
    "view": (AGREEMENT, "ordinal"),
    "status": (["single", "married"], "category"),
    "unused": ([None], "empty"),
}
EVERY_KIND = answers(**{name: list(values) for name, (values, _) in KINDS.items()})


@pytest.mark.parametrize("few_values", [200, 20])
def test_each_column_gets_its_kind(few_values, monkeypatch):
    monkeypatch.setattr(cells_module, "FEW_VALUES", few_values)  # by a loop, or by Arrow
    monkeypatch.setattr(cells_module, "TEXTS_PER_PIECE", 7)
    fit = prepared(EVERY_KIND)
    assert {name: fit.schema.column_kinds[name] for name in KINDS} == {
        name: kind for name, (_, kind) in KINDS.items()
    }
    assert fit.features["spend"].max() == 97 * 39 and fit.features["share"].max() == 0.29
    assert "example.org" not in fit.schema.model_dump_json()


def test_the_order_of_the_rows_decides_nothing():
    assert prepared(EVERY_KIND).schema == prepared(EVERY_KIND[::-1]).schema


@pytest.mark.parametrize("bins", [None, 4])
def test_a_row_reads_the_same_alone_as_in_its_file(bins):
    income = ["757,74", "5.250", "3.803", "12,5", "refused", *map(str, range(20))]
    table = EVERY_KIND.assign(income=np.resize(income, 60), a=["x", None] * 30, b=[None, "x"] * 30)
    fit = prepared(table.to_csv(sep=";", index=False), bins=bins)
    assert bins or fit.features["income"][:2].tolist() == [757.74, 5250]
    for row in range(8):
        (alone,) = applied(fit, saved(table[row : row + 1].to_csv(sep=";", index=False)))
        assert cells(alone.features) == cells(fit.features[row : row + 1]) and not alone.unknown
        assert alone.answers == fit.answers[row]


def test_the_stored_decimal_mark_settles_only_what_is_in_doubt():
    fit = prepared("dose;b\n" + "".join(f"{i},5;x\n" for i in range(20)))
    for source, dose in [
        (saved("dose,b\n7.25,x\n"), 7.25),
        (pd.DataFrame({"dose": [5.251], "b": "x"}), 5.251),
    ]:
        assert applied(fit, source)[0].features["dose"].tolist() == [dose]


def test_new_rows_are_matched_by_name_and_value():
    fit = prepared(answers())
    (new,) = applied(fit, saved("HEDGE,more,pond,shed\nYES,1,maybe,no\nperhaps,2,maybe,\n"))
    assert cells(new.features) == [["no", "", "yes"], ["", "", ""]]
    assert new.unknown == {"pond": 2, "hedge": 1} and new.answers.tolist() == [2, 0]
    assert len(applied(fit, answers()[:0])[0].features) == 0


@pytest.mark.parametrize("bins", [None, 4])
def test_columns_that_a_file_lacks_are_missing(bins):
    table = EVERY_KIND.assign(a=["x", None] * 30, b=[None, "x"] * 30)
    fit = prepared(table, bins=bins)
    (new,) = applied(fit, saved(table[["pond", "a"]]))
    assert new.features.dtypes.equals(fit.features.dtypes) and not new.unknown
    assert new.features[["pond", "a"]].equals(fit.features[["pond", "a"]])
    assert new.features.drop(columns=["pond", "a"]).isna().all(axis=None)
    assert {"shed", "height", "crops", "b"} < {*new.absent} and "pond" not in new.absent
    with pytest.raises(InputError, match="lacks columns of the model: 'shed'"):
        applied(fit, saved(table[["email"]]))


def test_the_user_outranks_the_guess():
    told = prepared(
        EVERY_KIND,
        categorical=["HEIGHT", "crops", "view"],
        identifiers=["town"],
        ordinal=["region"],
    ).schema.column_kinds
    assert [told[name] for name in ("height", "crops", "view")] == ["category"] * 3
    assert (told["town"], told["region"]) == ("identifier", "ordinal")
    fit = prepared(answers(tools=["hoe rake", "hoe", "rake"]), multi=["tools"], columns=["tools"])
    assert fit.names == ["tools: hoe", "tools: rake"]


def test_globs_and_ranges():
    names = ["Q1", "Q2", "Q5_a", "Q5_b", "Q7[x]", "Q7[y]", "a:b", "Q*"]
    for wanted, found in {
        "q5_*": ["Q5_a", "Q5_b"],
        "Q2:Q5_b": ["Q2", "Q5_a", "Q5_b"],
        "Q7[*]": ["Q7[x]", "Q7[y]"],
        "Q[12]": ["Q1", "Q2"],
        "Q7[y]:a:b": ["Q7[y]", "a:b"],
        "Q*": ["Q*"],
    }.items():
        assert find_columns([wanted], names, "columns") == found
    with pytest.raises(InputError, match=r"no column 'Z\*'.*'Q1'"):
        find_columns(["Z*"], names, "columns")
    assert prepared(answers(), columns=["shed:hedge"], ignore=["pond"]).names == ["shed", "hedge"]
    with pytest.raises(InputError, match="one column is needed"):
        prepared(answers(), label="*")


@pytest.mark.parametrize(
    "points",
    [
        AGREEMENT,
        ["Disagree strongly", "Disagree slightly", "Agree slightly", "Agree strongly"],
        ["Very dissatisfied", "Somewhat dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
        [
            "Not at all satisfied",
            "Slightly satisfied",
            "Moderately satisfied",
            "Extremely satisfied",
        ],
        ["Very unfavorably", "Neither (neutral)", "Somewhat favorably", "Very favorably"],
        ["Not at all closely", "Not too closely", "Fairly closely", "Very closely"],
        ["Definitely not", "Probably not", "Maybe", "Probably yes", "Definitely yes"],
        ["Much worse", "Worse", "About the same", "Better"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["Never", "Monthly", "Once a week", "A few times a week", "Daily"],
        ["Very poor", "Poor", "Fair", "Good", "Excellent"],
        ["1 - Never", "2 - Sometimes", "3 - Always"],
        ["1 = cold", "2", "3", "4 = hot"],
        ["Very unlikely", "2", "3", "4", "Very likely"],
    ],
)
def test_a_worded_scale_is_put_in_order_without_dont_know(points):
    fit = prepared(answers(view=[*points, "Don’t know", "Prefer not to say"]))
    view = fit.features["view"]
    assert view.cat.ordered and view.cat.categories.tolist() == points and view.isna().any()
    assert "rating scales, whose order counts: 'view'. (--categorical, --ordinal)" in said(fit)


def test_a_scale_has_only_the_points_that_occur():
    fit = prepared(answers(a=AGREEMENT, b=AGREEMENT[3:], c=["yes", "maybe", "no"]))
    assert fit.kinds["c"] == fit.kinds["b"] == "ordinal" and fit.kinds["shed"] == "nominal"
    assert fit.features["b"].cat.categories.tolist() == AGREEMENT[3:]


@pytest.mark.parametrize("run", [range(1, 6), range(11), range(-2, 3), range(1, 11)])
@pytest.mark.parametrize("extra", [[], [-9], [99], ["Not sure"]])
def test_a_few_numbers_are_a_scale(run, extra):
    fit = prepared(answers(q1=[*run, *extra], q2=run, q3=run[1:], q4=run[:-1], age=range(20, 60)))
    for name, points in {"q1": run, "q2": run, "q3": run[1:], "q4": run[:-1]}.items():
        assert fit.kinds[name] == "ordinal"
        assert fit.features[name].cat.categories.tolist() == [*map(str, points)]
    assert fit.features["q1"].isna().any() == bool(extra) and fit.kinds["age"] == "measurement"


def test_an_order_can_be_told():
    ages, cups = ["Under 18", "18-24", "25-34", "100+"], ["tall", "grande", "venti"]
    table = answers(age=ages, risk=["low", "medium", "high"], cup=cups)
    fit = prepared(table, ordinal=["age", "risk", "cup=Tall<grande<venti"])
    found = [fit.features[name].cat.categories.tolist() for name in ("age", "risk", "cup")]
    assert found == [ages, ["low", "medium", "high"], cups]
    for wrong, cause in [("cup", "order of .* is unknown"), ("cup=tall<venti", "lacks 'grande'")]:
        with pytest.raises(InputError, match=cause):
            prepared(table, ordinal=[wrong])


@pytest.mark.parametrize(
    "values, codes",
    [
        (range(20, 70), [-9, 999]),
        (range(18, 91), [98, 99]),
        (range(150, 200), [99]),
        (range(13_000, 90_000, 1300), [-1, 999_999]),
        (np.arange(0, 30, 0.5), [-99]),
        ([1, 2], [-9]),
        ([1, 2, 3, 4, 5], [-8, -1]),
        ([1, 2, 3, 5, 7], [-1, 99]),
        (range(11), [77, 88]),
    ],
)
def test_codes_that_stand_apart_are_missing(values, codes):
    table = answers(400, x=[*values, *codes])
    for source in (table.to_csv(index=False), table.astype({"x": float}).to_parquet()):
        name = "in.csv" if isinstance(source, str) else "in.parquet"
        fit = prepared(source, name)
        assert fit.features["x"].isna().equals(table["x"].isin(codes))
        assert f"'{codes[-1]}'" in said(fit) and "in 'x'. (--keep-codes)" in said(fit)
        assert applied(fit, name, missing=["none"])[0].features.equals(fit.features)
    assert prepared(table, keep_codes=True).features["x"].notna().all()
    assert prepared(table, categorical=["x"]).features["x"].notna().all()


@pytest.mark.parametrize(
    "values",
    [
        range(50, 101),
        range(50, 100),
        range(-9, 30),
        [-1, 1],
        [-1, 0, 1],
        [-2, -1, 1, 2],
        [10, 99],
        [3, 4, 5, 6, 8],
        [1, 2, 7, 9],
        [0, 1, 9],
        [0, 1, 2, 3, 4, 8, 8, 8],
        [9, 19, 29, 39, 99],
        [5, 10, 25, 60, 150, 400, 999],
    ],
)
def test_numbers_that_only_look_like_codes_stay(values):
    fit = prepared(answers(400, x=values))
    assert fit.features["x"].notna().all() and "--keep-codes" not in said(fit)


def test_a_code_among_words_is_missing():
    view = prepared(answers(view=[*AGREEMENT, -99])).features["view"]
    assert view.cat.categories.tolist() == AGREEMENT and view.isna().sum() == 10


def test_columns_bear_out_a_doubtful_code():
    points = [*range(5)]
    fit = prepared(answers(160, **{name: [*points, -1] for name in ("calm", "glad", "sure")}))
    assert fit.features["glad"].cat.categories.tolist() == [*map(str, points)]
    assert prepared(answers(160, calm=[*points, -1])).features["calm"].notna().all()


AMOUNTS = np.arange(-19, 21) * 61.25


@pytest.mark.parametrize(
    "spelt",
    [
        lambda x: f"{x}kg",
        lambda x: f"{x} Wh",
        lambda x: f"{x} °C",
        lambda x: f"{x} km/h",
        lambda x: f"{x} m²",
        lambda x: f"{x} sq. ft.",
        lambda x: f"{x} mg/100ml",
        lambda x: f'{x}"',
        lambda x: f"USD {x:,.2f}",
        lambda x: f"Rs. {x}",
        lambda x: f"{x} years" if x != 61.25 else "61.25 Year",
        lambda x: f"{x} kg" if x % 2 else f"{x}",
        lambda x: f"{x:,.2f} lbs.",
        lambda x: f"{x} EUR".replace(".", ","),
        lambda x: f"({-x:,.2f})" if x < 0 else f"{x:,.2f} ",
        lambda x: f"(${-x:,.2f})" if x < 0 else f"${x:,.2f}",
        lambda x: f"$({-x:,.2f})" if x < 0 else f"${x:,.2f}",
        lambda x: f"{-x}-" if x < 0 else f"{x}",
        lambda x: (f"{-x}- €" if x < 0 else f"{x} €").replace(".", ","),
        lambda x: f"({-x} kg)" if x < 0 else f"{x} kg",
    ],
)
def test_a_number_may_have_a_unit_or_an_accountant_s_minus(spelt):
    table = answers(80, x=AMOUNTS)
    written = table.assign(x=table["x"].map(spelt))
    for source in (saved(written), written):
        fit = prepare(source, TableOptions())
        assert fit.features["x"].tolist() == table["x"].tolist()
        for new in (source, table):
            assert applied(fit, new)[0].features.equals(fit.features)


def test_numbers_in_two_units_are_never_mixed():
    table = answers(120, x=[f"{n}{'g' if n > 20 else 'kg'}" for n in range(1, 1000, 17)][:20])
    fit = prepared(table)
    assert fit.kinds["x"] == "nominal" and "'x' may hold amounts in several" in str(*fit.warnings)
    with pytest.raises(InputError, match="mixes the units 'g', 'kg'"):
        prepared(table, measurement="x")


@pytest.mark.parametrize(
    "values, n_levels",
    [
        (["AA", "Aa", "aa", "aA"], 4),
        (["B", "b"], 2),
        (["x", "X"], 1),
        (["No", "no", "NO"], 1),
        (["M", "m", "F", "f"], 2),
        (["Tea", "tea"], 1),
    ],
)
def test_letter_case_counts_where_it_is_all_that_differs(values, n_levels):
    fit = prepared(answers(x=values))
    assert fit.features["x"].nunique() == n_levels
    assert applied(fit, "in.csv")[0].features.equals(fit.features)


@pytest.mark.parametrize(
    "spelt",
    [
        repr,
        lambda x: json.dumps(x, separators=(",", ":")),
        lambda x: repr(tuple(x)),
        lambda x: "{" + ",".join(f'"{each}"' if "," in each else each for each in x) + "}",
        lambda x: "[" + ", ".join(f'"{each}"' if "," in each else each for each in x) + "]",
    ],
)
def test_a_cell_may_hold_a_list_as_a_program_prints_it(spelt):
    options = ["chess", "figs, dried", "king's cup"]
    picks = np.random.default_rng(0).random((60, 3)) < 0.5
    fit = prepared(answers().assign(x=[spelt(np.array(options)[row].tolist()) for row in picks]))
    assert cells(fit.features.iloc[:, 3:]) == np.where(picks, "ticked", "not ticked").tolist()
    assert fit.names[3:] == [f"x: {option}" for option in options]
    assert applied(fit, "in.csv")[0].features.equals(fit.features)


@pytest.mark.parametrize("codes", [[14, 15], [7, 7, 7], [10, 40, 77, 99]])
def test_columns_of_one_code_or_a_blank_are_tick_boxes(codes):
    table = answers(**{name: [code, None, None] for name, code in zip("wxyz", codes, strict=False)})
    found = prepared(table).features.iloc[:, 3:]
    assert (found == "ticked").equals(table.iloc[:, 3:].notna()) and found.notna().all(axis=None)


MOMENTS = pd.date_range("1984-04-13 07:23", periods=60, freq="9973h")[:40].append(
    pd.date_range("2031-01-01 00:05", periods=20, freq="7h")
)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y/%m/%d %I:%M:%S %p GMT+1",
        "%m/%d/%y %H:%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%d/%m/%Y",
        "%d.%m.%Y, %H:%M",
        "%d.%m.%y",
        "%d-%b-%y",
        "%d%b%Y",
        "%d %B %Y",
        "%b %d, %Y",
        "%A, %B %d, %Y %I:%M %p",
        "%Y%m%d",
    ],
)
@pytest.mark.parametrize("flag", ["include", "measurements"])
def test_dates_come_back_as_years(form, flag):
    table = answers().assign(when=MOMENTS.strftime(form))
    assert prepared(table).schema.column_kinds["when"] == "date"
    fit = prepared(table, **{flag: "when"})
    moments = MOMENTS if "%M" in form else MOMENTS.normalize()
    years = 2000 + (moments - pd.Timestamp("2000-01-01")) / pd.Timedelta(days=365.2425)
    np.testing.assert_allclose(fit.features["when"], years, rtol=0, atol=1e-7)
    for new in ("in.csv", table.assign(when=moments)):
        np.testing.assert_allclose(applied(fit, new)[0].features["when"], years, rtol=0, atol=1e-7)


@pytest.mark.parametrize("shares", [np.arange(1, 400, 7) / 10, [12.5, 25, 50]])
def test_a_percentage_is_the_same_in_text_and_in_a_workbook(shares):
    table = answers(120, share=shares)
    saved(table.assign(share=table["share"].map("{} %".format)))
    table.assign(share=[round(share / 100, 6) for share in table["share"]]).to_excel(
        "in.xlsx", index=False
    )
    for fitted, new in [("in.csv", "in.xlsx"), ("in.xlsx", "in.csv")]:
        fit = prepare(fitted, TableOptions())
        assert applied(fit, new)[0].features.equals(fit.features)
        assert fit.features["share"].notna().all()


def test_a_percent_sign_that_some_leave_out_changes_nothing():
    fit = prepared(answers(share=[f"{n}{'%' * (n % 2)}" for n in range(10, 40)]))
    assert sorted(fit.features["share"].unique()) == [*range(10, 40)]


@pytest.mark.parametrize(
    "points",
    [
        ["Under 18", "18-24", "25-34", "65+"],
        ["1 bis 9", "10 bis 49", "250 bis 999", "1.000 und mehr"],
        ["moins de 25 ans", "de 25 à 49 ans", "de 50 à 64 ans", "65 ans et plus"],
        ["18歳未満", "18〜29歳", "30〜49歳", "50歳以上"],
        ["Less than $25,000", "$25,000 to $49,999", "$50,000 to $149,999", "$150,000 or more"],
        ["<500", "500-1k", "1-10k", "10k-1M", ">1M"],
        ["Less than 6 months", "6-11 months", "1-2 years", "More than 2 years"],
        ["None", "1-2", "3-5", "6 or more"],
        ["0", "1", "2", "3 oder mehr"],
        ["Less than 1", "1", "2", "More than 2"],
        ["0-25%", "26-50%", "51-100%"],
        ["1 Extremely well", "2 Very well", "3 Somewhat well", "4 Not well at all"],
        ["(1) nikdy", "(2) občas", "(3) často"],
        ["Schlecht (1)", "Mittel (2)", "Gut (3)"],
        ["-1 contra", "0 neutro", "1 a favor"],
        ["Gar nicht", "2", "3", "4", "Sehr"],
        ["19", "22", "25", "31", "40"],
        ["2019", "2020", "2021"],
        ["$5", "$10", "$100"],
        ["2GB", "8GB", "16GB"],
        ["500", "1k", "5k", "20k"],
        ["(1)", "(2)", "(3)"],
        ["(4.5)", "1.5-", "0", "2"],
    ],
)
def test_the_numbers_in_labels_give_their_order(points):
    fit = prepared(answers(200, x=[*points, "Keine Angabe"] if " " in points[0] else points))
    assert fit.kinds["x"] == "ordinal" and fit.features["x"].cat.categories.tolist() == points


@pytest.mark.parametrize(
    "labels",
    [
        ["Store 1", "Store 2", "Store 3"],
        ["A1", "B2", "C3"],
        ["1-2 times a week", "3-4 times a month", "5-6 times a year", "7-9 times a day"],
        ["10-30", "20-40", "30-50"],
        ["9am-12pm", "12pm-3pm", "3pm-6pm"],
        ["007", "008", "012"],
        ["1", "2", "3a", "3b", "4"],
        ["No", "Yes", "No line"],
        ["iPhone 12", "Galaxy S21", "Pixel 6"],
        ["2030-01-01", "2030-06-01", "2031-01-01"],
    ],
)
def test_other_labels_with_numbers_have_no_order(labels):
    assert prepared(answers(x=labels)).kinds["x"] == "nominal"


def test_the_open_ends_of_a_measurement_are_numbers():
    ends = {"Weniger als 1 Jahr": 0, "Mehr als 40 Jahre": 41, "99 = verweigert": np.nan}
    table = answers(172, years=[*ends, *range(1, 41)])
    fit = prepared(table)
    assert fit.features["years"].equals(table["years"].replace(ends).astype(float))
    assert applied(fit, "in.csv")[0].features.equals(fit.features)


def test_one_leading_zero_makes_no_codes_of_amounts():
    assert prepared(answers(x=["050", *range(5, 200, 5)])).kinds["x"] == "measurement"
    assert prepared(answers(x=["01067", *range(10115, 50000, 1500)])).kinds["x"] == "nominal"


def test_include_brings_a_column_back_as_its_kind():
    table = EVERY_KIND.assign(
        w=np.resize([0.5, 0.75, 1.25, 1.5], 60),
        met=[f"{n % 28 + 1}/{n % 5 + 1}/2030" for n in range(60)],
    )
    before = prepared(table).names
    fit = prepared(table, include=["buyer_id", "w", "joined", "born", "met"])
    assert {*fit.names} == {*before, "buyer_id", "w", "joined", "born", "met"}
    assert fit.kinds["joined"] == fit.kinds["born"] == "measurement"
    assert fit.features["met"].between(2030, 2030.45).all()
    assert applied(fit, "in.csv")[0].features.equals(fit.features)
    with pytest.raises(InputError, match="both clustered and kept out"):
        prepared(table, include=["w"], ignore=["w"])


def test_a_weight_is_not_clustered_in_silence():
    fit = prepared(answers(weight=np.linspace(0.3, 1.9, 40).round(3)))
    assert "weight" not in fit.names and "--weight" in said(fit)
    fit = prepared(answers(weight=range(50, 90)))
    assert "weight" in fit.names and "'weight' may be a survey's weight" in str(*fit.warnings)
    with pytest.raises(InputError, match="on line 2 column 'shed' holds"):
        prepared(answers(), weight="shed")


def test_quantile_bins():
    edges = quantile_edges(pd.Series(range(1, 101)), 4)
    assert edges == [25, 50, 75]
    binned = cut_into_bins(pd.Series([-9, 25, 25.5, 1000, None]), edges)
    assert binned[:4].tolist() == ["up to 25", "up to 25", "over 25 to 50", "over 75"]
    assert pd.isna(binned[4])
    fit = prepared(answers(200, size=range(1, 101)), bins=4)
    assert fit.features["size"].cat.categories.tolist() == binned.cat.categories.tolist()


def test_new_rows_bring_their_weights():
    fit, table = prepared(answers()), answers(w=[0, 0.5, 2])
    (new,) = applied(fit, saved(table))
    assert read_weights(new.source, "W", Reading()).tolist() == table["w"].tolist()


def test_the_row_weights_of_an_arff_file_count_unless_a_column_is_named():
    content = (
        "@relation r\n@attribute a {x,y}\n@attribute w numeric\n@data\nx,3,{2}\ny,4\nx,5,{0.5}\n"
    )
    assert prepared(content, "in.arff").weights.tolist() == [2, 1, 0.5]
    assert prepared(content, "in.arff", weight="w").weights.tolist() == [3, 4, 5]


def test_items_that_a_file_of_columns_lacks_are_named():
    fit = prepared("tea,milk\nbeer,nuts\n" * 3, "in.baskets")
    (new,) = applied(fit, saved("tea,nuts\n1,0\n0,1\n"))
    assert new.absent == ["beer", "milk"] and new.answers.tolist() == [2, 2]
    assert new.features.toarray().tolist() == [[0, 0, 0, 1], [0, 0, 1, 0]]

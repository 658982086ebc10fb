"""Small files, each of which stands for a fault that was seen in real ones."""

import numpy as np
import pandas as pd
import pytest
from reading import CASES, saved
from sklearn.metrics import adjusted_rand_score

from habos_core import cluster_table
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.filterwarnings("ignore::UserWarning")]
RATINGS = [f"q{n}" for n in range(1, 7)]


def fit(name, **options):
    return prepare(next(CASES.glob(f"*/{name}.*")), TableOptions(**options))


def in_doubt(table):
    return [name for name, entry in table.codebook.items() if entry.doubt]


@pytest.mark.parametrize(
    "name, codebook, least",
    [
        ("counts.csv", None, 0.72),
        ("genotype_case.csv", None, 0.92),
        ("jobs_towns_pay.csv", "job,cluster\noffice,cluster", 0.94),
        ("design_columns.csv", "v005,drop\nv021,drop\nv022,drop\nv001,drop", 0.62),
    ],
)
def test_the_planted_groups_are_found(name, codebook, least):
    path = CASES / "columns" / name
    options = {"codebook": saved(f"column,role\n{codebook}\n")} if codebook else {}
    groups = np.loadtxt(path.parent / "groups" / f"{path.stem}.txt")
    assert adjusted_rand_score(groups, cluster_table(path, **options).labels["cluster"]) > least


@pytest.mark.parametrize("name, k", [("hours", 2), ("coded_ticks", 3)])
def test_the_number_of_groups(name, k):
    result = cluster_table(CASES / "columns" / f"{name}.csv")
    assert result.summary["n_clusters"] == k and result.labels["cluster"].min() == 0


@pytest.mark.parametrize(
    "name, kinds",
    [
        ("units", dict.fromkeys(["mass", "battery", "depth"], "measurement")),
        ("eight_siblings", {"siblings": "ordinal"}),
        ("jobs_towns_pay", {"job": "identifier", "office": "identifier", "pay": "measurement"}),
        ("yes_no_not_offered", {"antivirus": "category", "tv_pack": "category"}),
        ("header_recurs", {"morning": "category", "years": "measurement"}),
        ("dates", dict.fromkeys(["sent", "opened", "closed", "born"], "date")),
        ("account_numbers", {"ref": "identifier"}),
        ("transport", {"SEQN": "identifier", "Q0": "ordinal"}),
        ("amount_with_leading_zero", {"How much did you spend last month?": "measurement"}),
        ("bands_as_nominal", {"age": "ordinal", "staff": "ordinal"}),
        ("few_numbers_as_nominal", {"age": "measurement"}),
        ("english_scale_as_nominal", dict.fromkeys(RATINGS, "ordinal")),
        ("foreign_scale_as_nominal", dict.fromkeys(RATINGS, "category")),
        ("date_serials", {"joined": "measurement"}),
        ("id_as_measurement", {"idcode": "identifier"}),
        ("write_in_clustered", {"Other": "text"}),
        ("multi_codes_as_decimals", {"languages": "multi"}),
    ],
)
def test_the_kinds(name, kinds):
    assert kinds.items() <= fit(name).schema.column_kinds.items()


@pytest.mark.parametrize(
    "name, columns",
    [
        ("counts", []),
        ("units", []),
        ("bands_as_nominal", []),
        ("english_scale_as_nominal", []),
        ("jobs_towns_pay", ["job", "office"]),
        ("foreign_scale_as_nominal", RATINGS),
        ("date_serials", ["joined"]),
        ("eight_siblings", ["siblings"]),
    ],
)
def test_the_columns_in_doubt(name, columns):
    assert in_doubt(fit(name)) == columns


@pytest.mark.parametrize(
    "name, rows, columns",
    [
        ("header_recurs", 240, 10),
        ("bracketed_lists", None, 9 + 1),
        ("multiselect_popular_first", None, 6 + 16),
        ("sosci_page_times", None, 6),
        ("display_order_clustered", None, 6),
        ("units_row", 90, None),
        ("typeform_header", 100, None),
        ("kobo_repeat_sheet", 60, None),
    ],
)
def test_the_size_of_the_table(name, rows, columns):
    found = fit(name).features.shape
    assert found == (rows or found[0], columns or found[1])


@pytest.mark.parametrize("name", ["losses_paren", "losses_trail"])
def test_an_accountant_s_losses_are_negative(name):
    assert fit(name).features.equals(fit("losses_minus").features)


def test_lone_digits_are_missing_only_where_the_codebook_says_so():
    cells = pd.read_csv(CASES / "columns/coded_answers.csv")
    plain, coded = fit("coded_answers"), list(cells.filter(regex="DRINK|MOOD"))
    for name, column in plain.features.items():
        assert column.cat.categories.tolist() == [*map(str, np.unique(cells[name]))]
    assert {*coded} <= {*in_doubt(plain)} and "DAYS" not in in_doubt(plain)
    lines = "".join(f"{name},7;9\n" for name in coded)
    declared = fit("coded_answers", codebook=saved(f"column,missing\n{lines}"))
    assert declared.features.isna().equals(cells.isin(dict.fromkeys(coded, (7, 9))))
    assert {*coded}.isdisjoint(in_doubt(declared))


def test_those_who_left_have_no_answers():
    assert (fit("dropouts_not_ticked").answers == 0).sum() == 37

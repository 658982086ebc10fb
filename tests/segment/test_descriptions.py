"""What is said to set a cluster apart, and the digits that it is said in."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from samples import ROOT

from habos_core import cluster_table
from habos_core.segment.describe.profiles import profiles
from habos_core.segment.report import words
from habos_core.segment.report.view import view
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare

SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]


def view_of(table, labels):
    lines = profiles(prepare(table, TableOptions()), labels, np.ones(len(labels)), 1)
    scales = {"cooks": list(enumerate(SCALE, 1))}
    return view(lines, (np.bincount(labels) / len(labels)).tolist(), scales)


def described(table, labels):
    return [words.description(traits, str) for traits in view_of(table, labels)["traits"]]


@pytest.mark.parametrize("seed", range(5))
def test_a_share_is_that_of_the_answers_named(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(3, size=600)
    points = np.array([rng.choice(5, p=p) for p in rng.dirichlet(np.ones(5), 3)[labels]])
    table = pd.DataFrame({"cooks": np.array(SCALE)[points]})
    for cluster, (trait,) in enumerate(view_of(table, labels)["traits"]):
        ends = [SCALE.index(level) for level in re.split(" or | to ", trait["value"])]
        holds = (ends[0] <= points) & (points <= ends[-1])
        assert trait["share"] == pytest.approx(holds[labels == cluster].mean(), abs=1e-5)
        assert trait["overall_share"] == pytest.approx(holds.mean(), abs=1e-5)


def test_clusters_of_one_mean_are_told_apart_by_their_answers():
    table = pd.DataFrame({"cooks": ["Never", "Always"] * 50 + SCALE[1:4] * 100})
    ends, middle = described(table, np.repeat([0, 1], [100, 300]))
    assert re.fullmatch(r"cooks = (Never|Always): 50% \(all 12%\)", ends[0])
    assert middle == ["cooks = Rarely to Often: 100% (all 75%)"]


def test_a_tick_box_is_described_by_the_share_that_ticked():
    """Nobody in the second cluster shops at the market, and a fifth of it skipped the question."""
    shops = ["Market;Online", "Market", "Market;Farm"] * 40 + ["Online;Farm", "Farm", "Online"] * 32
    texts = described(pd.DataFrame({"shops": shops + [None] * 24}), np.repeat([0, 1], 120))
    assert texts[0][0] == "shops: Market = ticked: 100% (all 50%)"
    assert texts[1][0] == "shops: Market = ticked: 0% (all 50%)"
    assert "not ticked" not in str(texts)


def test_a_small_cluster_keeps_its_rare_value_and_a_large_one_is_described():
    labels = np.repeat([0, 1], [1994, 6])
    towns = np.where(labels, "Wick", [f"town {n % 40}" for n in range(2000)])
    table = pd.DataFrame({"town": towns, "pet": np.where(labels, "owl", "cat")})
    large, small = described(table, labels)
    assert large == ["pet = cat: 100% (all 99.7%)"] and "town = Wick: 100% (all 0.3%)" in small
    town = view_of(table, labels)["columns"][0]
    assert town["is_cut_short"] and "Wick" in [line["value"] for line in town["shares"]]


@pytest.mark.parametrize(
    ("mean", "overall", "texts"),
    [
        (130.04, 130.36, ("130.04", "130.36")),
        (1987.31, 1979.04, ("1987.3", "1979.0")),
        (2011.2, 1979.04, ("2011", "1979")),
        (67.9, 102.3, ("68", "102")),
        (54321.0, 41234.5, ("54,321", "41,234")),
        (-0.001, 0.5, ("0.00", "0.50")),
        (1.25e-12, 1.31e-12, ("1.25e-12", "1.31e-12")),
        (1.5e200, 1.1e200, ("1.5e+200", "1.1e+200")),
    ],
)
def test_numbers_show_their_difference_and_years_have_no_mark(mean, overall, texts):
    assert words.Finding.of({"mean": mean, "overall_mean": overall})[1:] == texts


def test_shares_show_their_difference():
    shares = [0, 0.0001, 0.004, 0.012, 0.5, 0.996, 0.9999, 1]
    assert " ".join(map(words.percent, shares)) == "0% <0.1% 0.4% 1% 50% 99.6% >99.9% 100%"
    trait = {"mean": None, "value": "a", "share": 0.503, "overall_share": 0.5}
    assert words.Finding.of(trait)[1:] == ("50.30%", "50.00%")


def test_one_row_is_a_row(folder):
    table = pd.DataFrame([["cat", "fish"], ["dog", "bones"]] * 20 + [["cat", "bones"], [None] * 2])
    assert "2 rows and 1 column." in repr(cluster_table(table.iloc[[0, 2], :1]))
    result = cluster_table(table, method="habos", k=3)
    result.save("out")
    for text in (repr(result), (folder / "out/report.html").read_text("utf-8")):
        assert re.search(r"\b1 row\b(?! has)", text)
        assert not re.search(r"\b1 (rows|columns)|\(s\)", text)


@pytest.mark.parametrize(("same_k", "k_given"), [(0, None), (5, None), (10, None), (10, 3)])
def test_stable_is_not_said_where_the_refits_found_another_k(same_k, k_given):
    """A result of 0.1.0 was called firm by its ARI alone."""
    summary = json.loads((ROOT / "tests/stored/d64d20b/result/summary.json").read_bytes())
    summary["firmness"] |= {"verdict": "firm", "mean_ari": 0.95, "refits": 10, "same_k": same_k}
    summary["settings"]["k"] = k_given
    said = words.stability(summary)
    assert ("stable" in said) == (same_k == 10) != ("in doubt" in said)

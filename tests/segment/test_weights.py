"""Survey weights have no unit, and only a frequency table's weights are counts."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import ROOT, planted
from scipy import sparse

from habos_core import cluster_table
from habos_core.segment.describe.comparisons import compare
from habos_core.segment.describe.profiles import profiles
from habos_core.segment.settings import ClusterSettings
from habos_core.segment.weights import is_frequency_table
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare


def weights_of(table, **options):
    settings = ClusterSettings.of({"weight": "w"} | options)
    prepared = settings.prepare(table)
    return settings.fitter(prepared), prepared.features, settings.weights(prepared)


@pytest.fixture(scope="module")
def people():
    table = planted(rows=600, columns=5, k=2, noise=0.3)[0]
    return table.mod(2).map("v{}".format)


@pytest.fixture(scope="module")
def frequencies(people):
    return people.value_counts().rename("w").reset_index()


@pytest.mark.parametrize("method", ["habos_plus", "habos", "cabosfv_c"])
def test_the_unit_of_survey_weights_changes_nothing(method):
    table = planted(rows=150, columns=7, k=3, noise=0.3)[0].map("v{}".format)
    whole = np.random.default_rng(0).integers(300, 3000, 150)
    options = {"weight": "w", "ignore": "c1", "method": method}
    options |= {} if method == "cabosfv_c" else {"k": 3, "max_clusters": 4}
    first, other = (
        cluster_table(table.assign(w=w), **options) for w in (whole, whole / whole.sum())
    )
    assert first.labels.equals(other.labels) and first.levels.equals(other.levels)
    for key in ("shares", "firmness", "comparisons", "key_questions", "weights"):
        assert first.summary[key] == other.summary[key]
    kish = whole.sum() ** 2 / (whole**2).sum()
    assert first.summary["weights"] == {"kind": "survey", "effective_rows": round(kish, 1)}


def test_noise_with_uneven_weights_has_no_clusters():
    found = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.choice([*"abcd"], (300, 8))).add_prefix("c")
        fit, features, weights = weights_of(
            table.assign(w=rng.lognormal(5, 1, 300)), max_clusters=5
        )
        found.append(fit(features, weights.evidence).n_clusters_)
    assert found.count(1) >= 19


def test_tests_keep_their_error_rate_under_uneven_weights():
    """Half of the columns are answered by the heavy rows only."""
    rng = np.random.default_rng(0)
    weights = rng.lognormal(0, 0.7, 600) * np.repeat([10, 1], [150, 450])
    cells = pd.DataFrame(rng.integers(3, size=(600, 300)), dtype=float)
    cells.iloc[150:, ::2] = np.nan
    cells = cells.astype(dict.fromkeys(range(150), "category"))
    found = pd.DataFrame(compare(cells, rng.integers(3, size=600), weights, False))
    assert 0.02 < (found.p_value < 0.05).mean() < 0.08


def heavy_value(rng, labels):
    """A twentieth of the rows hold a value, and weigh 4."""
    cells = rng.random(len(labels)) < 0.05
    return cells, np.where(cells, 4.0, 1.0)


def heavy_cell(rng, labels):
    """In one cluster, the holders of a value were sampled at a fifth of the others' rate."""
    cells = rng.random(len(labels)) < np.where(labels == 0, 0.08 / 0.68, 0.4)
    return cells, np.where(cells & (labels == 0), 5.0, 1.0)


def unrelated_weights(rng, labels):
    return rng.integers(4, size=len(labels)), rng.lognormal(0, 1, len(labels))


DESIGNS = [heavy_value, heavy_cell, unrelated_weights]


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("kind", ["category", float])
def test_a_true_null_hypothesis_is_rejected_once_in_twenty_whatever_the_weights(design, kind):
    rng, rejected = np.random.default_rng(0), []
    for _ in range(1000):
        cells, weights = design(rng, labels := rng.integers(3, size=500))
        (found,) = compare(pd.DataFrame({"x": cells}).astype(kind), labels, weights, False)
        rejected.append(found["p_value"] < 0.05)
    assert np.mean(rejected) == pytest.approx(0.05, abs=0.02)


def test_a_real_difference_is_found_under_such_weights():
    rng = np.random.default_rng(0)
    cells = rng.random(500) < np.array([0.01, 0.01, 0.15])[labels := rng.integers(3, size=500)]
    table = pd.DataFrame({"nominal": pd.Categorical(cells), "ordered": cells * 1.0})
    found = compare(table, labels, 1 + 3.0 * cells, False)
    assert [each["p_value"] < 1e-4 for each in found] == [True, True]


@pytest.mark.parametrize("seed", range(5))
def test_the_correction_is_that_of_the_whole_covariance_matrix(seed):
    rng = np.random.default_rng(seed)
    labels, cells = rng.integers(3, size=400), rng.integers(4, size=400)
    weights = rng.lognormal(0, 0.5, 400) * np.where((labels == 0) & (cells == seed % 4), 3, 1)
    weights /= weights.sum()
    a, b = (np.eye(x.max() + 1)[x] for x in (labels, cells))
    a, b = ((x - weights @ x) / np.sqrt(weights @ x) for x in (a, b))
    products = np.einsum("ic,iv->icv", a, b).reshape(400, -1)
    squares = weights**2
    linearised = products.T * squares @ products
    spread_alike = np.kron(a.T * squares @ a, b.T * squares @ b) / squares.sum()
    covariance = max(linearised, spread_alike, key=np.trace)
    factor = np.trace(covariance) / np.trace(covariance @ covariance)
    (found,) = compare(pd.DataFrame({"x": pd.Categorical(cells)}), labels, weights, False)
    assert found["statistic"] == pytest.approx(factor * ((weights @ products) ** 2).sum())
    assert found["df"] == pytest.approx(factor * np.trace(covariance))


@pytest.mark.parametrize("design", DESIGNS)
def test_the_marks_keep_their_error_rate_too(design):
    rng, marked = np.random.default_rng(0), []
    for _ in range(100):
        cells, weights = design(rng, labels := rng.integers(3, size=500))
        table = pd.DataFrame({"x": [f"v{x}" for x in cells], "y": cells + rng.random(500) / 9})
        lines = profiles(prepare(table, TableOptions()), labels, weights, False)
        x, y = (lines[lines["column"] == name].notna() for name in "xy")
        marked.append([x["share_differs"].mean(), y["mean_differs"].mean()])
    assert np.mean(marked, axis=0).max() < 0.05


def test_equal_survey_weights_mark_what_no_weights_do():
    table, labels = planted(rows=600, columns=8, measurements=4, k=3, noise=0.7, missing=0.05)
    prepared, marks = prepare(table, TableOptions()), ["share_differs", "mean_differs"]
    plain, survey = (profiles(prepared, labels, np.ones(600), x)[marks] for x in (True, False))
    assert plain.notna().sum().min() > 5
    assert (plain.fillna("") == survey.fillna("")).mean(axis=None) > 0.95


def test_a_frequency_table_gives_its_peoples_answer(people, frequencies):
    counted = cluster_table(frequencies, weight="w", max_clusters=4).summary
    assert counted["weights"] == {"kind": "counts", "effective_rows": 600}
    assert counted["shares"] == cluster_table(people, max_clusters=4).summary["shares"]
    assert counted["n_clusters"] == 2


def test_which_weights_are_counts(people, frequencies):
    rng = np.random.default_rng(0)
    distinct = pd.DataFrame(rng.choice([*"abcd"], (300, 12))).add_prefix("c")
    for table, options, are_counts in [
        (frequencies, {}, True),
        (frequencies, {"ignore": "c1"}, True),
        (frequencies.assign(id=[f"r{n}" for n in frequencies.index]), {}, True),
        (frequencies.groupby(["c1", "c2"], as_index=False).w.sum(), {}, True),
        (frequencies, {"scale_weights": True}, False),
        (frequencies.assign(w=frequencies.w + 0.5), {}, False),
        (people.assign(w=2000), {}, False),
        (people.assign(w=2000, age=rng.normal(40, 9, 600)), {"ignore": "age"}, False),
        (people.assign(w=2000, age=rng.normal(40, 9, 600)), {}, False),
        (distinct.assign(w=rng.integers(1, 9, 300)), {}, False),
        (distinct.assign(w=2.5), {"scale_weights": False}, True),
    ]:
        assert weights_of(table, **options)[2].are_counts == are_counts, (table, options)
    ticks = sparse.csr_array((frequencies.drop(columns="w") == "v1").to_numpy(float))
    assert is_frequency_table(np.ones(ticks.shape[0]), ticks)
    assert not is_frequency_table(np.ones(2 * ticks.shape[0]), sparse.vstack([ticks] * 2, "csr"))


def test_the_decision_is_printed_with_the_flag_that_undoes_it(habos, frequencies):
    frequencies.to_csv("in.csv", index=False)
    inspect = ("inspect", "in.csv", "--weight", "w")
    assert "stand for 600. (--scale-weights)" in habos(*inspect).stdout
    cluster = ("cluster", *inspect[1:], "--out", "out", "--max-clusters", 3)
    assert "(--no-scale-weights)" in habos(*cluster, "--scale-weights").stdout
    again = (*cluster, "--options", "out/summary.json")
    assert "as survey weights" in habos(*again).stdout
    assert "as the counts" in habos(*again, "--no-scale-weights").stdout


def test_false_in_an_old_summary_was_nobodys_choice(folder):
    summary = json.loads((ROOT / "tests/stored/d64d20b/result/summary.json").read_bytes())
    for version, stored, read in [(1, False, None), (1, True, True), (2, False, False)]:
        summary["version"], summary["settings"]["scale_weights"] = version, stored
        Path("summary.json").write_text(json.dumps(summary))
        assert ClusterSettings.of({"options": "summary.json"}).scale_weights is read

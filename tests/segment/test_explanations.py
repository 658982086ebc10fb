"""What is worked out about a partition, against plain pandas and scipy."""

import numpy as np
import pandas as pd
import pytest
from samples import planted
from scipy import stats
from statsmodels.stats.multitest import multipletests

from habos_core import HABOSPlus, cluster_table
from habos_core.segment.describe import profiles
from habos_core.segment.describe.comparisons import compare
from habos_core.segment.describe.key_questions import key_questions
from habos_core.segment.describe.sample import Sample
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare

SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    table, group = planted(rows=600, columns=6, k=3, noise=0.2)
    table = table.assign(
        cooks=np.array(SCALE)[np.clip(2 * group + rng.integers(-1, 2, 600), 0, 4)],
        age=rng.normal(35 + 8 * group, 9).round(1),
        region=rng.choice(["north", "south", "east"], 600),
    )
    return table.mask(rng.random(table.shape) < 0.05).assign(w=rng.uniform(0.3, 1.7, 600).round(3))


@pytest.fixture(scope="module")
def result(people):
    return cluster_table(people, ignore=["age", "region"], weight="w", max_clusters=6)


def test_shares_are_weighted(people, result):
    labels = result.labels["cluster"]
    for line in result.profiles.query("column in ('c2', 'cooks', 'region')").itertuples():
        cells, members = people[line.column], labels == line.cluster
        holds = (
            cells.isna()
            if pd.isna(line.value)
            else cells == type(cells.dropna().iloc[0])(line.value)
        )
        assert line.share == pytest.approx(
            np.average(holds[members], weights=people.w[members]), abs=1e-6
        )
        assert line.overall_share == pytest.approx(np.average(holds, weights=people.w), abs=1e-6)


def test_scales_keep_their_order_and_measurements_show_centre_and_spread(people, result):
    first = result.profiles.query("cluster == 0")
    assert first.query("column == 'cooks'").value.dropna().tolist() == SCALE
    members = people[result.labels.cluster == 0].dropna(subset="age")
    mean = np.average(members.age, weights=members.w)
    sd = np.sqrt(np.average((members.age - mean) ** 2, weights=members.w))
    assert first.query("column == 'age'")[["mean", "sd"]].iloc[0].tolist() == pytest.approx(
        [mean, sd]
    )


def test_bins_keep_their_order():
    table = pd.DataFrame({"spend": np.arange(5.5, 205), "kind": ["a", "b"] * 100})
    profile = cluster_table(table, bins=3, k=1, max_clusters=2).profiles
    assert profile.value[:3].tolist() == ["up to 71.5", "over 71.5 to 138.5", "over 138.5"]


def test_levels_of_a_mixed_table_agree_with_its_rows(people):
    result = cluster_table(people, ignore="w", k=3, max_clusters=4)
    levels, fit = result.levels.set_index("k"), result.labels.log_likelihood
    assert levels[1:].notna().all(axis=None) and levels.bic[3] < levels.bic[2] < levels.bic[1]
    assert levels.log_likelihood[3] > fit.sum()  # the labels come from a shrunk model


def test_profiles_without_zeros_are_the_same_lines(people, monkeypatch):
    prepared, labels = prepare(people, TableOptions()), np.arange(600) % 200 - 1
    full = profiles.profiles(prepared, labels, people.w.to_numpy(), 1)
    monkeypatch.setattr(profiles, "MAX_LINES_WITH_ZEROS", 0)
    short = profiles.profiles(prepared, labels, people.w.to_numpy(), 1)
    assert len(short) < len(full)
    pd.testing.assert_frame_equal(short, full[full["count"] > 0].reset_index(drop=True))


def test_kept_out_columns_alone_are_tested(result):
    age, region = result.summary["comparisons"]
    assert (age["column"], region["column"]) == ("age", "region")
    assert age["p_adjusted"] < 1e-9 and region["p_adjusted"] > 0.05
    assert not result.profiles.filter(regex="^p_").shape[1]


def test_the_tests_agree_with_scipy_and_count_whole_weights_as_rows():
    rng = np.random.default_rng(1)
    labels, copies = rng.integers(-1, 3, 200), rng.integers(1, 4, 200)
    table = pd.DataFrame({"kind": pd.Categorical(rng.choice(list("abcd"), 200))})
    table["size"] = (rng.normal(labels / 4)).round(1)
    found = {each["column"]: each for each in compare(table, labels, copies.astype(float), 1)}
    rows = table.assign(label=labels).loc[np.repeat(table.index, copies)].query("label >= 0")
    counts = pd.crosstab(rows["label"].to_numpy(), rows["kind"].to_numpy())
    expected = {
        "kind": stats.chi2_contingency(counts),
        "size": stats.kruskal(*(members["size"] for _, members in rows.groupby("label"))),
    }
    for name, test in expected.items():
        assert (found[name]["statistic"], found[name]["p_value"]) == pytest.approx(test[:2])
    assert found["kind"]["effect_size"] == pytest.approx(stats.contingency.association(counts))


def test_p_values_are_adjusted_by_holm():
    rng = np.random.default_rng(2)
    labels = rng.integers(3, size=100)
    table = pd.DataFrame(rng.normal(np.outer(labels, np.linspace(0, 0.5, 12))))
    found = pd.DataFrame(compare(table, labels, np.ones(100), 1))
    assert np.allclose(found.p_adjusted, multipletests(found.p_value, method="holm")[1])


def test_key_questions_find_the_telling_columns_and_are_not_fooled_by_noise():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(list("ab"), (1500, 60))).add_prefix("q")
    prepared = prepare(table, TableOptions())
    sample = Sample.of(prepared, np.ones(1500))
    labels = (2 * (table.q7 == "a") + (table.q41 == "a")).to_numpy()[sample.rows]
    steps = key_questions(sample, prepared.schema, labels)["steps"]
    assert {step["column"] for step in steps} == {"q7", "q41"} and steps[-1]["accuracy"] == 1
    by_chance = key_questions(sample, prepared.schema, rng.integers(2, size=1500))
    assert max(step["accuracy"] for step in by_chance["steps"]) < 0.5 + 3 * 0.5 / np.sqrt(500)


def test_a_key_question_is_a_column_and_its_accuracy_is_that_of_predict():
    rng, group = np.random.default_rng(0), np.arange(900) % 3
    fruits = np.array(["apple", "pear", "plum", "fig", "lime", "date"])
    ticks = rng.random((900, 6)) < np.where(np.arange(6) // 2 == group[:, None], 0.8, 0.15)
    table = pd.DataFrame(rng.normal(group[:, None], 1.5, (900, 4)).round(2)).add_prefix("x")
    table["eats"] = [";".join(fruits[row]) or None for row in ticks]
    result = cluster_table(table, k=3, max_clusters=3)
    first = result.summary["key_questions"]["steps"][0]
    with pytest.warns(UserWarning):
        alone = result.model.predict(table[[first["column"]]])
    held_out = Sample.of(prepare(table, TableOptions()), np.ones(900, bool)).rows[:300]
    is_right = (alone.cluster == result.labels.cluster).iloc[held_out]
    assert first == {"column": "eats", "accuracy": pytest.approx(is_right.mean())}


def test_levels_describe_the_fit_at_each_k():
    table = planted(rows=300, columns=8, k=3, noise=0.4)[0].astype(str).map("v{}".format)
    levels = cluster_table(table, max_clusters=5).levels.set_index("k")
    for k in (2, 3, 4):
        model = HABOSPlus(k, max_clusters=5).fit(table)
        doubt = stats.entropy(model.predict_proba(table), axis=1).mean()
        assert levels.entropy[k] == pytest.approx(1 - doubt / np.log(k), abs=1e-5)
        smallest = np.bincount(model.labels_).min() / 300
        assert levels.smallest_share[k] == pytest.approx(smallest, abs=1e-6)
    assert levels.stability[3] > 0.9 > levels.stability[5]
    assert levels.splits[2] == "0 into 0 + 1" and levels.splits[3].startswith("0 into ")


def test_the_order_of_rows_changes_no_explanation(people, result):
    shuffled = people.sample(frac=1, random_state=0)
    again = cluster_table(shuffled, **result.summary["settings"])
    pd.testing.assert_frame_equal(again.levels, result.levels)
    pd.testing.assert_frame_equal(again.profiles, result.profiles)
    assert all(again.summary[key] == result.summary[key] for key in ("firmness", "key_questions"))


def test_a_sample_of_few_distinct_rows_keeps_their_shares():
    table = pd.DataFrame({"a": ["x"] * 7000 + ["y"] * 3000, "b": "z"})
    sample = Sample.of(prepare(table, TableOptions()), np.ones(10_000), size=1000)
    assert (sample.features.a == "x").mean() == pytest.approx(0.7, abs=0.04)

"""New rows: those that cannot be read, those with few columns, and their shares."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from habos_core import InputError, cluster_table, load_model
from habos_core.notices import notice_of
from habos_core.segment.predict import row_checks
from habos_core.segment.predict.shares import Tally, compare_shares
from habos_core.tables.files.options import Reading
from habos_core.tables.schema.apply import read_batches

RATINGS = [f"q{n}" for n in range(6)]
MEANS = np.array([[2, 2, 4, 4, 3, 2], [4, 4, 2, 4, 2, 3], [3, 4, 4, 2, 4, 4.5]])


def wave(rows, seed, shares=(0.5, 0.3, 0.2)):
    rng = np.random.default_rng(seed)
    group = rng.choice(3, rows, p=shares)
    table = pd.DataFrame(
        rng.normal(MEANS[group], 0.9).round().clip(1, 5).astype(int), columns=RATINGS
    )
    for name in ("pet", "town", "drink"):
        kept = np.where(rng.random(rows) < 0.7, group, rng.integers(3, size=rows))
        table[name] = np.array([*"abc"])[kept]
    table["member"] = 1 + (rng.random(rows) < np.array([0.15, 0.85, 0.5])[group])
    table["age"] = rng.normal(np.array([35, 50, 62])[group], 8).round()
    return table.assign(spend=rng.gamma(2, np.array([20, 40, 60])[group]).round(2))


@pytest.fixture(scope="module")
def result():
    return cluster_table(wave(900, 0), k=3, max_clusters=3)


@pytest.fixture(scope="module", params=["today's", "without a baseline, as of 0.1.0"])
def model(request, result, tmp_path_factory):
    if request.param == "today's":
        return result.model
    result.model.save(path := tmp_path_factory.mktemp("old") / "model.json")
    stored = json.loads(path.read_bytes())
    del stored["baseline"]
    path.write_text(json.dumps(stored | {"version": 2}))
    return load_model(path)


@pytest.fixture
def predict(habos, result):
    result.model.save("model.json")

    def run(table, *flags, status=0):
        table.to_csv("new.csv", index=False)
        return habos(
            "predict", "model.json", "new.csv", "--out", "labels.csv", *flags, status=status
        )

    return run


@pytest.mark.parametrize(
    ("column", "factor", "rows"),
    [
        ("spend", 1e-3, 200),
        ("spend", 100, 200),
        ("age", 12, 200),
        ("age", 0.01, 30),
        ("age", 1e-3, 6),
    ],
)
def test_another_unit_stops(model, column, factor, rows):
    new = wave(rows, 1)
    new[column] *= factor
    with pytest.raises(InputError, match=f"'{column}' .* another unit.*--force"):
        model.predict(new)
    with pytest.warns(UserWarning, match="another unit"):
        assert len(model.predict(new, force=True)) == rows


def test_another_unit_in_part_of_a_file_stops(model):
    new = wave(200, 1)
    new.loc[160:, "spend"] /= 1e4
    with pytest.raises(InputError, match=r"'spend' .* another unit"):
        model.predict(new)


def test_another_unit_of_a_binned_measurement_stops():
    model, new = cluster_table(wave(200, 0), bins=4, k=3, max_clusters=3).model, wave(100, 1)
    assert len(model.predict(new.nlargest(25, "spend"))) == 25
    with pytest.raises(InputError, match=r"'spend' .* another unit"):
        model.predict(new.assign(spend=new.spend / 1000))


@pytest.mark.parametrize("columns", [["q0"], ["q1", "q3"], RATINGS, ["member"], ["age"]])
def test_a_reversed_scale_stops(result, columns):
    new = wave(300, 2)
    new[columns] = new[columns].min() + new[columns].max() - new[columns]
    with pytest.raises(
        InputError, match=f"scale of {', '.join(map(repr, columns))} seems reversed"
    ):
        result.model.predict(new)


@pytest.mark.filterwarnings("ignore:.*far outside the range")
def test_a_real_shift_a_slice_or_a_few_rows_stop_nothing(model):
    new = wave(1000, 3)
    labels = model.predict(new).cluster
    for table in [
        *(wave(300, 4, shares) for shares in [(1, 0, 0), (0, 0, 1), (0.05, 0.15, 0.8)]),
        *(new[labels == cluster] for cluster in range(3)),
        *(pick(50, name) for pick in (new.nlargest, new.nsmallest) for name in ("age", "spend")),
        new.assign(spend=new.spend * 1.7, age=new.age + 15),
        new.assign(q0=(new.q0 + 2).clip(upper=5), q3=(new.q3 - 2).clip(lower=1)),
        new.assign(q0=np.random.default_rng(0).choice([4, 5], 1000), spend=0),
        new[:3].assign(spend=1e6, q0=6 - new.q0),
    ]:
        assert (model.predict(table).cluster >= 0).all()


def test_the_checked_rows_come_from_all_parts(result):
    stored, new = result.model._stored, wave(4500, 0).assign(spend=np.arange(4500.0))
    checks = row_checks.RowChecks(stored, result.model._posterior)
    for start in range(0, 4500, 333):
        checks.add(next(read_batches(new[start : start + 333], stored.table, Reading())))
    assert checks._numbers.spend.tolist() == list(range(0, 4500, 8))


def test_the_command_stops_and_writes_nothing_unless_forced(predict):
    new = wave(200, 1).eval("q1 = 6 - q1")
    said = predict(new, status=2).stderr
    assert "'q1'" in said and "--force" in said and not list(Path().glob("*labels.csv"))
    assert "Warning: The scale of 'q1'" in predict(new, "--force").stdout


def test_the_key_questions_alone_give_the_reports_accuracy(predict, result):
    steps, new = result.summary["key_questions"]["steps"][:3], wave(1500, 5)
    said = predict(new[[step["column"] for step in steps]]).stdout
    assert f"cluster for {steps[-1]['accuracy']:.0%} of rows, as measured" in said
    agreement = (pd.read_csv("labels.csv").cluster == result.model.predict(new).cluster).mean()
    assert agreement == pytest.approx(steps[-1]["accuracy"], abs=0.05) and "real change" not in said


def test_some_items_of_a_sparse_model_give_the_accuracy_that_is_said(folder):
    rng = np.random.default_rng(0)
    chances = rng.choice([0.1, 0.6], (3, 20))[rng.integers(3, size=900)]
    held = pd.DataFrame(rng.random((900, 20)) < chances).add_prefix("item")
    Path("in.baskets").write_text(
        "".join(",".join(held.columns[row]) + "\n" for row in held.values)
    )
    result = cluster_table("in.baskets", k=3, max_clusters=3)
    key = [step["column"] for step in result.summary["key_questions"]["steps"]]
    for columns, how in [(key, "measured"), (held.columns[:6], "estimated")]:
        with pytest.warns(
            UserWarning, match=f"{len(columns)} of the model's 20 .* {how}"
        ) as caught:
            labels = result.model.predict(held[columns].astype(int))
        agreement = (labels.cluster == result.labels.cluster).mean()
        assert notice_of(caught[0]).accuracy == pytest.approx(agreement, abs=0.05)


@pytest.mark.parametrize("columns", [["q4"], ["q2", "age", "spend"], ["pet", "town", *RATINGS]])
def test_any_columns_give_an_estimate_near_the_truth(model, columns):
    new = wave(2000, 6)
    with pytest.warns(UserWarning, match="estimated") as caught:
        agreement = (model.predict(new[columns]).cluster == model.predict(new).cluster).mean()
        assert model.shares(new[columns]).change.isna().all()
    assert notice_of(caught[0]).accuracy == pytest.approx(agreement, abs=0.04)


@pytest.mark.filterwarnings("ignore:The fit's shares are estimated")
def test_shares_stand_beside_the_fits(model, result):
    table = model.shares(new := wave(600, 7, (0.3, 0.3, 0.4)))
    assert table.change.fillna("").tolist() == ["down", "", "up"]
    assert table.fit_share.tolist() == pytest.approx(result.summary["shares"], abs=0.015)
    for cluster, count in model.predict(new).cluster.value_counts().items():
        interval = binomtest(count, 600).proportion_ci(method="wilson")
        found = table.loc[cluster, ["share", "low", "high"]].tolist()
        assert found == pytest.approx([count / 600, *interval], abs=1e-5)


def test_weights_undo_an_oversample_whatever_their_unit(predict, result):
    new = wave(600, 7, (0.3, 0.3, 0.4))
    weights = np.array([1.67, 1, 0.5])[labels := result.model.predict(new).cluster]
    assert len(re.findall("(up|down): a real change", predict(new).stdout)) == 2
    said = predict(new.assign(w=weights), "--weight", "W").stdout
    assert f"{np.average(labels == 0, weights=weights):.1%}" in said and "No share differs" in said
    assert predict(new.assign(w=(1000 * weights).round()), "--weight", "w").stdout == said
    assert "no column 'w'" in predict(new, "--weight", "w", status=2).stderr


def test_leaving_the_weights_out_is_no_change(result):
    table = wave(900, 0).assign(w=np.where(result.labels.cluster == 2, 2.5, 1))
    model = cluster_table(table, weight="w", k=3, max_clusters=3).model
    with pytest.warns(UserWarning, match="weighted, and the new ones are not"):
        shares = model.shares(table)
    assert (shares.share - shares.fit_share).abs().max() > 0.1 and shares.change.isna().all()


def test_chance_is_seldom_marked_and_intervals_cover():
    """With weights that depend on the cluster."""
    rng, marked, covered = np.random.default_rng(0), [], []
    truth = np.array([0.5, 0.3, 0.2]) * [1, 1, 4] / 1.6

    def shares(rows):
        labels = rng.choice(3, rows, p=[0.5, 0.3, 0.2])
        weights = rng.lognormal(0, 0.5, rows) * np.array([1, 1, 4])[labels]
        return Tally(3).add(labels, weights).shares(are_counts=False)

    for _ in range(300):
        table = compare_shares(shares(400), shares(200), 0)
        marked.append(table.change.notna().any())
        covered.append((table.low <= truth) & (truth <= table.high))
    assert np.mean(marked) <= 0.05 and 0.94 <= np.mean(covered) < 0.995

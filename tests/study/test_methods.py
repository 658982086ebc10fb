"""The interface that every method of a study comes in through."""

import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from kmodes.kprototypes import KPrototypes
from samples import groups, planted
from sklearn.metrics import adjusted_rand_score

from habos_core.study.cluster import order_seed
from habos_core.study.datasets.kinds import kinds_of
from habos_core.study.datasets.planted import Planted
from habos_core.study.jobs.table_store import load_table, save_table
from habos_core.study.methods.baselines import stepmix
from habos_core.study.methods.baselines.kprototypes import kprototypes
from habos_core.study.methods.built_in import BUILT_IN
from habos_core.study.methods.command import CommandError, split_command
from habos_core.study.methods.fitting import Fitter
from habos_core.study.methods.inputs import as_input

TABLE, TRUTH = planted(rows=90, columns=12, k=3, noise=0)


@pytest.mark.parametrize("name", BUILT_IN)
def test_contract(name):
    table, _ = planted(rows=90, columns=12, k=3, noise=0.03)
    before = table.copy()
    fitter = Fitter(*BUILT_IN[name][:2], table, max_clusters=4)
    labels, record, levels = fitter.fit({}, seed=1, with_levels=True)
    assert labels.shape == (90,) and labels.dtype.kind == "i" and labels.min() == 0
    assert min(record["seconds"], record["cpu_seconds"], record["peak_mb"]) > 0
    assert (fitter.fit({}, seed=1)[0] == labels).all()
    assert table.equals(before)
    if "n_clusters" in fitter.parameters():
        assert len(set(labels)) <= 4 and levels
        assert len(set(fitter.fit({"n_clusters": 2}, seed=2)[0])) == 2
    # Labels come back in the table's own order, whatever order the method saw.
    given = {"n_clusters": 3} if "n_clusters" in fitter.parameters() else {"threshold": 0.01}
    clean = Fitter(*BUILT_IN[name][:2], TABLE, max_clusters=4).fit(given, seed=3)[0]
    assert groups(clean) == groups(TRUTH)


def test_a_class_from_another_package_gets_a_sweep():
    fitter = Fitter("sklearn.cluster:AgglomerativeClustering", "onehot", TABLE, max_clusters=6)
    assert groups(fitter.fit({}, seed=0)[0]) == groups(TRUTH)


def test_each_order_is_another_shuffle(folder):
    (folder / "own.py").write_text("def place(X):\n    return range(len(X))\n")
    fitter = Fitter("own.py:place", "codes", TABLE, max_clusters=4)
    seeds = [order_seed(0, "a", 0), order_seed(0, "a", 1), order_seed(0, "b", 0)]
    assert len({tuple(fitter.fit({}, seed)[0]) for seed in seeds}) == 3


MIXED = Planted(rows=90, columns=4, measurements=4, k=3, noise=0.01, missing=0.02, seed=2).typed()
SMALL = pd.DataFrame(
    {
        "colour": pd.Categorical(["red", "blue", None, "red"]),
        "size": pd.Categorical(["S", "L", "M", None], ["S", "M", "L"], ordered=True),
        "weight": [1.0, 3.0, np.nan, 2.0],
    }
)


@pytest.mark.parametrize("columns", [slice(0, 8), slice(4, 8)], ids=["mixed", "numeric"])
@pytest.mark.parametrize("name", ["kmeans", "kprototypes", "famd_kmeans", "stepmix"])
def test_a_baseline_uses_measurements(name, columns):
    fitter = Fitter(*BUILT_IN[name][:2], MIXED.iloc[:, columns], max_clusters=3)
    labels = fitter.fit({"n_init": 2}, seed=0)[0]
    assert adjusted_rand_score(MIXED["class"], labels) > 0.9


@pytest.mark.parametrize(
    ("columns", "other", "params"),
    [(slice(0, 4), "kmodes", {"init": "Cao"}), (slice(4, 8), "kmeans", {})],
)
def test_on_one_kind_of_column_kprototypes_is_its_parent(columns, other, params):
    table = planted(rows=90, columns=4, measurements=4, noise=0.8)[0].iloc[:, columns]
    parent = Fitter(*BUILT_IN[other][:2], table, 4).fit(params, 0)
    assert groups(Fitter(*BUILT_IN["kprototypes"][:2], table, 4).fit({}, 0)[0]) == groups(parent[0])


def test_kprototypes_starts_where_its_package_gives_up():
    table = pd.DataFrame(product("ab", "ab", "ab", [0.0, 1.0, 2.0]))
    fitter = Fitter(*BUILT_IN["kprototypes"][:2], table, 3)
    assert len(set(fitter.fit({"n_clusters": 20, "n_init": 1}, seed=0)[0])) == 20


def test_kprototypes_keeps_its_other_starts_when_one_gives_up(monkeypatch):
    costs, fit = [], KPrototypes.fit

    def second_gives_up(model, *arguments, **keywords):
        if len(costs) == 1 and model.init == "Cao":
            raise ValueError("Clustering algorithm could not initialize.")
        costs.append((fit(model, *arguments, **keywords).cost_, groups(model.labels_)))
        return model

    monkeypatch.setattr(KPrototypes, "fit", second_gives_up)
    labels = kprototypes(planted(rows=90, columns=4, measurements=4, noise=0.8)[0], 5, n_init=4)
    assert len(dict(costs)) == 4 and groups(labels) == min(costs)[1]


def test_stepmix_fits_a_class_with_one_value_of_a_measurement_or_none():
    table = MIXED.iloc[:, :8].copy()
    is_first = MIXED["class"] == MIXED["class"].iloc[0]
    table["same"] = np.where(is_first, 0, table.iloc[:, 4] + 10)
    table["not asked"] = table.iloc[:, 5].mask(is_first)
    assert adjusted_rand_score(MIXED["class"], stepmix.stepmix(table, 3, n_init=2).labels_) > 0.9


@pytest.mark.filterwarnings("ignore")
def test_a_fit_of_stepmix_that_turns_nan_is_an_error(monkeypatch):
    monkeypatch.setattr(stepmix, "VARIANCE_FLOOR", np.nan)
    with pytest.raises(FloatingPointError, match="NaN"):
        stepmix.stepmix(MIXED.iloc[:, :8], 3, n_init=1, max_iter=3)


def test_a_fit_whose_objective_turns_nan_is_an_error(folder):
    body = "self.history_, self.labels_ = [1, float('nan')], [0] * len(X)"
    (folder / "own.py").write_text(f"class Method:\n    def fit(self, X):\n        {body}\n")
    with pytest.raises(FloatingPointError, match="NaN"):
        Fitter("own.py:Method", "table", SMALL, 3).fit({}, 0)


def test_the_forms_of_a_typed_table(tmp_path):
    save_table(tmp_path / "table.npz", SMALL)
    table = load_table(tmp_path / "table.npz")
    assert list(kinds_of(table).values()) == ["nominal", "ordinal", "measurement"]
    assert as_input(table, "categories")["weight"].cat.codes.tolist() == [0, 2, -1, 1]
    assert as_input(table, "codes").T.tolist() == [[1, 0, 2, 1], [0, 2, 1, 3], [0, 2, 3, 1]]
    z = 1.5**0.5
    onehot = [[0, 1, 0, 0], [1, 0, 0, 1], [0, 0, 1, 0]]
    assert np.allclose(as_input(table, "numeric").T, [*onehot, [-z, z, 0, 0], [-z, z, 0, 0]])


def test_a_method_that_asks_for_kinds_gets_them(folder):
    (folder / "own.py").write_text(
        "def f(X, kinds):\n    return [kinds['size']] * 2 + [*kinds][1:]\n"
    )
    assert len(set(Fitter("own.py:f", "table", SMALL, 3).fit({}, 0)[0])) == 3


def program(folder, body, arguments="{input} {output}"):
    (folder / "own program.py").write_text(f"import sys, os\nfrom pathlib import Path\n{body}\n")
    return [sys.executable, "-S", "own program.py", *split_command(arguments)]


COPY_FIRST_COLUMN = """
rows = Path(sys.argv[1]).read_text().splitlines()
Path(sys.argv[2]).write_text("".join(row.split(",")[0] + "-\\n" for row in rows[1:]))
with open("calls", "a") as calls:
    print(sys.argv[3:], file=calls)
"""


def test_a_command_gets_its_rows_and_words_with_no_shell_between(folder):
    words = program(folder, COPY_FIRST_COLUMN, "{input} {output} --k={n_clusters} {note} {{seed}}")
    fitter = Fitter(words, "table", TABLE, max_clusters=3)
    labels = fitter.fit({"note": "a b; $HOME {seed}"}, seed=5)[0]
    assert groups(labels) == groups(TABLE.iloc[:, 0])
    calls = [str([f"--k={k}", "a b; $HOME {seed}", "{seed}"]) for k in (2, 3)]
    assert (folder / "calls").read_text().splitlines() == calls


def test_a_command_that_takes_the_bound_chooses_k_itself(folder):
    body = (
        COPY_FIRST_COLUMN
        + "Path('seen').write_text(Path(sys.argv[3]).read_text() + '|'.join(sorted(rows)))"
    )
    words = program(folder, body, "{input} {output} {kinds} {n_clusters} {max_clusters} {seed}")
    Fitter(words, "table", SMALL, max_clusters=3).fit({}, seed=5)
    assert (folder / "calls").read_text().endswith("'0', '3', '5']\n")
    rows = ",2,|blue,3,3.0|colour,size,weight|red,,2.0|red,1,1.0"
    assert (folder / "seen").read_text() == f"nominal\nordinal\nmeasurement\n{rows}"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("sys.exit('out of luck')", "exit status 1: out of luck"),
        ("os.kill(os.getpid(), 11)", "crashed with signal 11"),
        ("pass", "without writing"),
        ("Path(sys.argv[2]).write_text('label' + '\\n1' * 4)", "5 lines for 4 rows"),
        ("Path(sys.argv[2]).write_text('1\\nNA\\n1\\n2')", "no label on line 2"),
    ],
)
def test_a_failed_command_says_why(folder, body, reason):
    with pytest.raises(CommandError, match=reason):
        Fitter(program(folder, body), "table", SMALL, 3).fit({}, 0)


@pytest.mark.parametrize("returned", [[0, 1], None])
def test_a_method_must_label_every_row(folder, returned):
    (folder / "own.py").write_text(f"def f(X):\n    return {returned}\n")
    with pytest.raises(ValueError, match="each of the 90 rows"):
        Fitter("own.py:f", "codes", TABLE, 4).fit({}, 0)


def returning(folder, labels, is_program):
    """A fitter whose method gives these four labels, as a list, an array or lines of a file."""
    if is_program:
        lines = "".join(f"{label}\n" for label in labels)
        body = f"Path(sys.argv[2]).write_text({lines!r})"
        return Fitter(program(folder, body), "table", SMALL, 3)
    (folder / "own.py").write_text(f"from numpy import *\ndef f(X):\n    return {labels!r}\n")
    return Fitter("own.py:f", "table", SMALL, 3)


@pytest.mark.parametrize("is_program", [False, True])
@pytest.mark.parametrize("form", [list, np.array])
@pytest.mark.parametrize("wrong", [np.nan, np.inf, 0.5, "", " ", "NA", "nan", "NaN", "-1.5e-3"])
def test_a_label_that_is_blank_nan_or_fractional_is_an_error(folder, wrong, form, is_program):
    with pytest.raises((ValueError, CommandError), match="label"):
        returning(folder, form([1, wrong, 2, 2]), is_program).fit({}, 0)


@pytest.mark.parametrize("is_program", [False, True])
@pytest.mark.parametrize("pair", [(2.0, -1.0), ("2.0", "1e3"), ("none", "Nancy"), (True, False)])
def test_words_and_whole_floats_are_labels(folder, pair, is_program):
    labels = returning(folder, [*pair, *pair], is_program).fit({}, 0)[0]
    assert np.bincount(labels).tolist() == [2, 2]


HUNGRY = """
import time

class Method:
    def __init__(self, n_clusters, megabytes):
        self.k, self.megabytes = n_clusters, megabytes

    def fit(self, X):
        self.history_ = [self.k, len(b"." * self.megabytes * 10**6)]
        self.labels_ = X[:, 0] % self.k
        time.sleep(0.1)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a peak outlasts its run")
def test_a_run_records_its_own_cost_and_the_history_of_its_k(folder):
    (folder / "own.py").write_text(HUNGRY)
    fitter = Fitter("own.py:Method", "codes", pd.DataFrame([0, 1, 2] * 9), max_clusters=3)
    large, small = (fitter.fit({"megabytes": size}, 0)[1] for size in (200, 0))
    assert large["peak_mb"] - small["peak_mb"] == pytest.approx(200, abs=20)
    assert small["seconds"] - small["cpu_seconds"] > 0.15 and small["history"] == [3, 0]

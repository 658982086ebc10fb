"""The interface that every method of a study comes in through."""

import numpy as np
import pytest
from tables import groups, planted

from habos_core.study.cluster import order_seed
from habos_core.study.methods.fitting import Fitter
from habos_core.study.methods.plugins import BUILT_IN
from habos_core.study.methods.worker import Worker

TABLE, TRUTH = planted(rows=90, columns=12, k=3, noise=0)


@pytest.mark.parametrize("name", BUILT_IN)
def test_contract(name):
    table, _ = planted(rows=90, columns=12, k=3, noise=0.03)
    before = table.copy()
    fitter = Fitter(*BUILT_IN[name], table, max_clusters=4)
    labels, seconds, levels = fitter.fit({}, seed=1, with_levels=True)
    assert labels.shape == (90,) and labels.dtype.kind == "i" and labels.min() == 0 and seconds > 0
    assert (fitter.fit({}, seed=1)[0] == labels).all()
    assert table.equals(before)
    if "n_clusters" in fitter.parameters():
        assert len(set(labels)) <= 4 and levels
        assert len(set(fitter.fit({"n_clusters": 2}, seed=2)[0])) == 2
    # Labels come back in the table's own order, whatever order the method saw.
    given = {"n_clusters": 3} if "n_clusters" in fitter.parameters() else {"threshold": 0.01}
    clean = Fitter(*BUILT_IN[name], TABLE, max_clusters=4).fit(given, seed=3)[0]
    assert groups(clean) == groups(TRUTH)


def test_a_class_from_another_package_gets_a_sweep():
    fitter = Fitter("sklearn.cluster:AgglomerativeClustering", "onehot", TABLE, max_clusters=6)
    assert groups(fitter.fit({}, seed=0)[0]) == groups(TRUTH)


def test_each_order_is_another_shuffle(folder):
    (folder / "own.py").write_text("def place(X):\n    return range(len(X))\n")
    fitter = Fitter("own.py:place", "codes", TABLE, max_clusters=4)
    seeds = [order_seed(0, "a", 0), order_seed(0, "a", 1), order_seed(0, "b", 0)]
    assert len({tuple(fitter.fit({}, seed)[0]) for seed in seeds}) == 3


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("raise KeyError('lost')", "error", "KeyError: 'lost'"),
        ("raise SystemExit(3)", "error", "SystemExit: 3"),
        ("os._exit(7)", "error", "crashed with exit status 7"),
        ("os.kill(os.getpid(), 9)", "error", "crashed with signal 9"),
        ("return [0, 1]", "error", "90"),
        ("return None", "error", "label"),
        ("time.sleep(600)", "timeout", "timeout of 3 seconds"),
    ],
)
def test_a_failure_is_a_result_and_the_next_run_goes_on(folder, body, status, reason):
    code = f"import os, time\ndef f(X, fail):\n    if fail:\n        {body}\n    return X[:, 0]\n"
    (folder / "own.py").write_text(code)
    with Worker(lambda: Fitter("own.py:f", "codes", TABLE, 4), timeout=3) as worker:
        outcome = worker.call("fit", {"fail": True}, 0)
        assert outcome.status == status and reason in outcome.reason
        labels = worker.call("fit", {"fail": False}, 0).value[0]
    assert groups(labels) == groups(np.asarray(TABLE)[:, 0])

"""A method is told k under any name, or the study stops. None runs at its own default unnoticed."""

import pandas as pd
import pytest
from invented import study_of
from processes import HABOS, run, write_config

from habos_core import InputError
from habos_core.study import targets
from habos_core.study.cluster import run_all
from habos_core.study.encode import encode_dataset
from habos_core.study.evaluate import score_methods
from habos_core.study.methods.k_parameter import check_gets_k

CODE = """
import numpy as np
from sklearn.cluster import AgglomerativeClustering

def upper(X, K=2):
    return AgglomerativeClustering(K).fit_predict(X)

def keywords(X, **options):
    return upper(X, options.get("n_clusters", 2))

def collapsing(X, n_clusters, max_clusters, collapses):
    return upper(X, 2 if collapses else min(n_clusters or 2, max_clusters))
"""
HAND_OVER = "{n_clusters}"


def scored(folder, method, classes=4, **config):
    """The frames of one method's job on a planted table."""
    (folder / "own.py").write_text(CODE)
    planted = {"rows": 5 * classes, "columns": 30, "k": classes, "noise": 0.02}
    study = study_of(
        pd.DataFrame(),
        datasets=[{"name": "t", "planted": planted}],
        methods=[{"name": "m", "input": "onehot"} | method],
        **{"k": ["chosen", "given"], "orders": 1, "max_clusters": 6} | config,
    )
    (dataset,), (entry,) = study.datasets, study.methods
    encode_dataset(dataset.table_settings(), {}, None, "table.npz", "classes.npy", "about.json")
    run_all(study.job(dataset, entry), "", "table.npz", "about.json", "labels.npz", 60)
    methods = [targets.scoring_settings(study)[entry.name] | {"log_file": ""}]
    settings = {"methods": methods, "log_file": ""}
    return score_methods(settings, "table.npz", "classes.npy", ["labels.npz"], 60)[0]


@pytest.mark.parametrize(
    ("method", "clusters"),
    [
        ({"use": "own.py:upper", "params": {"K": HAND_OVER}}, {"chosen": 4, "given": 4}),
        (
            {"use": "own.py:keywords", "params": {"n_clusters": HAND_OVER}},
            {"chosen": 4, "given": 4},
        ),
        ({"use": "own.py:keywords", "k": "chosen"}, {"chosen": 2}),
        ({"use": "own.py:upper", "params": {"K": 3}}, {"fixed": 3}),
    ],
)
def test_k_is_handed_over_under_any_name(folder, method, clusters):
    runs = scored(folder, method)["runs"]
    assert dict(runs[["k_mode", "n_clusters"]].values) == clusters


@pytest.mark.parametrize("name", ["k", "K", "n_components", "num_clusters", "nClusters", "nclass"])
def test_an_unset_parameter_with_a_usual_name_stops_the_study(name):
    with pytest.raises(InputError, match=f'params: {{{name}: "{HAND_OVER}"}}'):
        check_gets_k("m", ["alpha", name], {"alpha": 1})
    check_gets_k("m", ["n_clusters", name], {})
    check_gets_k("m", [name, "**"], {name: 3})
    check_gets_k("m", ["n_neighbors", "min_cluster_size", "max_clusters"], {})


def test_the_command_shows_the_line_to_add(tmp_path):
    method = {"name": "m", "use": "own.py:keywords"}
    write_config(tmp_path, datasets=["zoo"], methods=[method])
    (tmp_path / "own.py").write_text("def keywords(X, **options): ...\n")
    message = run(HABOS, "run", cwd=tmp_path, status=2).stderr
    assert f'params: {{n_clusters: "{HAND_OVER}"}}' in message and "k: chosen" in message
    assert "Traceback" not in message


@pytest.mark.parametrize("classes", [24, 110])
def test_with_k_given_the_bound_on_k_does_not_apply(folder, classes):
    method = {"use": "own.py:collapsing", "grid": {"collapses": [True, False]}}
    frames = scored(folder, method, classes, k=["given"], pick="silhouette")
    picked = frames["summary"].query("selection == 'silhouette'").squeeze()
    assert picked["n_clusters_mean"] == picked["true_k"] > 0.9 * classes
    assert (
        picked["ari_mean"] > 0.95 and picked["true_k"] in frames["candidates"]["n_clusters"].array
    )

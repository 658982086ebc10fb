from pathlib import Path

import pytest
import yaml
from processes import HABOS, run, write_config
from samples import ROOT

from habos_core.study.config import load_study
from habos_core.study.names import slug

DEFAULT = yaml.safe_load((ROOT / "config/config.yaml").read_text())


@pytest.mark.parametrize(
    ("change", "key", "cause"),
    [
        ({"orders": 0}, "orders", "greater than or equal to 1"),
        ({"order": 5}, "order", "unknown"),
        ({"version": 2}, "version", ""),
        ({"k": ["guessed"]}, "k", "chosen"),
        ({"encodings": ["zero", "zero"]}, "encodings", "twice"),
        ({"datasets": ["zooo"]}, "datasets", "zooo"),
        ({"datasets": [{"name": "a", "path": "gone.csv"}]}, "datasets", "gone.csv"),
        ({"datasets": [{"name": "a", "url": "http://localhost/a.csv"}]}, "datasets", "sha256"),
        ({"methods": ["kmean"]}, "methods", "kmeans"),
        ({"methods": [{"name": "habos", "params": {"tie": 1}}]}, "methods", "unknown tie"),
        ({"methods": [{"name": "cabosfv_c", "grid": {"threshold": [-1]}}]}, "methods", "threshold"),
        ({"methods": [{"name": "a", "use": "gone.py:f"}]}, "methods", "no file 'gone.py'"),
        ({"methods": [{"name": "a", "use": "gone:f"}]}, "methods", "no module 'gone'"),
        ({"indices": [{"name": "a", "use": "math:sqrt"}]}, "indices", "direction"),
        ({"metric": "silhouette"}, "metric", "external indices: ari"),
        ({"metric": ["ari", "bic"]}, "metric", "'bic' is not one of"),
        ({"metric": ["ari", "ari"]}, "metric", "twice"),
        ({"metric": []}, "metric", "at least 1"),
        ({"pick": "ari"}, "pick", "internal indices: cvisfd"),
        ({"style": {"mplstyle": "gone.mplstyle"}}, "mplstyle", "no file.*ggplot"),
        ({"style": {"colours": {"habos": "reddish"}}}, "colours", "no colour"),
        ({"style": {"colours": {"mine": "red"}}}, "style.colours", "not one of the methods"),
        ({"focus": "mine"}, "focus", "not one of the methods"),
        ({"datasets": ["zoo", {"name": "all", "bins": 1}]}, r"datasets.1..bins", "2"),
        ({"datasets": [{"name": "a", "planted": {"rows": [50, 1]}}]}, "datasets", "rows"),
        ({"datasets": [5, {"path": "x"}, {"name": []}]}, "datasets", "name"),
        ({"methods": [{"name": "a", "command": "run {k}"}]}, "methods", "{k} is not one of"),
        ({"methods": [{"name": "a", "command": "run 'x"}]}, "methods", "closing quotation"),
        ({"methods": [{"name": "a", "command": "run", "params": {"b": 1}}]}, "methods", "no {b}"),
        ({"methods": [{"name": "habos", "cite": ["who"]}]}, "cite", "BibTeX"),
        ({"methods": [{"name": "habos", "depends": ["*.gone"]}]}, "depends", "no file matches"),
    ],
)
def test_a_mistake_names_its_key(change, key, cause):
    with pytest.raises(ValueError, match=f"(?i){key}.*{cause}"):
        load_study(DEFAULT | change)


@pytest.mark.parametrize("name", ["../up", "..", "/top", "a\\b", "", "a\nb", "x" * 200])
def test_no_name_leads_outside_the_results(name):
    for change in (
        {"name": name},
        {"datasets": [{"name": name, "planted": {}}]},
        {"methods": [{"name": name, "use": "habos"}]},
    ):
        with pytest.raises(ValueError, match="name"):
            load_study(DEFAULT | change)


def test_names_that_differ_get_files_that_differ():
    names = ["a b", "a_b", "a;b", "é", "è", "$(x)", "x", "a/b", "a/../../b"]
    assert len({slug(name) for name in names if "/" not in slug(name)}) == len(names)


def test_a_slash_is_allowed_in_any_name_but_the_studys():
    study = load_study(DEFAULT | {"methods": [{"name": "Gower/PAM", "use": "kmodes"}, "kmeans"]})
    assert [method.shown_name for method in study.methods] == ["Gower/PAM", "k-means"]
    with pytest.raises(ValueError, match="slash"):
        load_study(DEFAULT | {"name": "a/b"})


@pytest.mark.parametrize(
    ("method", "form"),
    [
        ({"use": "habos_core:HABOS"}, "categories"),
        ({"use": "cabosfv_c", "input": "table"}, "categories"),
        ({"use": "habos_core.study.baselines:kmeans", "input": "onehot"}, "onehot"),
    ],
)
def test_released_ways_to_name_a_method_get_a_form_that_it_takes(method, form):
    assert load_study(DEFAULT | {"methods": [{"name": "a"} | method]}).methods[0].form == form


def test_all_mistakes_come_at_once_and_before_any_job(tmp_path):
    write_config(tmp_path, orders=-1, datasets=["zooo"], methods=["habos", "habos"], sead=1)
    message = run(HABOS, "run", cwd=tmp_path, status=2).stderr
    assert all(key in message for key in ("orders", "datasets", "methods", "sead"))
    assert "Traceback" not in message and not (tmp_path / "results").exists()


@pytest.mark.parametrize("flag", [["--workflow-profile", "profiles/slurm"], ["--profile=slurm"]])
def test_the_profile_in_a_studys_folder_counts_from_outside_it(habos, monkeypatch, flag):
    asked = []
    monkeypatch.setattr("snakemake.cli.args_to_api", lambda given, _: asked.append(given) or True)
    habos("init", "study")
    Path("study/profiles/slurm/config.yaml").write_text("latency-wait: 77")
    habos("run", "--directory", "study", *flag)
    assert asked[0].latency_wait == 77


def test_a_profile_that_is_not_there_is_refused(habos):
    assert "no profile 'slrum'" in habos("run", "--workflow-profile", "slrum", status=2).stderr


@pytest.mark.parametrize(
    "path",
    [
        "config/uci.yaml",
        "config/wide.yaml",
        "config/rivals.yaml",
        "config/claims.yaml",
        "config/published.yaml",
        "habos_core/study/starter.yaml",
    ],
)
def test_shipped_configs_are_valid(path):
    own = yaml.safe_load((ROOT / path).read_text())
    assert load_study(DEFAULT | own).name == own["name"]

import pytest
import yaml
from processes import HABOS, run, write_config
from tables import ROOT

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
    ],
)
def test_a_mistake_names_its_key(change, key, cause):
    with pytest.raises(ValueError, match=f"(?i){key}.*{cause}"):
        load_study(DEFAULT | change)


@pytest.mark.parametrize("name", ["../up", "..", "/top", "a/b", "a\\b", "", "a\nb", "x" * 200])
def test_no_name_leads_outside_the_results(name):
    for change in (
        {"name": name},
        {"datasets": [{"name": name, "planted": {}}]},
        {"methods": [{"name": name, "use": "habos"}]},
    ):
        with pytest.raises(ValueError, match="name"):
            load_study(DEFAULT | change)


def test_names_that_differ_get_files_that_differ():
    names = ["a b", "a_b", "a;b", "é", "è", "$(x)", "x"]
    assert len({slug(name) for name in names}) == len(names)


def test_all_mistakes_come_at_once_and_before_any_job(tmp_path):
    write_config(tmp_path, orders=-1, datasets=["zooo"], methods=["habos", "habos"], sead=1)
    message = run(HABOS, "run", cwd=tmp_path, status=2).stderr
    assert all(key in message for key in ("orders", "datasets", "methods", "sead"))
    assert "Traceback" not in message and not (tmp_path / "results").exists()


@pytest.mark.parametrize("path", ["config/uci.yaml", "habos_core/study/starter.yaml"])
def test_shipped_configs_are_valid(path):
    own = yaml.safe_load((ROOT / path).read_text())
    assert load_study(DEFAULT | own).name == own["name"]

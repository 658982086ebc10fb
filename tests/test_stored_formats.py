"""Files as each format version wrote them. They are never made anew."""

import numpy as np
import pandas as pd
import pytest
import yaml
from tables import ROOT

from habos_core.study import label_store
from habos_core.study.config import load_study

VERSION_1 = ROOT / "tests/stored/v1"


def test_a_model_of_version_1_gives_its_labels(habos):
    habos("predict", VERSION_1 / "model.json", VERSION_1 / "rows.csv", "--out", "now.csv")
    pd.testing.assert_frame_equal(pd.read_csv("now.csv"), pd.read_csv(VERSION_1 / "labels.csv"))


def test_a_config_of_version_1_keeps_every_setting(monkeypatch):
    monkeypatch.chdir(VERSION_1)
    config = yaml.safe_load((VERSION_1 / "config.yaml").read_text())
    assert load_study(config).model_dump(mode="json", exclude_unset=True) == config


def test_labels_of_version_1():
    stored = label_store.Labels.load(VERSION_1 / "labels.npz")
    given = [n for n, run in enumerate(stored.runs) if run["k_mode"] == "given"]
    assert [stored.runs[n]["encoding"] for n in given] == ["zero", "mode"]
    assert np.shape(stored.labels) == (len(stored.runs), 45)
    assert len(set(stored.labels[given[0]])) > 1


def test_newer_labels_are_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(label_store, "FORMAT_VERSION", 99)
        label_store.Labels.load(VERSION_1 / "labels.npz").save(tmp_path / "labels.npz")
    with pytest.raises(ValueError, match="newer habos"):
        label_store.Labels.load(tmp_path / "labels.npz")

"""A pickled result names no private class, and those of 0.1.0 open without any."""

import io
import pickle
from pathlib import Path

import pandas as pd
import pytest
from samples import ROOT, planted

from habos_core import InputError, cluster_table
from habos_core.migrations.old_modules import Retired
from habos_core.segment import clustering

RELEASED = ROOT / "tests/stored/d64d20b"
PUBLIC = {
    ("habos_core", "Clustering"),
    ("habos_core", "Model"),
    ("habos_core.segment.clustering", "Clustering"),
    ("habos_core.segment.model", "Model"),
}


class WithoutPrivateClasses(pickle.Unpickler):
    private = ()

    def find_class(self, module, name):
        if not module.startswith("habos_core") or (module, name) in PUBLIC:
            return super().find_class(module, name)
        self.private += (name,)
        return Retired


def rows_sheet(folder):
    return pd.read_excel(Path(folder, "segments.xlsx"), "Rows", engine="openpyxl", dtype=object)


@pytest.mark.parametrize("method", ["habos_plus", "habos"])
def test_a_result_is_plain_state_and_comes_back_whole(folder, method):
    table = planted(rows=90, columns=6, k=3, noise=0.1)[0].set_axis(range(180, 0, -2))
    result = cluster_table(table, method=method, max_clusters=4).rename({0: "Most"})
    reader = WithoutPrivateClasses(io.BytesIO(pickle.dumps(result)))
    again = reader.load()
    assert not reader.private
    pd.testing.assert_frame_equal(again.labels, result.labels)
    result.save("before")
    again.save("after")
    for name in result.summary["files"]:
        assert Path("after", name).read_bytes() == Path("before", name).read_bytes(), name


@pytest.mark.parametrize("reader", [pickle.Unpickler, WithoutPrivateClasses])
def test_a_result_of_0_1_0_opens_whole(folder, reader):
    result = reader(io.BytesIO((RELEASED / "result.pickle").read_bytes())).load()
    then = pd.read_csv(RELEASED / "result/labels.csv")
    for labels in (result.labels, result.model.predict(RELEASED / "rows.csv")):
        pd.testing.assert_frame_equal(labels, then, check_dtype=False)
    pickle.loads(pickle.dumps(result)).save("now")
    for name in ("labels.csv", "profiles.csv", "levels.csv"):
        now, then = (pd.read_csv(each / name) for each in (Path("now"), RELEASED / "result"))
        pd.testing.assert_frame_equal(now, then, check_exact=True)
    pd.testing.assert_frame_equal(rows_sheet("now"), rows_sheet(RELEASED / "result"))


def test_a_newer_pickle_is_refused(monkeypatch):
    result = pickle.loads((RELEASED / "result.pickle").read_bytes())
    with monkeypatch.context() as future:
        future.setattr(clustering, "PICKLE_VERSION", 99)
        stored = pickle.dumps(result)
    with pytest.raises(InputError, match="newer habos"):
        pickle.loads(stored)

"""The cache of compiled templates never changes a page, or stops one."""

from pathlib import Path

import pytest
from samples import planted

from habos_core import cluster_table, pages


@pytest.fixture
def report(folder, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: Path("cache").absolute())
    result = cluster_table(planted(rows=60, columns=6, k=2)[0].map("v{}".format), max_clusters=3)

    def written():
        pages._environment.cache_clear()
        result.save("out")
        return Path("out/report.html").read_text()

    yield written
    pages._environment.cache_clear()


@pytest.mark.parametrize("kept_bytes", [None, 0, 20, 500])
def test_a_whole_or_damaged_cache_gives_the_same_page(report, kept_bytes):
    first, files = report(), [*Path("cache").rglob("*.cache")]
    for file in files:
        file.write_bytes(file.read_bytes()[:kept_bytes])
    assert files and report() == first


def test_a_cache_that_cannot_be_written_is_passed_over(report):
    Path("cache").write_text("a file, where a folder would have to be")
    without = report()
    Path("cache").unlink()
    assert report() == without

"""A kernel cache that cannot be read or written costs a compilation, and nothing more."""

import numpy as np
import pytest

from habos_core.methods.runtime import kernel, progress


def double(values):
    values[0] *= 2


class Announcements(list):
    announce = list.append


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Runs a kernel as a new process would, and tells whether it was said to be compiled."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))

    def run():
        kernel._jit.cache_clear()
        with progress.listening(said := Announcements()):
            kernel.kernel(double)(values := np.array([3]))
        assert values[0] == 6
        return bool(said)

    return run


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("share_kept", [0, 0.5])
def test_a_truncated_cache_is_made_anew(compiles, tmp_path, ending, share_kept):
    assert [compiles(), compiles()] == [True, False]
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[: int(share_kept * file.stat().st_size)])
    assert [compiles(), compiles(), compiles()] == [True, True, False]


def test_a_cache_that_cannot_be_made_is_done_without(compiles, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder would be")
    assert [compiles(), compiles()] == [True, True]


def test_a_full_disk_stops_nothing(compiles, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.replace", refuse)
    assert compiles()


def count_and_fail(calls):
    calls[0] += 1
    raise ValueError("the kernel's own")


@pytest.mark.usefixtures("compiles")
def test_a_kernel_that_fails_is_not_run_again():
    with pytest.raises(ValueError, match="kernel's own"):
        kernel.kernel(count_and_fail)(calls := np.array([0]))
    assert calls[0] == 1

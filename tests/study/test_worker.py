"""Whatever a method does, it is one failed run, and nothing that it started lives on."""

import sys

import pytest
from processes import wait_until_ended
from samples import ROOT

from habos_core.study.methods.output import KEPT_BYTES
from habos_core.study.methods.worker import Worker

CODE = """
import os, subprocess, time

class Method:
    def echo(self, value):
        return value

    def fail(self):
        if (child := os.fork()) == 0:  # which keeps every pipe open
            time.sleep(60)
        print("about to fail")
        open("child", "w").write(str(child))
        {body}
"""


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("raise KeyError('lost')", "error", "KeyError: 'lost'"),
        ("raise SystemExit(3)", "error", "SystemExit: 3"),
        ("os._exit(7)", "error", "crashed with exit status 7"),
        ("__import__('ctypes').string_at(0)", "error", "crashed with signal 11"),
        ("time.sleep(60)", "timeout", "timeout of 2 seconds"),
    ],
)
def test_a_failure_is_a_result_and_the_next_run_goes_on(folder, monkeypatch, body, status, reason):
    (folder / "own.py").write_text(CODE.format(body=body))
    monkeypatch.setenv("PYTHONPATH", f"{folder}:{ROOT}")
    with Worker("own:Method", timeout=2) as worker:
        outcome = worker.call("fail")
        assert outcome.status == status and reason in outcome.reason
        assert outcome.log.startswith("about to fail")
        assert worker.call("echo", 5) == ("ok", "", 5, "")
    wait_until_ended([int((folder / "child").read_text())])


def test_code_that_cannot_be_loaded_fails_every_run():
    with Worker("gone:Method", timeout=2) as worker:
        assert ["gone" in worker.call("fit").reason for _ in range(2)] == [True, True]


CHATTY = """
import sys
from habos_core.study.methods.command import run_command
from habos_core.study.methods.usage import measured

def chat(stream):
    print("the start", file=stream)
    for _ in range(3000):
        print("." * 100_000, file=stream)
    print("the end", file=stream)

class Method:
    def in_python(self):
        with measured() as usage:
            chat(sys.stdout)
        return usage["peak_mb"]

    def as_program(self):
        code = "import sys; print('the start', file=sys.stderr)\\n"
        code += "for _ in range(3000): print('.' * 100_000, file=sys.stderr)\\n"
        code += "print('the end', file=sys.stderr); open(sys.argv[1], 'w').write('0')"
        with measured() as usage:
            run_command([sys.executable, "-c", code, "{output}"], [[1]])
        return usage["peak_mb"]

    def for_ever(self):
        while True:
            chat(sys.stdout)
"""


@pytest.fixture
def chatty(folder, monkeypatch):
    (folder / "own.py").write_text(CHATTY)
    monkeypatch.setenv("PYTHONPATH", f"{folder}:{ROOT}")


@pytest.mark.parametrize("method", ["in_python", "as_program"])
def test_of_300_mb_of_output_only_the_start_and_the_end_are_kept(chatty, capfd, method):
    with Worker("own:Method", timeout=60) as worker:
        outcome = worker.call(method)
    log = capfd.readouterr().err
    assert log.startswith("the start") and log.endswith("the end\n")
    assert f"[{300_003_018 - 2 * KEPT_BYTES:,} bytes of output are left out]" in log
    assert len(log) < 2 * KEPT_BYTES + 100
    assert sys.platform != "linux" or outcome.value < 300


def test_a_method_that_prints_for_ever_times_out(chatty, capfd):
    with Worker("own:Method", timeout=0.5) as worker:
        assert worker.call("for_ever").status == "timeout"
    assert len(capfd.readouterr().err) < 2 * KEPT_BYTES + 100

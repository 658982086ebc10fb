import shutil
import signal
import sys
from subprocess import CompletedProcess

import pytest
from playwright.sync_api import sync_playwright
from samples import IN_CI

from habos_core.commands.main import main

OFFLINE_CHROMIUM = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]

# A shell's background job ignores Ctrl-C, and the commands that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def habos(folder, monkeypatch, capsys):
    """Runs the command in this process, and checks its exit status."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["habos", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        done = CompletedProcess(arguments, stop.value.code or 0, *capsys.readouterr())
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def open_page():
    """Opens a file in Chromium. The page must load nothing, and raise no error or dialog."""
    if not (program := shutil.which("chromium")):
        (pytest.fail if IN_CI else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE_CHROMIUM)
        page, events = browser.new_page(offline=True), []
        for name in ("dialog", "pageerror", "console"):
            page.on(name, lambda event: events.append(event))
        page.on("request", lambda r: r.is_navigation_request() or events.append(r.url))

        def open_file(path):
            page.goto(path.absolute().as_uri())
            return page

        yield open_file
        browser.close()
    assert not events

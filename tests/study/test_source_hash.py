"""A job's hash changes with the code that it runs, and with nothing else."""

import importlib
import shutil

import pytest
from samples import ROOT

from habos_core.study.jobs import sources
from habos_core.study.methods.built_in import BUILT_IN
from habos_core.study.methods.entries import Method

FILES = {
    "methods/own.py": "import beside, elsewhere\ndef f(X):\n    from kit.used import g\n",
    "methods/beside.py": "",
    "kit/__init__.py": "",
    "kit/used.py": "from . import deeper\n",
    "kit/deeper.py": "",
    "kit/unused.py": "",
    "on_path/elsewhere.py": "",
    "table.txt": "",
    "own.R": "",
}


@pytest.fixture
def changes(folder, monkeypatch):
    """Gives the names of the methods whose hashes differ after an edit."""
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.syspath_prepend(folder / "on_path")

    def hashes(methods):
        importlib.invalidate_caches()
        for cached in (
            sources.source_hash,
            sources._reached,
            sources._find,
            sources._locate,
            sources._imports,
            sources._file_hash,
            sources._installation,
        ):
            cached.cache_clear()
        return {method.name: sources.source_hash(*method.sources()) for method in methods}

    def after(methods, file, text="EDITED = True\n"):
        before = hashes(methods)
        (folder / file).parent.mkdir(exist_ok=True)
        with (folder / file).open("a") as stream:
            stream.write(text)
        return [name for name, now in hashes(methods).items() if now != before[name]]

    return after


def test_an_edit_reaches_the_methods_that_run_it(changes):
    methods = [
        Method(name="file", use="methods/own.py:f"),
        Method(name="module", use="kit.used:g", depends=["*.txt"]),
        Method(name="r", command="Rscript own.R {input}"),
        Method(name="script", command="python methods/own.py"),
    ]
    expected = {
        "methods/beside.py": ["file", "script"],
        "on_path/elsewhere.py": ["file", "script"],
        "kit/__init__.py": ["file", "module", "script"],
        "kit/deeper.py": ["file", "module", "script"],
        "kit/unused.py": [],
        "table.txt": ["module"],
        "own.R": ["r"],
    }
    assert {file: changes(methods, file) for file in expected} == expected


def test_an_upgrade_reaches_the_baselines_of_that_package(changes):
    methods = [Method(name=name) for name in BUILT_IN]
    release = "Metadata-Version: 2.1\nName: kmodes\nVersion: 99\n"
    assert changes(methods, "on_path/kmodes-99.dist-info/METADATA", release) == [
        "kmodes",
        "kprototypes",
    ]


def test_an_edit_of_our_own_reaches_the_methods_that_import_it(changes, folder, monkeypatch):
    shutil.copytree(
        ROOT / "habos_core", folder / "habos_core", ignore=lambda *_: ["__pycache__", "data"]
    )
    monkeypatch.setattr(sources, "PACKAGE", folder / "habos_core")
    methods = [Method(name=name) for name in ("habos", "habos_plus", "kmeans")]
    assert changes(methods, "habos_core/methods/sfd_engine/tree.py") == ["habos"]


@pytest.mark.parametrize(
    "lines",
    [
        'sys.path.insert(0, "vendor/lib")',
        'sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "vendor" / "lib"))',
        'HERE = os.path.dirname(__file__)\nsys.path.append(os.path.join(HERE, "../vendor/lib"))',
        'def f():\n    sys.path += [f"{Path.cwd()}/vendor/lib"]',
        'sys.path = ["vendor/lib"] + sys.path',
        'for name in ["vendor/lib"]:\n    sys.path.insert(0, name)',
        'import site\nsite.addsitedir("vendor/lib")',
    ],
)
def test_an_edit_reaches_a_method_through_sys_path(changes, folder, lines):
    (folder / "vendor/lib").mkdir(parents=True)
    (folder / "vendor/lib/far.py").write_text("import further\n")
    (folder / "vendor/lib/further.py").touch()
    start = "import os, sys\nfrom pathlib import Path\n"
    (folder / "methods/wrapper.py").write_text(f"{start}{lines}\nfrom far import g\n")
    methods = [
        Method(name="file", use="methods/wrapper.py:g"),
        Method(name="script", command="python methods/wrapper.py"),
        Method(name="other", use="methods/own.py:f"),
    ]
    assert changes(methods, "vendor/lib/further.py") == ["file", "script"]
    assert changes(methods, "vendor/lib/unused.py") == []

"""The package as it is installed and imported."""

import sys
import zipfile

import pandas as pd
from processes import python, run, times_written
from samples import ROOT


def test_help_loads_nothing_heavy():
    code = """
        import contextlib, sys
        from habos_core.commands.main import main
        sys.argv = ["habos", "--help"]
        with contextlib.suppress(SystemExit):
            main()
        print({"numba", "numpy", "pandas", "seaborn", "snakemake"} & set(sys.modules))
    """
    output = python(code)
    assert "cluster" in output and output.endswith("set()")


def test_clustering_a_file_imports_no_plotting_library(tmp_path):
    code = f"""
        import sys, habos_core
        votes = {str(ROOT / "habos_core/data/bundled/votes.csv")!r}
        habos_core.cluster_table(votes, ignore="class").save({str(tmp_path)!r})
        print({{"matplotlib", "seaborn", "snakemake"}} & set(sys.modules))
    """
    assert python(code) == "set()"


def test_disabling_numbas_jit_changes_nothing():
    code = """
        import os
        os.environ["NUMBA_DISABLE_JIT"] = "1"
        from habos_core import CABOSFVC, HABOS, HABOSPlus
        X = 9 * [[1, 1, 1]] + 6 * [[2, 2, 2]]
        print([model.fit(X).n_clusters_ for model in (CABOSFVC(), HABOS(), HABOSPlus())])
    """
    assert python(code) == "[2, 2, 2]"


def test_the_wheel_runs_a_study_and_writes_nothing_into_itself(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    assert (site / "habos_core/py.typed").exists()
    before = times_written(site, "**/*")
    environment = {
        "PYTHONPATH": str(site),
        "PYTHONDONTWRITEBYTECODE": "1",
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }

    def habos(*arguments):
        command = [
            sys.executable,
            "-c",
            "from habos_core.commands.main import main; main()",
            *arguments,
        ]
        return run(*command, cwd=tmp_path, **environment)

    votes = site / "habos_core/data/bundled/votes.csv"
    for is_first in (True, False):
        said = habos("cluster", votes, "--method", "cabosfv_c", "--out", "out").stderr
        assert ("Compiling" in said) == is_first
    habos("init", "new")
    habos("run", "--directory", "new", "--config", "methods=[cabosfv_c]", "datasets=[zoo]")
    assert len(pd.read_csv(tmp_path / "new/results/starter/tables/runs.csv")) == 10
    assert times_written(site, "**/*") == before

"""The workflow as a module of a user's own Snakefile, outside the checkout."""

import re
import shutil

import pytest
from processes import SNAKEMAKE, run
from samples import ROOT

MANUAL = (ROOT / "config/README.md").read_text("utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
OWN_SNAKEMAKE = (SNAKEMAKE[0], "--cores", 2)


def test_the_manual_s_example_runs_and_follows_a_change(folder):
    (folder / "Snakefile").write_text(EXAMPLE)
    run(*OWN_SNAKEMAKE)
    assert (folder / "results/mine/report.html").exists()
    assert (folder / "number_of_runs.txt").read_text().strip() == "4"
    assert "Nothing to be done" in run(*OWN_SNAKEMAKE).stderr
    for orders, fits in [(3, 2), (2, 2)]:
        (folder / "Snakefile").write_text(EXAMPLE.replace('"orders": 2', f'"orders": {orders}'))
        if orders == 2:
            shutil.rmtree(".snakemake")  # as in a copy
        run(*OWN_SNAKEMAKE, "number_of_runs.txt")
        assert (folder / "number_of_runs.txt").read_text().strip() == str(2 * orders)
        assert len([*folder.glob("results/mine/logs/cluster/*/*/*.log")]) == fits


@pytest.mark.parametrize("snakefile", ["Snakefile", "workflow/Snakefile"])
def test_either_snakefile_is_a_module(folder, snakefile):
    path = repr(str(ROOT / snakefile))
    (folder / "Snakefile").write_text(EXAMPLE.replace("habos_core.SNAKEFILE", path))
    said = run(*OWN_SNAKEMAKE, "--dry-run", "--quiet", "rules").stdout
    assert re.search(r"^habos_cluster +1$", said, re.MULTILINE)
    assert not (folder / "results").exists()

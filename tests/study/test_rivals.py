"""The rivals in R, run for real. In CI all must run but poLCA, which Debian lacks."""

import shutil
import subprocess

import pytest
import yaml
from samples import IN_CI, ROOT
from sklearn.metrics import adjusted_rand_score

from habos_core.study.datasets.planted import Planted
from habos_core.study.methods.entries import Method
from habos_core.study.methods.fitting import Fitter

MIXED = Planted(rows=90, columns=4, measurements=4, k=3, noise=0.01, missing=0.02, seed=2).typed()
RIVALS = yaml.safe_load((ROOT / "config/rivals.yaml").read_text())["methods"][1:]


def is_installed(package):
    loads = ["Rscript", "-e", f"library({package})"]
    return shutil.which("Rscript") and subprocess.call(loads) == 0


@pytest.mark.parametrize("rival", RIVALS, ids=lambda rival: rival["name"])
def test_a_rival_in_r_finds_clear_groups(rival):
    package = {"pam": "cluster", "polca": "poLCA", "rock": "cba"}.get(rival["name"], rival["name"])
    if not (IN_CI and package != "poLCA") and not is_installed(package):
        pytest.skip(f"R's package {package} is not installed")
    method = Method(**rival)
    table = MIXED.iloc[:, 4:].dropna() if method.form == "numeric" else MIXED
    fitter = Fitter(method.reference, method.form, table.drop(columns="class"), 3)
    for given in ({}, {"n_clusters": 3}):
        labels = fitter.fit(dict.fromkeys(method.grid, 0.3) | method.params | given, seed=0)[0]
        assert adjusted_rand_score(table["class"], labels) > 0.8

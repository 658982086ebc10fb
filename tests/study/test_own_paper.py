"""A two-column paper of an author's own, around section.tex and numbers.tex."""

import re
from pathlib import Path

import pandas as pd
import pytest
from processes import HABOS, run, write_config
from samples import ROOT, needs_program

from habos_core.study.names import slug

MANUAL = (ROOT / "results/README.md").read_text("utf-8")
PAPER = re.search(r"```latex\n(\\documentclass.*?)```", MANUAL, re.DOTALL)[1]
NAMES = ["habos_plus", "a & b_é ~$", "50% {#1}"]
MINE = "def by_column(X, n_clusters, column):\n    return X[:, column] % n_clusters\n"

pytestmark = needs_program("pdflatex")


def compiled(paper, status=0):
    Path("paper.tex").write_text(paper, "utf-8")
    run("pdflatex", "-interaction=batchmode", "-halt-on-error", "paper", status=status)
    return Path("paper.log").read_text("utf-8", "replace")


def test_the_manual_s_paper_follows_a_change_of_a_parameter(folder):
    (folder / "mine.py").write_text(MINE)
    keys = [*NAMES[:2], slug(NAMES[2])]
    probes = "".join(
        rf"\typeout{{mean=\habosnumber{{main}}{{{key}}}{{{metric}}}}}"
        for metric in ("nmi", "accuracy")
        for key in keys
    )
    seen = []
    for column in (0, 3):
        mine = {"use": "mine.py:by_column", "input": "codes", "params": {"column": column}}
        methods = [{"name": name} | mine for name in NAMES]
        write_config(folder, orders=1, datasets=["zoo"], methods=methods, metric=["ari", "nmi"])
        run(HABOS, "run")
        log = compiled(PAPER.replace(r"\end{document}", probes + r"\end{document}"))
        assert "Overfull" not in log and "figures/runtime.pdf" in log.replace("\n", "")
        runs = pd.read_csv("results/default/tables/runs.csv").query("k_mode == 'chosen'")
        seen.append([*map(float, re.findall(r"^mean=(.*)", log, re.MULTILINE))])
        assert seen[-1] == pytest.approx([*runs.nmi, *runs.accuracy], abs=0.00051)
    assert seen[0] != seen[1]
    log = compiled(PAPER.replace("{habos_plus}", "{habos_minus}"), status=1)
    assert "no number for {main}{habos_minus}{ari}" in log

"""What each part of HABOS+ contributes, on the data sets of studies that have been run.

python -m benchmarks.ablation results/uci results/carry-over
"""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from habos_core import HABOSPlus
from habos_core.cluster.plus import choice, em, nominal, search
from habos_core.io.files import read_json
from habos_core.report.tables import markdown
from habos_core.study.jobs.table_store import load_table
from habos_core.validity.external import ari


def _random_points(table: Any) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((len(table), 24))


def _one_hot_points(table: Any) -> np.ndarray:
    return table.row_sums(np.diag(table.is_observed.astype(float)))


def _merge_nothing(fit: Any) -> np.ndarray:
    """A level with no evidence, which the search never takes."""
    rows, k = fit.memberships.shape
    return np.full((rows, k - 1), 1 / (k - 1))


VARIANTS: dict[str, AbstractContextManager[Any]] = {
    "HABOS+": nullcontext(),
    "a random start, not the tree": patch.object(search, "principal_components", _random_points),
    "a tree on raw one-hot rows": patch.object(search, "principal_components", _one_hot_points),
    "no refinement": patch.object(em, "STEPS_PER_ROUND", (0,)),
    "no shrinkage by column": patch.object(nominal, "STRENGTHS", np.ones(1)),
    "no merging from above": patch.object(search, "merge_closest", _merge_nothing),
    "no penalty of k": patch.object(choice, "PENALTY_OF_K", 0),
}


def _scores(study: Path) -> dict[str, float]:
    config = read_json(study / "provenance.json")["config"]
    scores = []
    for name in (each["name"] for each in config["datasets"] if not each.get("control")):
        classes = np.load(study / "data" / name / "classes.npy")
        model = HABOSPlus().fit(load_table(study / "data" / name / "table.npz"))
        scores.append((ari(classes, model.cut(classes.max() + 1)), ari(classes, model.labels_)))
    given, chosen = np.mean(scores, axis=0)
    return {f"{study.name}, k given": given, f"{study.name}, k chosen": chosen}


def main(studies: list[Path]) -> None:
    lines = []
    for name, change in VARIANTS.items():
        with change:
            scores = {key: value for study in studies for key, value in _scores(study).items()}
        lines.append({"variant": name} | scores)
    print(markdown(pd.DataFrame(lines)))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])

"""Tables that several test modules use."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from habos_core.study.datasets.planted import Planted

ROOT = Path(__file__).parents[1]
OUTSIDE_DATA = ROOT.parent / "shared" / "data"
needs_outside_data = pytest.mark.skipif(
    not OUTSIDE_DATA.is_dir(), reason=f"the UCI and survey files are not in {OUTSIDE_DATA}"
)
IN_CI = bool(os.environ.get("CI"))


def needs_program(name):
    """Skips a test whose program is missing, except in CI, where the test runs and fails."""
    return pytest.mark.skipif(not (IN_CI or shutil.which(name)), reason=f"{name} is not installed")


WORKED_EXAMPLE = [
    [1, 2, 3, 2, 1, 2, 0, 1],
    [1, 3, 2, 2, 1, 2, 1, 1],
    [1, 0, 0, 2, 1, 2, 1, 1],
    [2, 2, 2, 0, 1, 3, 2, 1],
    [0, 3, 0, 0, 1, 3, 2, 1],
    [1, 1, 1, 1, 1, 3, 2, 1],
    [3, 2, 2, 0, 2, 1, 2, 1],
    [3, 2, 2, 0, 2, 1, 1, 1],
]


def planted(**recipe):
    return Planted(**recipe).draw()


def bundled(name):
    table = pd.read_csv(ROOT / "habos_core" / "data" / "bundled" / f"{name}.csv", dtype=str)
    return table.drop(columns=["class", "animal"], errors="ignore"), table["class"]


def random_rows(seed):
    """Rich in ties, duplicates and gaps. Some pass 64 rows, and some 64 items a row."""
    rng = np.random.default_rng(seed)
    shapes = [(12, 3), (30, 6), (20, 150), (70, 9), (25, 20), (140, 4), (3, 2), (35, 70)]
    rows, columns = shapes[seed % len(shapes)]
    categories = rng.choice([2, 3, 5, 30])
    cells = rng.integers(categories, size=(3, columns))[rng.integers(3, size=rows)]
    redrawn = rng.random(cells.shape) < rng.choice([0.05, 0.3, 1])
    cells = np.where(redrawn, rng.integers(categories, size=cells.shape), cells)
    cells[rng.random(cells.shape) < rng.choice([0, 0, 0.8])] = 0
    return np.where(rng.random(cells.shape) < rng.choice([0, 0.1]), None, cells).tolist()


def groups(labels):
    """A partition without its numbering."""
    return sorted(np.flatnonzero(np.asarray(labels) == label).tolist() for label in set(labels))


def disguised(table, seed):
    """The same table with its columns shuffled and its categories renamed."""
    rng = np.random.default_rng(seed)

    def rename(cells):
        old = cells.dropna().unique()
        return cells.map(dict(zip(old, (f"v{i}" for i in rng.permutation(len(old))), strict=True)))

    return table.iloc[:, rng.permutation(table.shape[1])].apply(rename)

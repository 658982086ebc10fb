"""The tables that are timed. Each function returns a table and its rows' true groups."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.methods.encoding.inputs import Table
from habos_core.study.datasets.catalogue import bundled_file
from habos_core.study.datasets.planted import Planted

GROUPS = 8
Labelled = tuple[Table, np.ndarray]


def planted(rows: int, columns: int = 20, noise: float = 0.3) -> Labelled:
    return Planted(rows=rows, columns=columns, k=GROUPS, noise=noise).draw()


def rows(size: int) -> Labelled:
    return planted(size)


def words(size: int) -> Labelled:
    """As `rows`, with Categoricals of words."""
    table, groups = planted(size)
    kind = pd.CategoricalDtype(["amber", "blue", "crimson", "dark green", "ebony"])
    return table.apply(
        lambda codes: pd.Series(pd.Categorical.from_codes(codes, dtype=kind))
    ), groups


def mixed(size: int, draw: int = 0) -> Labelled:
    """Ten nominal, ten ordinal and ten measured columns, which tell of the same groups."""
    recipe: dict[str, Any] = {"rows": size, "columns": 10, "k": GROUPS, "noise": 0.7}
    # With one seed, the two halves would share their noise.
    halves = (
        Planted(**recipe, seed=2 * draw),
        Planted(**recipe, ordinal=True, measurements=10, seed=2 * draw + 1),
    )
    nominal, others = (half.typed().sort_values("class", ignore_index=True) for half in halves)
    groups = nominal.pop("class").cat.codes.to_numpy()
    return nominal.add_prefix("n").join(others.drop(columns="class")), groups


def columns(size: int) -> Labelled:
    return planted(2000, size)


def faint_columns(size: int) -> Labelled:
    """As `columns`, with so much noise that the tree misplaces rows."""
    return planted(2000, size, noise=0.87)


def measured_columns(size: int) -> Labelled:
    return Planted(rows=2000, columns=0, measurements=size, k=GROUPS).draw()


def density(share: float) -> Labelled:
    """2,000 x 400 zeros and ones. A group favours an eighth of the columns."""
    rng = np.random.default_rng(0)
    groups = rng.integers(GROUPS, size=2000)
    is_favoured = groups[:, None] == np.arange(400) % GROUPS
    ones = rng.random(is_favoured.shape) < share * np.where(is_favoured, 4.5, 0.5)
    return sparse.csr_array(ones.astype(int)), groups


def clean(size: int) -> Labelled:
    return planted(size, noise=0.02)


def mushroom(_size: int) -> Labelled:
    table = pd.read_csv(bundled_file("mushroom"), dtype="category")
    return table, table.pop("class").cat.codes.to_numpy()


def _unlabelled(table: Table) -> Labelled:
    return table, np.zeros(table.shape[0], int)


def all_ties(size: int) -> Labelled:
    """Every combination of the columns once, as in nursery. `size` is a multiple of 1,296."""
    levels = (size // 1296, 4, 4, 3, 3, 3, 3)
    return _unlabelled(pd.DataFrame(itertools.product(*(range(1, n + 1) for n in levels))))


def duplicates(size: int) -> Labelled:
    table, groups = planted(100)
    copies = np.arange(size) % 100
    return table.take(copies), groups[copies]


def infinite_unions(size: int) -> Labelled:
    return _unlabelled(pd.DataFrame(np.arange(1, 10 * size + 1).reshape(size, 10)))


def many_categories(size: int) -> Labelled:
    """Twice as many rows as one column has categories."""
    table, groups = planted(2 * size)
    return table.assign(code=np.arange(2 * size) // 2), groups


def wide_sparse(size: int) -> Labelled:
    """400,000 columns, five items a row."""
    items = np.random.default_rng(0).integers(400_000, size=5 * size)
    places = (np.arange(size).repeat(5), items)
    return _unlabelled(sparse.csr_array((np.ones(5 * size), places), shape=(size, 400_000)).sign())

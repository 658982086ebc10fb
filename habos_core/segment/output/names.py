"""Names for clusters."""

from collections.abc import Mapping, Sequence

import pandas as pd

from habos_core.errors import InputError
from habos_core.notices import listed

NAME_COLUMN = "cluster_name"
Names = Mapping[int, str] | Sequence[str]


def renamed(old: list[str] | None, new: Names, k: int) -> list[str]:
    """All k names. A cluster that is not mentioned keeps its own."""
    if isinstance(new, str):
        raise InputError(f"names must be a list, or a dict by cluster number, not {new!r}")
    names = dict(enumerate(old or [f"Cluster {cluster}" for cluster in range(k)]))
    for cluster, name in new.items() if isinstance(new, Mapping) else enumerate(new):
        if cluster not in names:
            raise InputError(f"there is no cluster {cluster!r}: they are numbered 0 to {k - 1}")
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"the name of cluster {cluster} must be some text, not {name!r}")
        names[cluster] = " ".join(name.split())
    every = pd.Series(names)
    if every.duplicated().any():
        raise InputError(
            f"two clusters would be named {listed(every[every.duplicated()].unique())}"
        )
    return every.tolist()


def with_names(table: pd.DataFrame, names: list[str] | None) -> pd.DataFrame:
    """The name goes last, so that every other column keeps its place."""
    if not names:
        return table
    cells = pd.Categorical.from_codes(table["cluster"].astype(int), pd.Index(names))
    return table.assign(**{NAME_COLUMN: cells})

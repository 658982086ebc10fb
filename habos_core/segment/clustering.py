"""The result of clustering one table."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from habos_core.report.segment_page import closing_lines, notebook_view
from habos_core.segment.folder import reserved, write_result
from habos_core.segment.model import Model


@dataclass(frozen=True, repr=False, eq=False)
class Clustering:
    """What `cluster_table` found. Print it for a summary in words.

    Attributes
    ----------
    labels, profiles, levels : DataFrame
        As in the CSV files of those names. `labels` has the index of a DataFrame that was given.
    summary : dict
        As in summary.json.
    model : Model or None
        Labels new rows. Only HABOS+ has one.
    """

    labels: pd.DataFrame
    profiles: pd.DataFrame
    levels: pd.DataFrame
    summary: dict[str, Any]
    model: Model | None
    _file: Path | None

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write what `habos cluster` writes. If that fails, an earlier result stays whole."""
        with reserved(Path(folder), self._file):
            write_result(self, Path(folder))

    def __repr__(self) -> str:
        return "\n".join(closing_lines(self.summary, self.profiles))

    def _repr_html_(self) -> str:
        return notebook_view(self.summary, self.profiles)

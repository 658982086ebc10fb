"""The result of clustering one table."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from habos_core.errors import is_older
from habos_core.notices import Notice, warn
from habos_core.segment.model import PICKLE_VERSION, Model
from habos_core.segment.output.folder import answer_view, reserved, write_folder
from habos_core.segment.output.names import Names, renamed, with_names
from habos_core.segment.report.page import notebook_view
from habos_core.segment.report.words import closing_lines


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

    Examples
    --------
    >>> import pandas as pd
    >>> from habos_core import cluster_table
    >>> says, eats = ["woof"] * 30 + ["meow"] * 10, ["bones"] * 30 + ["fish"] * 10
    >>> result = cluster_table(pd.DataFrame({"says": says, "eats": eats}))
    >>> result.rename(["Dogs", "Cats"]).labels.cluster_name.iloc[-1]
    'Cats'
    """

    __module__ = "habos_core"  # so that a pickle survives a move of this file

    profiles: pd.DataFrame
    levels: pd.DataFrame
    summary: dict[str, Any]
    model: Model | None
    _page: dict[str, Any]
    # A large table's labels are written a block at a time, and are whole only if asked for.
    _label_blocks: Callable[[], Iterator[pd.DataFrame]]
    _workbook_rows: Callable[[pd.DataFrame], pd.DataFrame] | None  # from the labels
    _origin: Path | pd.Index  # the file, or the DataFrame's index

    @cached_property
    def labels(self) -> pd.DataFrame:
        labels = with_names(pd.concat(self._label_blocks(), ignore_index=True), self._names)
        return labels if isinstance(self._origin, Path) else labels.set_axis(self._origin)

    def rename(self, names: Names) -> "Clustering":
        """A copy whose clusters have names, which follow into every table, file and prediction.

        Parameters
        ----------
        names : list of str, or dict of str by cluster number
        """
        every = renamed(self._names, names, self.summary["n_clusters"])
        return replace(
            self,
            profiles=with_names(self.profiles, every),
            summary=self.summary | {"names": every},
            model=self.model and self.model.rename(every),
        )

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write what `habos cluster` writes. If that fails, an earlier result stays whole.

        Parameters
        ----------
        folder : path
        force : bool
            Also replace files that habos did not write, or that were edited.
            The input is never replaced.
        """
        inputs = [self._origin] if isinstance(self._origin, Path) else []
        with reserved(Path(folder), self.summary["files"], force, inputs):
            notices = self._write(Path(folder))
        for notice in notices:
            warn(notice)

    def _write(self, folder: Path) -> list[Notice]:
        tables = {"labels.csv": self._label_blocks()}
        tables |= {"profiles.csv": iter([self.profiles]), "levels.csv": iter([self.levels])}
        sheets = {"Profiles": self.profiles, "Levels": self.levels}
        if self._workbook_rows:
            sheets = {"Rows": self._workbook_rows(pd.concat(self._label_blocks()))} | sheets
        if comparisons := self.summary["comparisons"]:
            sheets["Comparisons"] = pd.DataFrame(comparisons)
            questions = sheets["Comparisons"]["column"].map(self.summary["questions"])
            sheets["Comparisons"].insert(1, "question", questions)
        return write_folder(folder, self.summary, self._page, self.model, tables, sheets)

    @property
    def _names(self) -> list[str] | None:
        names: list[str] | None = self.summary["names"]
        return names

    def __getstate__(self) -> dict[str, Any]:
        labels = pd.concat(self._label_blocks())
        return {
            "version": PICKLE_VERSION,
            "profiles": self.profiles,
            "levels": self.levels,
            "summary": self.summary,
            "model": self.model,
            "page": self._page,
            "labels": labels,
            "rows": self._workbook_rows(labels) if self._workbook_rows else None,
            "origin": str(self._origin) if isinstance(self._origin, Path) else self._origin,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if is_older(state.get("version", 0), PICKLE_VERSION, "Clustering"):
            from habos_core.migrations.results import clustering_state

            state = clustering_state(state)
        labels, rows, origin = state["labels"], state["rows"], state["origin"]
        vars(self).update(
            {name: state[name] for name in ("profiles", "levels", "summary", "model")},
            _page=state["page"],
            _label_blocks=lambda: iter([labels]),
            _workbook_rows=None if rows is None else lambda _: rows,
            _origin=Path(origin) if isinstance(origin, str) else origin,
        )

    def __repr__(self) -> str:
        traits = answer_view(self.summary, self._page)["traits"]
        return "\n".join(closing_lines(self.summary, traits))

    def _repr_html_(self) -> str:
        return notebook_view(self.summary, answer_view(self.summary, self._page)["traits"])

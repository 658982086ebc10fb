"""An experiment as its template sees it: its results, and its tables and figures."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from habos_core.methods.validity.external import HEADLINE
from habos_core.study.results import Results, for_metric, standings
from habos_core.study.writeup.sheets import sheet_of
from habos_core.study.writeup.tables import DASH, Sheet, mean_cells, number, signed


class Picture(NamedTuple):
    caption: str
    png: Path


class Float(NamedTuple):
    """A table or a figure."""

    kind: str  # the name of what makes it, such as "results"
    stem: str  # its path in tables/ or figures/, without an ending
    results: Results  # cut to its metric, with the settings of its plan
    sheet: Sheet | None = None
    picture: Picture | None = None

    @property
    def label(self) -> str:
        return f"{'tab' if self.sheet else 'fig'}:{self.stem}"

    @property
    def anchor(self) -> str:
        return "figure-" * (not self.sheet) + self.stem.replace("/", ".")


class Section:
    def __init__(self, results: Results, pictures: dict[str, Picture]) -> None:
        self.results, self.first, self._pictures = results, for_metric(results), pictures
        self._sheets: dict[str, Sheet] = {}

    @property
    def anchor(self) -> str:
        return f"experiment-{self.results['folder'].rstrip('/') or self.results['kind']}"

    @property
    def is_empty(self) -> bool:
        """One of the default list may have nothing to show."""
        if self.results["folder"] or self.results["kind"] == "comparison":
            return False
        return not self._pictures.keys() & self.results["figures"].keys()

    def floats(self, *kinds: str, **settings: Any) -> list[Float]:
        """Those of these kinds and settings that have something to show.

        A figure's kind is written as in "figure scores", and a table's as in "results".
        """
        return [each for kind in kinds for each in self._floats(kind, settings)]

    def _floats(self, kind: str, settings: dict[str, Any]) -> Iterator[Float]:
        is_figure, results = kind.startswith("figure "), self.results
        kind, plans = kind.removeprefix("figure "), results["figures" if is_figure else "sheets"]
        for name, plan in plans.items():
            metric = plan.get("metric") or results["metrics"][0]
            is_wanted = (plan | {"metric": metric}).items() >= settings.items()
            # results.tex is the same table as results_ari.tex, if ARI is the first metric.
            is_copy = not plan.get("metric") and plan | {"metric": metric} in plans.values()
            if plan["figure" if is_figure else "table"] != kind or is_copy or not is_wanted:
                continue
            stem, shown = results["folder"] + name, for_metric(results, metric) | plan
            shown["metric"] = metric
            if not is_figure and name not in self._sheets:
                self._sheets[name] = sheet_of(results, **plan)
            if is_figure and stem in self._pictures:
                yield Float(kind, stem, shown, picture=self._pictures[stem])
            elif not is_figure and self._sheets[name].blocks:
                yield Float(kind, stem, shown, self._sheets[name])

    def leaderboard(self, metric: str, k: str) -> Float:
        sheet = sheet_of(self.results, "leaderboard", metric, k=k)
        stem = f"{self.results['folder']}comparison"
        return Float("leaderboard", stem, for_metric(self.results, metric), sheet)

    def numbers(self) -> dict[tuple[str, str], str]:
        """What an author's text can quote, by a method or an index, and a measure."""
        results, numbers = self.results, {}
        first = standings(self.first["comparison"], results["k"][0]).set_index("method")

        def add(measure: str, texts: pd.Series) -> None:
            numbers.update({(str(x), measure): text or DASH for x, text in texts.items()})

        add("rank", first["mean_rank"].map(lambda rank: number(rank, 2)))
        for metric in dict.fromkeys([*results["metrics"], *HEADLINE]):
            lines = first.assign(mean=first[f"mean_{metric}"])
            if metric in results["metrics"]:
                lines = standings(for_metric(results, metric)["comparison"], results["k"][0])
                lines = lines.set_index("method")
            add(metric, pd.Series([cell.text for cell in mean_cells(lines)], lines.index))
        if results["kind"] == "ablation":
            add("difference", (-self.first["sign"] * first["mean_lead"].dropna()).map(signed))
        for sheet in (table.sheet for table in self.floats("slopes") if table.sheet):
            lines = sheet.frame.drop_duplicates("method").set_index("method")
            add("slope", lines["slope"].map(lambda slope: number(slope, 2)))
        for sheet in (table.sheet for table in self.floats("validity_summary") if table.sheet):
            lines = sheet.frame[sheet.frame["encoding"].isin(["", results["encodings"][0]])]
            for column in lines.filter(regex="^spearman_"):
                add(column, lines.set_index("index")[column].map(lambda x: number(x, 2)))
        return numbers

"""A study's report: one page that needs no other file, and the same as a section in LaTeX."""

import json
import re
from base64 import b64encode
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd
import yaml
from markupsafe import Markup

from habos_core.methods.validity.external import HEADLINE
from habos_core.pages import render
from habos_core.study.names import slug
from habos_core.study.results import Results, for_metric, standings
from habos_core.study.writeup import findings, setup
from habos_core.study.writeup.outline import CLAIMS, outline
from habos_core.study.writeup.sheets import sheet_of
from habos_core.study.writeup.tables import Sheet, mean_cells
from habos_core.study.writeup.text import html_text, latex_text, plain_text
from habos_core.study.writeup.wording import capitalised

# The page's last tables, each folded away under its heading.
APPENDIX = {
    "comparison": "Every encoding and pick",
    "kinds": "By kind of table",
    "tuning": "With and without the tables that HABOS+ was tuned on",
    "tests": "Tests",
    "validity": "Internal indices by data set",
    "summary": "Every setting on every data set",
}
MAX_ROWS_ON_PAGE = 2000


class Picture(NamedTuple):
    caption: str
    png: Path


class Writeup:
    """Holds the tables and figures that have something to show, and the sections around them."""

    def __init__(self, results: Results, pictures: dict[str, Picture]) -> None:
        self.results, self.pictures = results, pictures
        sheets = {name: sheet_of(results, **plan) for name, plan in results["sheets"].items()}
        self.sheets: dict[str, Sheet] = {name: x for name, x in sheets.items() if x.blocks}
        self.sections = outline(results, list(self.sheets), list(pictures))

    def page(self, provenance: dict[str, Any]) -> str:
        results, sections = self.results, dict(self.sections)
        failures = _failures(results["failures"])
        return render(
            __package__,
            "study.html",
            title=f"Study: {provenance['config']['name']}",
            headline=setup.headline(results),
            failed=" ".join(setup.failures(for_metric(results))) * bool(failures),
            metrics={
                name: capitalised(results["index_titles"][name]) for name in results["metrics"]
            },
            boards={metric: self._leaderboards(metric) for metric in results["metrics"]},
            claims=sections.pop(CLAIMS, []),
            sections=sections,
            appendix={name: text for name, text in APPENDIX.items() if name in self.sheets},
            sheets=self.sheets,
            pictures=self.pictures,
            failures=failures,
            titles=results["titles"],
            index_titles=results["index_titles"],
            provenance=yaml.safe_dump(provenance, sort_keys=False, allow_unicode=True),
            max_rows=MAX_ROWS_ON_PAGE,
            shown=lambda text: Markup(html_text(text)),
            plain=plain_text,
            capitalised=capitalised,
            anchor=lambda heading: re.sub(r"\W+", "-", heading.lower()),
            embedded=lambda png: b64encode(png.read_bytes()).decode(),
        )

    def _leaderboards(self, metric: str) -> list[tuple[str, Sheet, str]]:
        """For each k: the table, and what the tests say of it."""
        scored = for_metric(self.results, metric)
        return [
            (
                k,
                sheet_of(self.results, "leaderboard", metric, k),
                " ".join(findings.significance(scored, k)),
            )
            for k in standings(scored["comparison"])["k"].unique()
        ]

    def latex(self, file: str, has_references: bool = False) -> str:
        """`file` is experiments.tex, section.tex or numbers.tex."""
        environment = jinja2.Environment(
            *("<%", "%>", "<<", ">>", "<#", "#>"),
            loader=jinja2.PackageLoader(__package__),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            finalize=lambda text: text if hasattr(text, "__html__") else latex_text(text),
        )
        return environment.get_template(file).render(
            sections=self.sections,
            sheets=self.sheets,
            pictures=self.pictures,
            capitalised=capitalised,
            has_references=has_references,
            k=self.results["k"][0],
            means=self._means(),
        )

    def _means(self) -> dict[tuple[str, str], str]:
        """By the keys of a method and a metric, as the tables show them."""
        means = {}
        for metric in dict.fromkeys([*self.results["metrics"], *HEADLINE]):
            is_scored = metric in self.results["metrics"]
            lines = for_metric(self.results, metric if is_scored else None)["comparison"]
            lines = standings(lines, self.results["k"][0])
            lines = lines if is_scored else lines.assign(mean=lines[f"mean_{metric}"])
            for method, cell in zip(lines["method"], mean_cells(lines), strict=True):
                means[_latex_key(method), _latex_key(metric)] = cell.text
        return means


def _latex_key(name: str) -> str:
    """A name that cannot be typed in a macro's argument is spelt as in the paths of labels/."""
    return slug(name) if re.search(r"[%#{}^]|  ", name) else name


def _failures(failures: pd.DataFrame) -> list[dict[str, Any]]:
    """A record for each cause, with the orders and seeds of its runs under each setting."""
    causes = failures.groupby(["dataset", "method", "index", "status", "reason"], sort=False)
    return [
        failed.iloc[0].to_dict()
        | {
            "runs": len(failed),
            "settings": [
                {
                    "params": json.loads(params) | ({"encoding": encoding} if encoding else {}),
                    "k": k,
                    "seeds": dict(zip(runs["order"], runs["seed"].fillna(-1), strict=True)),
                }
                for (params, encoding, k), runs in failed.groupby(
                    ["params", "encoding", "k_mode"], sort=False
                )
            ],
        }
        for _, failed in causes
    ]

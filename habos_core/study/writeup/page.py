"""A study's report: one page that needs no other file, and the same as a section in LaTeX.

The text is in templates/text/, and serves both. It lays itself out through `show`, which holds
the macros of parts.html or of parts.tex.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import yaml
from markupsafe import Markup

from habos_core.methods.validity.external import TITLES
from habos_core.notices import counted
from habos_core.pages import render
from habos_core.study import results as lookups
from habos_core.study.names import slug
from habos_core.study.results import Results
from habos_core.study.writeup import tables
from habos_core.study.writeup.escapes import html_text, latex_text, plain_text
from habos_core.study.writeup.section import Picture, Section
from habos_core.study.writeup.titles import capitalised

# Jinja's own are common in LaTeX.
LATEX_DELIMITERS = {
    f"{part}_{end}_string": mark
    for part, marks in {"block": "<% %>", "variable": "<< >>", "comment": "<# #>"}.items()
    for end, mark in zip(("start", "end"), marks.split(), strict=True)
}


class Writeup:
    def __init__(
        self,
        whole: Results,
        experiments: list[Results],
        pictures: dict[str, Picture],
        provenance: dict[str, Any],
    ) -> None:
        self.whole, self.provenance = Section(whole, {}), provenance
        sections = (Section(each, pictures) for each in experiments)
        self.sections = [section for section in sections if not section.is_empty]

    def page(self) -> str:
        text = _environment(html_text)
        text.globals["show"] = text.get_template("parts.html", globals=_captions(text)).module
        results = self.whole.results
        return render(
            __package__,
            "study.html",
            title=f"Study: {results['name']}",
            study=results,
            failures=_failures(results["failures"]),
            provenance=yaml.safe_dump(self.provenance, sort_keys=False, allow_unicode=True),
            shown=lambda title: Markup(html_text(title)),
            **self._texts(text),
        )

    def latex(self, file: str) -> str:
        """`file` is experiments.tex, section.tex or numbers.tex."""
        text, frames = _environment(latex_text), _environment(latex_text, **LATEX_DELIMITERS)
        if file == "numbers.tex":
            return frames.get_template(file).render(
                study=self.whole.results, numbers=self._numbers()
            )
        text.globals["show"] = frames.get_template("parts.tex", globals=_captions(text)).module
        written = frames.get_template(file).render(study=self.whole.results, **self._texts(text))
        return re.sub(r"\n\s*\n", "\n\n", written)

    def _texts(self, text: jinja2.Environment) -> dict[str, Any]:
        def filled(name: str, section: Section) -> Markup:
            context = {"section": section, "r": section.first, "sections": self.sections}
            return Markup(text.get_template(f"text/{name}.j2").render(context, **self.provenance))

        return {
            "headline": filled("headline", self.whole),
            "setup": filled("setup", self.whole),
            "sections": [(each, filled(each.results["kind"], each)) for each in self.sections],
        }

    def _numbers(self) -> dict[tuple[str, ...], str]:
        return {
            (*map(_latex_key, (section.results["name"], *key)),): number
            for section in self.sections
            for key, number in section.numbers().items()
        }


def _environment(escaped: Callable[[str], str], **delimiters: Any) -> jinja2.Environment:
    """Whatever a template prints is escaped, except for the output of its macros."""

    @jinja2.pass_context  # or Jinja would print a constant without asking
    def finalize(_context: Any, value: Any) -> Markup:
        return value if isinstance(value, Markup) else Markup(escaped(str(value)))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
        autoescape=True,
        finalize=finalize,
        **delimiters,
    )
    environment.filters |= {
        "listed": _listed,
        "counted": lambda count, noun: counted(int(count), noun),
        "capitalised": capitalised,
        "plain": plain_text,
        "number": tables.number,
        "p_is": lambda p: f"p = {tables.p_value(p)}".replace("= <", "<"),
        "records": lambda frame: frame.to_dict("records"),
        "lookup": lambda names, titles: [titles[name] for name in names],
        "embedded": lambda png: Markup(b64encode(png.read_bytes()).decode()),
        "pixels_wide": _pixels_wide,
        "letters_wide": _letters_wide,
    }
    environment.tests["known"] = pd.notna
    environment.tests["citable"] = re.compile(r"[\w:.+/-]+").fullmatch
    environment.globals |= {"study": lookups, "marks": tables, "floored": [*TITLES]}
    return environment


def _captions(text: jinja2.Environment) -> dict[str, Any]:
    return {"captions": text.get_template("text/captions.j2").module}


def _listed(names: Iterable[Any], last: str = "and") -> str:
    """Such as "a, b and c". Semicolons part names that hold a comma."""
    *others, final = texts = [*map(str, names)] or [""]
    comma = ";" if any(", " in text for text in texts) else ","
    closing = f"{comma * (comma == ';' and len(others) > 1)} {last} "
    return f"{f'{comma} '.join(others)}{closing}{final}" if others else final


def _pixels_wide(png: Path) -> int:
    return int.from_bytes(png.read_bytes()[16:20])  # the first field of a PNG file's header


def _letters_wide(sheet: tables.Sheet) -> int:
    """The least width of a table in which no word is broken."""
    rows = [[cell.text for cell in row] for block in sheet.blocks for row in block]
    columns = (
        re.split(r"\s|(?<=\w-)", plain_text(" ".join(x)))
        for x in zip(sheet.header, *rows, strict=True)
    )
    return sum(max(6, *map(len, words)) + 1 for words in columns)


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

"""The bibliography of a study: its methods, and the tables that it took from the catalogue."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from habos_core.errors import InputError
from habos_core.study.writeup.escapes import latex_text

KEY = re.compile(r"\s*@\w+\{([^,\s]+),")


@cache
def _shipped() -> dict[str, str]:
    entries = Path(__file__).with_suffix(".bib").read_text("utf-8").strip().split("\n\n")
    return {KEY.findall(entry)[0]: entry for entry in entries}


def check_citation(citation: str) -> str:
    if citation not in _shipped() and not KEY.match(citation):
        raise InputError(
            f"{citation[:40]!r} is neither a BibTeX entry nor one of {', '.join(_shipped())}"
        )
    return citation


def citation_key(citation: str) -> str:
    return citation if citation in _shipped() else str(KEY.findall(citation)[0])


def short_source(entry: dict[str, Any]) -> str:
    """Such as "Silk et al. 2019"."""
    author = entry["author"].strip("{}").replace(" and others", " et al.")
    return f"{author} {entry.get('year', '')}".strip()


def bibliography(citations: list[str], tables: dict[str, dict[str, Any]]) -> str:
    """`citations` are keys or whole entries; `tables` are entries of the catalogue, by name."""
    entries = [_shipped().get(citation, citation.strip()) for citation in citations]
    for name, table in tables.items():
        fields = {
            "author": table["author"],
            "title": f"The {{{name}}} data",
            "year": table.get("year"),
            "note": latex_text(table["credit"]),
            "url": table.get("url"),
        }
        lines = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items() if value)
        entries.append(f"@misc{{data:{name},\n{lines}}}")
    by_key = {KEY.findall(entry)[0]: entry for entry in entries}
    return "\n".join(f"{entry}\n" for entry in by_key.values())

"""Writes a table as CSV, Markdown and LaTeX. Names stay text in all three."""

import re
import unicodedata
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from habos_core.io.files import csv_text, write_text

LATEX_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # after \\ these would be options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
}
PDFLATEX_LETTER = re.compile("[a-zA-Z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]|[ßæøœłÆØŒŁ]")
LATEX_RULES = "".join(
    rf"\providecommand{{\{rule}rule}}{{\hline}}" for rule in ("top", "mid", "bottom")
)
SHOWN_IN_SUMMARY = [
    *("dataset", "method", "encoding", "params", "k_mode", "selection", "runs", "failed"),
    *("n_clusters_mean", "ari_mean", "ari_sd", "ari_min", "ari_max", "stability"),
]


def write_table(path: str, name: str, table: pd.DataFrame) -> None:
    """The suffix of `path` picks the format."""
    if path.endswith(".csv"):
        write_text(path, csv_text(table))
    else:
        write_text(
            path, {".md": markdown, ".tex": latex}[Path(path).suffix](for_reading(name, table))
        )


def for_reading(name: str, table: pd.DataFrame) -> pd.DataFrame:
    return table[SHOWN_IN_SUMMARY] if name == "summary" else table


def cell_text(value: Any, column: str = "") -> str:
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if column == "p_value":
        return f"{value:.2g}"
    return f"{round(value, 1):g}" if column.startswith("n_clusters") else f"{value:z.3f}"


def text_rows(table: pd.DataFrame) -> list[list[str]]:
    """The header, then the rows."""
    names = [str(name) for name in table.columns]
    return [names, *(list(map(cell_text, row, names)) for row in table.itertuples(index=False))]


def is_numeric(table: pd.DataFrame) -> list[bool]:
    return [issubclass(kind.type, Real) for kind in table.dtypes]


def markdown(table: pd.DataFrame) -> str:
    def escape(text: str) -> str:
        text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
        return text.replace("&", "&amp;").replace("<", "&lt;")

    rows = [list(map(escape, row)) for row in text_rows(table)]
    rows.insert(1, ["---:" if right else "---" for right in is_numeric(table)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def latex(table: pd.DataFrame) -> str:
    """A bare tabular, which needs no package and uses booktabs if that is loaded."""
    header, *rows = (
        " & ".join("".join(map(_latex_character, text)) for text in row) + r" \\"
        for row in text_rows(table)
    )
    alignment = "".join("r" if right else "l" for right in is_numeric(table))
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows]
    return "\n".join([LATEX_RULES, *lines, r"\bottomrule", r"\end{tabular}", ""])


def _latex_character(character: str) -> str:
    if character.isascii() or PDFLATEX_LETTER.fullmatch(unicodedata.normalize("NFD", character)):
        return LATEX_ESCAPES.get(character, character)
    # XeLaTeX and LuaLaTeX take any character. pdfLaTeX would stop, so it prints the code point.
    return rf"{{\ifdefined\Umathchar {character}\else U+{ord(character):04X}\fi}}"

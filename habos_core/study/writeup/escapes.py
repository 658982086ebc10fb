"""Users' names and titles, escaped for LaTeX, HTML, Markdown and figures."""

import html
import re
import unicodedata
from collections.abc import Callable

from habos_core.study.writeup.titles import COMMANDS, MARKED_MATHS, maths_as_html

LATEX_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # after \\ these would be options
    **{character: f"${command}$" for character, command in COMMANDS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "\N{EN DASH}": "--",
    "<": "$<$",
    ">": "$>$",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
}
PDFLATEX_LETTER = re.compile(
    "[a-zA-Z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]"
    "|[ßæøœłÆØŒŁ²³°\u2013\u2014\u2018\u2019\u201c\u201d]"
)


def as_typed(text: str) -> str:
    """For CSV files."""
    return MARKED_MATHS.sub(r"$\1$", text)


def plain_text(text: str) -> str:
    return _converted(text, str, lambda x: html.unescape(re.sub("<.*?>", "", maths_as_html(x))))


def html_text(text: str) -> str:
    return _converted(text, html.escape, lambda x: f'<i class="maths">{maths_as_html(x)}</i>')


def figure_text(text: str) -> str:
    return _converted(text, lambda plain: plain.replace("$", r"\$"))


def markdown_text(text: str) -> str:
    def escaped(plain: str) -> str:
        plain = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", plain)
        return re.sub("<(?![ 0-9])", "&lt;", plain.replace("&", "&amp;"))

    return _converted(" ".join(text.split()), escaped, lambda x: f"${x}$".replace("|", r"\|"))


def latex_text(text: str) -> str:
    def escaped(plain: str) -> str:
        plain = re.sub(r"(?<![^ (])-(?=\d+\.\d)", "\N{MINUS SIGN}", plain)
        return "".join(map(_latex_character, unicodedata.normalize("NFC", plain)))

    return _converted(re.sub(r"\s+", " ", text), escaped)


def _converted(
    text: str, escaped: Callable[[str], str], maths: Callable[[str], str] = "${}$".format
) -> str:
    parts = MARKED_MATHS.split(text)
    return "".join(
        maths(part) if place % 2 and maths_as_html(part) else escaped(part)
        for place, part in enumerate(parts)
    )


def _latex_character(character: str) -> str:
    if (
        character in LATEX_ESCAPES
        or character.isascii()
        or PDFLATEX_LETTER.fullmatch(unicodedata.normalize("NFD", character))
    ):
        return LATEX_ESCAPES.get(character, character)
    # XeLaTeX and LuaLaTeX take any character. pdfLaTeX would stop, so it prints the code point.
    return rf"{{\ifdefined\Umathchar {character}\else U+{ord(character):04X}\fi}}"

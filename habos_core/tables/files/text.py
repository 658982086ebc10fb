"""Makes texts that mean the same read the same: spaces, letter case and the spelling of numbers."""

import re
import string
import unicodedata
from functools import lru_cache

from habos_core.methods.encoding.items import category_text

NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]\d{1,3})?", re.ASCII)
NUMBER_LIKE = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]\d{1,3})?", re.ASCII)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(\1\d{3})*(?P<fraction>(?!\1)[.,]\d+)?")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d\d(\d\d)?|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d"
    rf"|\d\d?[- ]?{_MONTH}[- ,]*\d\d(\d\d)?|([a-z]+,? )?{_MONTH} \d\d?,? \d{{4}}"
)
TIME = r"\d\d?:\d\d[-+:.\d a-z]*"
DATE = rf"(?i) *({_DAY})([t ,]+{TIME})? *"

INVISIBLE = {0xFEFF: None, 0x200B: None, 0x2212: "-"}
# As East Asian keyboards type digits and letters. Their punctuation is left as it is.
FULL_WIDTH = {ord(plain) + 0xFEE0: plain for plain in string.ascii_letters + string.digits + "."}
RESPELT = INVISIBLE | FULL_WIDTH
MAX_LABEL = 400  # characters; patterns take too long on more, and no label needs them


def shortened(text: str) -> str:
    """Both ends of a long text, for a pattern to look at."""
    return text if len(text) <= MAX_LABEL else text[: MAX_LABEL // 2] + text[-MAX_LABEL // 2 :]


def tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(RESPELT))
    return " ".join(text.split())


@lru_cache(1 << 14)
def fold(text: str) -> str:
    """Names and values match when this is equal."""
    return plain_number(tidy(text)).casefold()


def plain_number(text: str, decimal: str | None = None) -> str:
    """A number in its shortest form; other text as it is. Codes such as 007 keep their zeros.

    `decimal` says that the column holds numbers, and settles those that can be read in two ways.
    """
    number = re.sub(r"^([+-]?\d+),0{1,2}$", r"\1", text) if "," in text else text
    if decimal:
        grouped = GROUPED.fullmatch(number)
        if grouped and (grouped[1] != decimal or grouped[2] or grouped["fraction"]):
            number = number.replace(grouped[1], "")
        number = number.replace(",", ".")
    if not NUMBER.fullmatch(number):
        return text
    if "e" in number.lower():
        return category_text(float(number))
    whole, _, fraction = number.lstrip("+").partition(".")
    whole += "0" if whole in ("", "-") else ""
    number = f"{whole}.{fraction}".rstrip("0").rstrip(".")
    return "0" if number == "-0" else number


def natural_order(text: str) -> tuple[float, list[str | int], str]:
    """A sort key that puts numbers first, by size, and Q2 before Q10."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    size = float(text) if NUMBER.fullmatch(text) else float("inf")
    return size, [int(part) if place % 2 else part for place, part in enumerate(parts)], text

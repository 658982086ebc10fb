"""What one column's cells mean: which are missing, which are the same, and which are numbers."""

import math
import re
from functools import cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, ConfigDict

from habos_core.errors import InputError
from habos_core.methods.encoding.items import category_text
from habos_core.tables.files.cells import Cells, matches
from habos_core.tables.files.options import MISSING_MARKERS
from habos_core.tables.files.text import GROUPED, MAX_LABEL, NUMBER, fold, plain_number, tidy
from habos_core.tables.schema.years import years

Decimal = Literal[".", ","]

SIGN = r"[A-Z]{0,2}\$|[€£¥₹%]"
_PAD = f"(?:[ \t\xa0+\u2212-]|{SIGN})*"
_DIGIT, _MARK, _GAP = "[0-9\uff10-\uff19]", "[.,\uff0e]", "[ '\xa0\u202f]"
# Whatever may be a number, in any locale.
FIGURE = rf"{_PAD}{_MARK}?{_DIGIT}(?:{_DIGIT}|{_MARK}|{_GAP}\d\d\d)*(?:[eE][+-]\d{{1,3}})?{_PAD}"
# What may follow a number as its unit: kg, °C, km/h, mg/100ml, m2, sq. ft., or an inch sign.
UNIT = r'(?:[a-zA-Zµμ°Ωà-ÿа-яА-Я一-龥]{1,12}(?:\.? ?[a-z]{1,3}|/\w{1,6})?[23²³]?\.?|")'
CURRENCY = r"(?i:usd|eur|gbp|chf|jpy|cny|cad|aud|inr|sek|nok|dkk|pln|rs|kr)"  # these come first
ACCOUNTING = (
    r"^ *([$€£¥₹]?) *(?:\(([^()-]*\d[^()-]*)\)|([^()-]*\d[^()-]*)-)( ?[$€£¥₹%]?) *$",
    r"-\1\2\3\4",
)
PLAIN = r"-?\d+(?:\.\d+)?"
_ONE_GROUP = r"-?[1-9]\d{0,2}[.,]\d{3}"


class Spelling(BaseModel):
    """Each cell is read alone, so a row means the same whatever rows stand beside it."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    missing: tuple[str, ...] = MISSING_MARKERS  # besides a blank
    codes: tuple[str, ...] = ()  # numbers that stand for no answer in this column, such as 999
    decimal: Decimal | None = None  # in a column of numbers
    is_percent_fraction: bool = False  # 37.3% is 0.373, as in a workbook, and not 37.3
    has_accounting_signs: bool = False  # (60.10) and 60.10- are negative
    unit: str | None = None  # it may stand beside each number, and is then left out
    date_format: str | None = None  # of dates that are measured, in years
    keep_case: bool = False
    keep_numbers: bool = False  # 3.10 is not 3.1

    @property
    def markers(self) -> tuple[str, ...]:
        return self.missing + self.codes

    def shown(self, cells: Cells) -> list[str | None]:
        """Each value as it is shown; None if it is missing."""
        decimal, markers = None if cells.is_numeric else self.decimal, _folded(self.markers)
        shown: list[str | None] = []
        for text in map(tidy, cells.texts.to_pylist()):
            plain = plain_number(text, decimal)
            is_missing = plain.casefold() in markers or (self.unit and self.key(text) in markers)
            shown.append(None if is_missing else text if self.keep_numbers else plain)
        return shown

    def plain(self, text: str) -> str:
        """A value that the user has typed, as a cell of this column is shown."""
        return text if self.keep_numbers else plain_number(text, self.decimal)

    def key(self, shown: str) -> str:
        """Equal for values that are the same."""
        is_signed = self.has_accounting_signs and shown.endswith((")", "-"))
        if self.unit or is_signed or (self.is_percent_fraction and shown.endswith("%")):
            bare = shown
            for pattern, replacement in self._respellings() if len(shown) <= MAX_LABEL else ():
                bare = re.sub(pattern, replacement, bare)
            number = self._number(bare)
            shown = shown if math.isnan(number) else category_text(number)
        return shown if self.keep_case else shown.casefold()

    def is_missing(self, cells: Cells) -> np.ndarray:
        """For each value, without a loop over them."""
        if cells.is_numeric:
            return np.isin(cells.values.to_numpy(), _numbers_among(self.markers))
        return matches(cells.values, _pattern(self.markers))

    def numbers(self, cells: Cells) -> np.ndarray:
        """Each value as a float, without its currency sign; NaN if it is none."""
        if self.date_format:
            return np.where(self.is_missing(cells), np.nan, years(cells.texts, self.date_format))
        if cells.is_numeric:
            numbers = cells.values.to_numpy().astype(float)
        else:
            texts, numbers = cells.values, np.full(len(cells.values), np.nan)
            mark = self.decimal or "."
            pattern = rf"-?\d+(?:[{mark}]\d+)?(?:[eE][+-]\d{{1,3}})?"
            is_plain = matches(texts, pattern)
            if not is_plain.all() and (bare := self.bare(texts)) is not texts:
                is_plain = matches(texts := bare, pattern)
            plain = texts.filter(is_plain)
            plain = pc.replace_substring(plain, ",", ".") if mark == "," else plain
            numbers[is_plain] = plain.cast(pa.float64()).to_numpy()
            if len(others := np.flatnonzero(~is_plain)):
                others = others[matches(texts.take(others), FIGURE)]
                numbers[others] = [*map(self._number, texts.take(others).to_pylist())]
        for marker in (np.inf, -np.inf, *_numbers_among(self.markers)):
            numbers[numbers == marker] = np.nan
        return numbers

    def bare(self, texts: pa.Array) -> pa.Array:
        """Without the column's unit, and with a leading minus for a negative number."""
        for pattern, replacement in self._respellings():
            if pc.any(pc.match_substring_regex(texts, pattern)).as_py():  # far quicker
                texts = pc.replace_substring_regex(texts, pattern, replacement)
        return texts

    def _respellings(self) -> list[tuple[str, str]]:
        respellings = [ACCOUNTING] if self.has_accounting_signs else []
        if not self.unit:
            return respellings
        unit = re.escape(self.unit)
        after, before = rf"(?i)(\d) ?{unit}s?\.?([-) ]*)$", rf"(?i)^([-( ]*){unit}\.? ?([-(\d])"
        return [(after, r"\1\2"), (before, r"\1\2"), *respellings]

    def _number(self, text: str) -> float:
        if len(text) > MAX_LABEL:
            return math.nan
        plain = plain_number(_without_sign(text), self.decimal or ".")
        if not NUMBER.fullmatch(plain):
            return math.nan
        # An exponent gives the very float that a workbook holds, which a division may miss.
        return float(
            plain + "e-2" * (self.is_percent_fraction and "%" in text and "e" not in plain)
        )


def decimal_mark(column: str, figures: pa.Array, separator: str | None) -> Decimal:
    """From a number that can be read one way only; failing that, from the file's separator."""
    if separator != ";" and matches(figures, PLAIN).all():
        return "."
    is_plain, is_doubtful = matches(figures, r"-?\d+(?:[.,]\d+)?"), matches(figures, _ONE_GROUP)
    plain = figures.filter(is_plain & ~is_doubtful)
    marks = {mark for mark in ".," if matches(plain, rf"-?\d+[{mark}]\d+").any()}
    doubtful = figures.filter(is_doubtful).to_pylist()
    for text in map(_without_sign, figures.filter(~is_plain).to_pylist()):
        grouped = GROUPED.fullmatch(text)
        if not grouped:
            marks |= {mark for mark in ".," if text.count(mark) == 1}
        elif grouped["fraction"]:
            marks.add(grouped["fraction"][0])
        elif grouped[1] in ".,":
            marks |= {".,".replace(grouped[1], "")} if grouped[2] else set()
            doubtful.append(text)
    if marks and (len(marks) == 1 or not doubtful):
        return "," if "," in marks else "."
    doubtful.sort()
    if not doubtful or separator in (None, ",") or ("." in doubtful[0] and separator != ";"):
        return "."
    if len(doubtful) == len(figures):  # either reading keeps their order
        return "," if "," in doubtful[0] else "."
    raise InputError(
        f"in column {column!r}, {doubtful[0]!r} may be a fraction or a number of thousands. "
        "Give the decimal mark with --decimal"
    )


def _without_sign(text: str) -> str:
    return re.sub(rf" ?(?:{SIGN}) ?", "", tidy(text))


@cache
def _folded(markers: tuple[str, ...]) -> frozenset[str]:
    return frozenset({"", *map(fold, markers)})


@cache
def _numbers_among(markers: tuple[str, ...]) -> list[float]:
    return [float(text) for text in _folded(markers) if NUMBER.fullmatch(text)]


@cache
def _pattern(markers: tuple[str, ...]) -> str:
    choices = [
        re.escape(text).replace(r"\.", "[.,]") + ("0*" if "." in text else "(?:[.,]0+)?")
        if NUMBER.fullmatch(text)
        else re.escape(text)
        for text in sorted(_folded(markers))
    ]
    return rf"[\s\xa0]*(?i:{'|'.join(choices)})[\s\xa0]*"

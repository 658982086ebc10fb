"""Makes cells that mean the same read the same: spaces, case, numbers and missing markers."""

import re
import string
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from habos_core.encoding.items import category_text
from habos_core.errors import InputError
from habos_core.io.options import MISSING_MARKERS, Reading
from habos_core.io.source import Source, as_categorical, listed

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]\d{1,3})?", re.ASCII)
NUMBER_LIKE = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]\d{1,3})?", re.ASCII)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(\1\d{3})*(?P<fraction>(?!\1)[.,]\d+)?")
DASHES = {"-", "--", ".", "\N{EN DASH}", "\N{EM DASH}"}  # missing among numbers, else answers
INVISIBLE = {0xFEFF: None, 0x200B: None, 0x2212: "-"}
# As East Asian keyboards type digits and letters. Their punctuation is left as it is.
FULL_WIDTH = {ord(plain) + 0xFEE0: plain for plain in string.ascii_letters + string.digits + "."}
RESPELT = INVISIBLE | FULL_WIDTH


def tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(RESPELT))
    return " ".join(text.split())


def fold(text: str) -> str:
    """Names and values match when this is equal."""
    return plain_number(tidy(text)).casefold()


def plain_number(text: str, decimal: str | None = None) -> str:
    """A number in its shortest form; other text as it is. Codes such as 007 keep their zeros."""
    number = re.sub(r"^([+-]?\d+),0{1,2}$", r"\1", text) if "," in text else text
    if decimal:
        if (grouped := GROUPED.fullmatch(number)) and grouped[1] != decimal:
            number = number.replace(grouped[1], "")
        number = number.replace(decimal, ".")
    if not NUMBER.fullmatch(number):
        return text
    if "e" in number.lower():
        return category_text(float(number))
    whole, _, fraction = number.lstrip("+").partition(".")
    whole += "0" if whole in ("", "-") else ""
    number = f"{whole}.{fraction}".rstrip("0").rstrip(".")
    return "0" if number == "-0" else number


def numbers_of(cells: pd.Series) -> pd.Series:
    """A cleaned column as floats, with NaN where a cell is no number."""
    values = [float(text) if NUMBER.fullmatch(text) else np.nan for text in cells.cat.categories]
    return pd.Series(np.array([*values, np.nan])[cells.cat.codes], cells.index)


def clean(source: Source, reading: Reading) -> pd.DataFrame:
    markers = MISSING_MARKERS if reading.missing is None else reading.missing
    blank = {"", *map(fold, markers)}
    missing: Counter[str] = Counter()
    table, respelled, with_comma = {}, [], []
    for name, cells in source.written.items():
        codes = cells.cat.codes.to_numpy()
        counts = np.bincount(codes[codes >= 0], minlength=len(cells.cat.categories)).tolist()
        texts = [tidy(text) for text in cells.cat.categories]
        answers = {text for text in texts if text.casefold() not in blank} - DASHES
        numeric = sorted(text for text in answers if _looks_numeric(text))
        decimal = None
        if numeric and len(numeric) >= 0.75 * len(answers):
            decimal = reading.decimal or _decimal_mark(str(name), numeric, source.separator)
            with_comma += [name] if decimal == "," else []
        dashes = DASHES if reading.missing is None and 0 < len(answers) == len(numeric) else set()
        texts = [plain_number(text, decimal) for text in texts]
        keys = texts if reading.keep_case else [text.casefold() for text in texts]
        spellings: Counter[tuple[str, str]] = Counter()
        for key, text, count in zip(keys, texts, counts, strict=True):
            if text.casefold() in blank or text in dashes:
                missing[text] += count
            else:
                spellings[key, text] += count
        usual = dict(sorted(spellings, key=lambda spelling: (spellings[spelling], spelling)))
        respelled += [name] if len(usual) < len(spellings) else []
        table[name] = as_categorical(codes, [usual.get(key) for key in keys])
    if missing:
        found = ", ".join(f"{text or 'blank'} ({count:,})" for text, count in missing.items())
        source.notes.append(f"Missing cells: {found}. (--missing)")
    if respelled:
        source.notes.append(
            f"Merged values that differ in case in {listed(respelled)}. (--keep-case)"
        )
    if with_comma:
        source.notes.append(f"Read commas as decimal marks in {listed(with_comma)}. (--decimal)")
    return pd.DataFrame(table, index=source.written.index)


def _looks_numeric(text: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(text) or GROUPED.fullmatch(text))


def _decimal_mark(column: str, numbers: list[str], separator: str | None) -> str:
    """From a number that can be read one way only; failing that, from the file's separator."""
    doubtful, marks = [], set()
    for text in numbers:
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
    if not doubtful or separator in (None, ",") or ("." in doubtful[0] and separator != ";"):
        return "."
    if len(doubtful) == len(numbers):  # either reading keeps their order
        return "," if "," in doubtful[0] else "."
    raise InputError(
        f"in column {column!r}, {doubtful[0]!r} may be a fraction or a number of thousands. "
        "Give the decimal mark with --decimal"
    )

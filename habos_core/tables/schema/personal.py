"""Recognises columns that name or describe a person, however often their values repeat."""

import re
from statistics import fmean

import numpy as np
import pyarrow.compute as pc

from habos_core.tables.files.cells import as_texts, matches
from habos_core.tables.files.text import DATE, shortened
from habos_core.tables.schema.codebook import WRITTEN_IN
from habos_core.tables.schema.values import (
    FEW_CATEGORIES,
    FEW_ROWS,
    MIN_ROWS_TO_JUDGE,
    ColumnValues,
)

EMAIL = r".*[^\s@]@[^\s@]+\.[a-zA-Z]{2}.*"
# Numbers of accounts, cards and computers look the same, and say as much.
PHONE = (
    r" *(?:\+\d(?:[ ()./-]*\d){7,}|(?:\(\d|0\d)(?:[ ()/-]*\d){7,}"
    r"|\d{1,4}(?:[./-]\d{1,4}){1,3}[./-]\d{4}|[12]?\d?\d(?:\.[12]?\d?\d){3}|\d\d(?:\.\d\d){4}"
    r"|\d{2,4}(?: \d{2,4}){1,4} (?:\d\d|\d{4}))(?: ?(?:x|ext\.?) ?\d+)? *"
)
_STREET = (
    r"(?:\b(?:street|st|road|rd|avenue|ave|av|lane|drive|rue|boulevard|calle|via|rua|ul)\b"
    r"|stra(?:ß|ss)e|str\.|weg\b|gasse|platz \d|straat|laan\b|gata|vej\b|ул\.|路|丁目)"
)
ADDRESS = rf"(?i:.*\d.* .*{_STREET}.*|.*{_STREET}.*\d.*|\d+ .*{_STREET}.*)"
# Letters and six digits or more that are not round; digits in groups, or with a check letter;
# a long hexadecimal key; an IBAN; the last digits of a card.
ACCOUNT = (
    r" *(?:[\w/.-]{0,12}[a-zA-Z#*][\w/.-]{0,12}\d{3,}(?:[1-9]00|\d[1-9]0|\d\d[1-9])(?:\D[\w-]*)?"
    r"|[A-Z]{2,8}(?:[ /-]\d{3,}){2,}|[A-Z]{2,8} \d{7,}|\d{7,}-?[A-Z]{1,2}"
    r"|(?:\d+-){2,4}\d{5,}|(?:\d+-){1,3}\d{5,}(?:-\d+)+|\d{15,99}|[a-f]{0,9}\d[\da-f-]{22,63}"
    r"|[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?|[*xX][*xX -]{3,}\d{4}) *"
)
SHAPES = {
    "e-mail addresses": EMAIL,
    "phone numbers or the like": rf"{PHONE}|\d{{3}}-\d{{4}}",  # one such alone may be a band
    "addresses": ADDRESS,
    "account numbers": ACCOUNT,
}
NAMES, BY_NAME, PER_PERSON = "names", "personal, by its name", "one value for each person"
LIKE_NAMES = "capitalised words, about equally frequent"
PERSONAL = (*SHAPES, NAMES, LIKE_NAMES, BY_NAME, PER_PERSON)
PERSONAL_NAME = re.compile(
    r"(?i)(^|[\W_])((first|last|full|given|family|sur|user|nick|vor|nach)[\W_]?name|prénom"
    r"|apellidos?|cognome|姓名|氏名|фамилия|фио)([\W_]|$)"
    r"|^(your|contact|home)?[\W_]?((cell)?phone|tel|mobile?|handy|t[eé]l[eé](fon|phone)o?|address"
    r"|adresse|anschrift|dirección)([\W_]?(number|nummer|no|nr))?\W*$"
    r"|^(account|acct|customer|client|kunden|konto)[\W_]?(number|nummer|num|no|nr)\W*$"
)
ANY_NAME = re.compile(r"(?i)(^|[\W_])(name|nom|nombre|nome|naam|navn|namn|имя)\W*$")
# No shape tells Anna from Lyon. A few of the commonest given names give a whole column away.
GIVEN_NAMES = """
    ahmed aisha alex alexander ali alice amy ana andrea andreas anna anne antonio ben bob carlos
    carmen carol chris clara daniel dave david elena elizabeth emily emma eva fatima felix francesco
    giulia hannah hans ivan james jan jane jean jennifer jessica john jonas jose josé juan julia
    laura lena leon linda lisa lucas luis lukas marco maria maría marie mark marta mary max mia
    michael mohammed muhammad nina noah olga oliver olivia omar paul pedro peter pierre priya robert
    sara sarah sofia sophie susan thomas tom wei william yuki
"""
WRITE_IN_NAME = re.compile(
    r"(?i)_text$|specify|open-ended|[ck]omm?ent|feedback|remark|merkung|anything else"
    r"|(: |\[|_|^)other\]?$"
)
MANY_ROWS = 10  # a long text that so many rows share is a label, and not what one person wrote
MAX_OPTION_WORDS = 250  # no question lists options that are so long in all
MAX_TO_MATCH = 10_000


def personal_details(column: ColumnValues) -> str | None:
    """What a column holds, if that tells who a row is."""
    if column.cells.declared == "ordinal":
        return None
    if PERSONAL_NAME.search(column.heading) and (
        column.n_distinct > FEW_CATEGORIES or _is_rare(column)
    ):
        is_amount = len(column.amounts) and column.amounts[len(column.amounts) // 2] < 1e5
        return None if is_amount else BY_NAME
    is_number = len(column.amounts) and not (column.is_whole and column.amounts[-1] > 1e6)
    if column.cells.is_numeric or is_number:
        return None
    if column.n_distinct > max(MAX_TO_MATCH, 0.9 * column.answers):
        return None  # too slow to match, and set aside in any case
    for holds, shape in SHAPES.items():
        if column.share_matching(shape) >= 0.5 > column.share_matching(DATE):
            return holds
    return None if column.spelling.decimal else _names(column)


def same_people(columns: list[ColumnValues], personal: list[ColumnValues]) -> dict[str, str]:
    """The columns that have one value for each person, each with the column that names them."""
    return {
        column.name: known.name
        for column in columns
        for known in personal
        if FEW_ROWS < column.n_distinct == known.n_distinct < known.answers
        and column.determines(known)
    }


def _is_rare(column: ColumnValues) -> bool:
    return bool(np.median(column.counts) < FEW_ROWS)


def _names(column: ColumnValues) -> str | None:
    is_named = ANY_NAME.fullmatch(column.heading.strip()) or PERSONAL_NAME.search(column.heading)
    # People answer about equally often, while a few jobs or brands take most rows.
    evenness = column.answers**2 / (column.counts.astype(float) ** 2).sum()
    is_many = column.n_distinct > FEW_CATEGORIES if is_named else evenness > FEW_CATEGORIES
    if not (is_many or is_named or ANY_NAME.search(column.heading)):
        return None
    given = rf"(?i)(?:.*,)? *(?:{'|'.join(GIVEN_NAMES.split())})(?:[ \d].*)?"
    given += "|[王李张刘陈杨黄赵吴周김이박].{1,2}"  # family names, which come first there
    if (is_named and is_many) or column.share_matching(given) >= 0.2:
        return NAMES
    if not (is_many or is_named) or column.share_matching(r".*\S \S.*") < 0.9:
        return None
    words = (text.split() for text in column.texts.to_pylist())
    if fmean(1 < len(w) < 5 and w[0][0].isupper() and w[-1][0].isupper() for w in words) < 0.9:
        return None
    return NAMES if is_named else LIKE_NAMES


def free_text(column: ColumnValues) -> str | None:
    """Why a column of words is taken for what people wrote, and not for what they chose."""
    is_rare, rows, distinct = column.counts < FEW_ROWS, len(column.cells.codes), column.n_distinct
    rare_share = column.counts[is_rare].sum() / column.answers
    headings = (column.heading, shortened(column.question or ""))
    is_named = any(WRITE_IN_NAME.search(heading) for heading in headings)
    if is_named and distinct > 1 and (is_rare.mean() > 0.5 or distinct > 2 * FEW_CATEGORIES):
        return WRITTEN_IN
    is_seldom = column.answers < rows * (2 / 3 if distinct > FEW_CATEGORIES else 1 / 4)
    is_varied = distinct > 2 and is_rare.mean() > 0.7 and rare_share > 0.25
    if is_seldom and is_varied and not column.has_categories:
        return WRITTEN_IN
    is_headed = is_named and len(column.name.split()) < 4 and distinct > 2
    if column.answers < MIN_ROWS_TO_JUDGE or not (distinct > FEW_CATEGORIES or is_headed):
        return None
    is_long = (words := _words(column)) > 4
    if distinct <= MAX_TO_MATCH:
        is_long |= matches(column.texts, r".*\S \S+ [a-z]\S*")  # a short sentence, and not a name
    if is_long.mean() <= 0.5:
        return None
    is_list = words.sum() <= MAX_OPTION_WORDS or column.cells.declared == "labelled"
    is_common = column.counts[is_long & is_rare].sum() > rows / 10
    is_varied = (is_common or not is_list) and not _are_labels(column, is_long)
    return "long, and varied" if is_headed or is_varied else None


def _are_labels(column: ColumnValues, is_long: np.ndarray) -> bool:
    """Most rows share their long text with many others, and few rows hold a rare sentence."""
    counts = column.counts
    if counts[is_long & (counts >= MANY_ROWS)].sum() <= counts[is_long].sum() / 2:
        return False
    is_seldom = is_long & (counts < MANY_ROWS)
    is_product = matches(column.texts.filter(is_seldom), r"(?:[A-Z\d(+/-]\S* *)+(?:\S+ *)?")
    return bool(counts[is_seldom][~is_product].sum() <= counts[is_long].sum() / 10)


def _words(column: ColumnValues) -> np.ndarray:
    """Roughly, for each text. Scripts that take three bytes a letter do without spaces."""
    texts = pc.utf8_trim_whitespace(column.texts)
    letters, size = pc.utf8_length(texts).to_numpy(), pc.binary_length(texts).to_numpy()
    spaces = pc.count_substring(texts, " ").to_numpy()
    return np.asarray(np.where(size > 2.5 * letters, letters / 2, spaces + letters / 10))


def is_contact(texts: list[str]) -> np.ndarray:
    return matches(as_texts(texts), f"{EMAIL}|{PHONE}|{ACCOUNT}") & ~matches(as_texts(texts), DATE)

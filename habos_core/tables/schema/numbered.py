"""Finds an order in the numbers that labels hold: bands, numbered labels and open ends."""

import re
from itertools import pairwise

import numpy as np

from habos_core.tables.files.text import MAX_LABEL
from habos_core.tables.schema.codes import CODE, standing_apart
from habos_core.tables.schema.spelling import SIGN
from habos_core.tables.schema.values import ColumnValues
from habos_core.tables.schema.wordings import NEGATIVE, WORD, is_off_scale

# A sign, digits with any marks of thousands, a fraction, and the word that follows.
QUANTITY = re.compile(
    r"(^-|(?<=[^\d\s] )-|(?<=\()-)?([1-9]\d{0,2}(?:[.,' ]\d{3})+(?!\d)|\d+)([.,]\d+)? ?([^\W\d_]*)"
)
NUMBERED = re.compile(
    r"^[(\[]?(-?\d{1,3})(?![\d%+]|[.,]\d| ?[-\u2013] ?\d)|[(\[=-] ?(\d\d?)[)\]]?$"
)
# Only labels that mix their units need these. Times are in days.
UNITS = {
    r"k|tsd|thousand": 1e3,
    r"m|mio|millions?": 1e6,
    r"min\w*": 1 / 1440,
    r"h|hrs?|hours?|stunden?|heures?|horas?": 1 / 24,
    r"days?|tagen?|tag|jours?|d[ií]as?": 1,
    r"weeks?|wochen?|semaines?|semanas?": 7,
    r"months?|monat\w*|mois|mes(es)?": 365 / 12,
    r"years?|yrs?|jahr\w*|ans?|a[ñn]os?": 365,
}
MAX_UNNUMBERED_SHARE = 0.25  # of the rows; with more, such a label is too much to lose


def order_from_numbers(rows: dict[str, int]) -> list[str] | None:
    """The points among the labels, from low to high. `rows` says how often each was given."""
    labels = [label for label in rows if re.search(r"\d", label)]
    others = [label for label in rows if label not in labels]
    lowest = [label for label in others if NEGATIVE.fullmatch(label)][:1]
    lost = sum(rows[label] for label in others if label not in lowest)
    if len(others) > 2 or lost > MAX_UNNUMBERED_SHARE * sum(rows.values()):
        return None
    if len(labels) < 2 or all(re.fullmatch(r"-?[\d.]+", label) for label in labels):
        return None
    points = _numbered({label: rows[label] for label in labels}) or _bands(labels)
    return lowest + points if points else None


def _numbered(rows: dict[str, int]) -> list[str] | None:
    """As `1 Extremely well` and `Poor (5)`, without the likes of `99 No answer`."""
    found = {label: NUMBERED.search(label) for label in rows}
    labels = {float(match[1] or match[2]): label for label, match in found.items() if match}
    if len(labels) < len(rows) or len({_span(label)[2] for label in rows}) > 1:
        return None
    codes = standing_apart(np.sort([*labels]), lambda number: rows[labels[number]])
    numbers = sorted(labels.keys() - codes)
    return [labels[n] for n in numbers] if numbers[-1] - numbers[0] < 2 * len(numbers) else None


def _bands(labels: list[str]) -> list[str] | None:
    """As `Under 18`, `18-24` and `25+`. They must not overlap, or differ in what they count."""
    spans = {label: _span(label) for label in labels}
    units = {unit for _, _, unit in spans.values()}
    if units - {1e3, 1e6, None} and len(units - {None}) < 2:  # one unit, which some leave out
        spans = {k: (low / (u or 1), high / (u or 1), None) for k, (low, high, u) in spans.items()}
    order = sorted(labels, key=lambda label: (spans[label][:2], len(label), label))
    if spans[order[0]][:2] == spans[order[1]][:2]:  # "less than 1" comes before "1"
        order[:2] = order[1::-1]
    inner = order[1:-1]
    if any(spans[a][1] > spans[b][0] * (1 + 1e-9) + 1e-9 > 0 for a, b in pairwise(order)):
        return None
    if len({spans[label][:2] for label in inner}) < len(inner):
        return None
    ranges = [label for label in labels if spans[label][0] < spans[label][1]]
    wordings = {*map(_wording, inner + ranges)}
    is_counted = all(re.match(rf"(?:{SIGN})? ?\d", label) for label in inner or order)
    # "to" may be absent from a label of one number.
    is_alike = all(a <= b or b <= a for a in wordings for b in wordings)
    # A second number ends a range, which the 3 of "12pm-3pm" does not, and that of 2019-20 does.
    is_plain = all(
        len(QUANTITY.findall(label)) <= 1 + (low < high or low > 1900)
        for label, (low, high, _) in spans.items()
    )
    return order if is_alike and is_plain and (ranges or is_counted) else None


def _wording(label: str) -> frozenset[str]:
    """The stems of a label's words, but for the units of its numbers."""
    rest = QUANTITY.sub(lambda found: " " if _unit(found[4]) else f" {found[4]}", label)
    return frozenset(word[:3] for word in WORD.findall(re.sub(r"^\w[.)] ", "", rest.casefold())))


def _span(label: str) -> tuple[float, float, float | None]:
    """The least and the most that a label stands for, and the size of its last unit."""
    numbers, unit = list[float](), None
    for sign, whole, fraction, word in QUANTITY.findall(label)[:2][::-1]:
        number = float(sign + re.sub(r"\D", "", whole) + fraction.replace(",", "."))
        size = _unit(word)
        unit = unit or size
        # In "10-20k" the unit is that of both, but not in "500-1k".
        is_shared = unit and numbers and number * unit < numbers[0]
        numbers.append(number * (size or (unit if unit and is_shared else 1)))
    return numbers[-1], max(numbers), unit


def _unit(word: str) -> float | None:
    return next((size for name, size in UNITS.items() if re.fullmatch(name, word.casefold())), None)


def open_ends(column: ColumnValues) -> dict[str, float]:
    """Words at either end of a measurement, as `More than 40 years`, with the number for each."""
    values, ends = column.amounts, {}
    step = float(np.diff(values).min()) if len(values) > 1 else 1
    for text in sorted(column.word_rows):
        if len(text) > MAX_LABEL or len(QUANTITY.findall(text)) != 1 or is_off_scale(text):
            continue
        low, _, unit = _span(text)
        number = low if unit in (1e3, 1e6) else round(low / (unit or 1), 6)
        number /= 100 if "%" in text and column.spelling.is_percent_fraction else 1
        is_far = number > values[-1] + np.ptp(values) / 2 or number < 0 <= values[0]
        if is_far and CODE.fullmatch(f"{number:g}"):
            continue
        if number >= values[-1]:
            ends[text] = number + step * (number == values[-1])
        elif number <= values[:2].max():
            ends[text] = number - step * (number >= values[0])
    return {text: float(number) for text, number in ends.items()}

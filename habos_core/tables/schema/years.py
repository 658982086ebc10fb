"""Reads dates as years with a fraction, so that they can be clustered as a measurement."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

DAY_FIRST, MONTH_FIRST, DAY_NUMBERS = "day first", "month first", "day numbers"
START, DAYS_A_YEAR = pd.Timestamp("2000-01-01", tz="UTC"), 365.2425
START_IN_SPREADSHEETS = 36_526
CLOCK = r"(?i)[t ,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?[.\d]* *(?P<half>[ap]?).*"
# Patterns and their replacements, which together make "mar 1 2031" of "Sat, March 1, 2031".
PLAIN_SPELLING = [
    (CLOCK, ""),
    (r"^ *(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*", ""),
    (r"([a-z]{3})[a-z]*", r" \1 "),
    (r"^ *(\d{4})(\d\d)(\d\d) *$", r"\1 \2 \3"),
    (r"[^a-z\d]+", " "),
]
UNAMBIGUOUS = ["%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y"]
FORMATS = {
    DAY_FIRST: [*UNAMBIGUOUS, "%d %m %Y", "%d %m %y"],
    MONTH_FIRST: [*UNAMBIGUOUS, "%m %d %Y", "%m %d %y"],
}


def years(texts: pa.Array, date_format: str) -> np.ndarray:
    """NaN for what is no date. A workbook's dates come in ISO form, which is always read."""
    if date_format in FORMATS:
        days = _calendar_days(texts, FORMATS[date_format]) + _part_of_day(texts)
    elif date_format == DAY_NUMBERS:
        numbers = pd.to_numeric(texts.to_pandas().str.replace(",", "."), errors="coerce")
        days = numbers.to_numpy(float, na_value=np.nan) - START_IN_SPREADSHEETS
        days = np.where(np.isfinite(days), days, _days(texts, ["ISO8601"]))
    else:  # a model of format version 2 or 3 stores a format of strptime
        days = _days(texts, [date_format, "ISO8601"])
    return 2000 + days / DAYS_A_YEAR


def _days(texts: pa.Array, formats: list[str]) -> np.ndarray:
    """Since the start of 2000, by the first of the formats that fits."""
    written, days = pc.utf8_trim_whitespace(texts).to_pandas(), np.full(len(texts), np.nan)
    for each in formats:
        is_unread = np.isnan(days)
        dates = pd.to_datetime(written[is_unread], format=each, errors="coerce", utc=True)
        days[is_unread] = (dates - START) / pd.Timedelta(days=1)
    return days


def _calendar_days(texts: pa.Array, formats: list[str]) -> np.ndarray:
    """Many rows share a day, so each is parsed once."""
    days = pc.replace_substring_regex(texts, *PLAIN_SPELLING[0]).dictionary_encode()
    plain = pc.utf8_lower(pc.utf8_slice_codeunits(days.dictionary, 0, 100))
    for pattern, replacement in PLAIN_SPELLING[1:]:
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    return _days(plain, formats)[days.indices.to_numpy()]


def _part_of_day(texts: pa.Array) -> np.ndarray:
    """By the clock as it is written, whatever its time zone."""
    *clock, half = (each.fill_null("") for each in pc.extract_regex(texts, CLOCK).flatten())
    hour, minute, second = (pc.utf8_lpad(each, 1, "0").cast("float64").to_numpy() for each in clock)
    half = pc.utf8_lower(half).to_numpy(zero_copy_only=False)
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    return np.asarray((hour + minute / 60 + second / 3600) / 24)

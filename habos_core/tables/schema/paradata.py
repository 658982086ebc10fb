"""Paradata: columns about the response and not the respondent, which survey tools add."""

import re
from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import groupby, takewhile

import numpy as np
import pandas as pd

from habos_core.tables.files.text import TIME, shortened
from habos_core.tables.schema.choices import find_options
from habos_core.tables.schema.schema import Column
from habos_core.tables.schema.typed import typed
from habos_core.tables.schema.values import (
    FEW_ROWS,
    MAX_BANDS,
    MAX_POINTS,
    MIN_ROWS_TO_JUDGE,
    ColumnValues,
)

# Names are compared in lower case, without spaces and punctuation.
TELLING = re.compile(
    r"timestamp|(response|collector|submission|session|network)(id|set|type|time|date)"
    r"|ipaddr(ess)?|useragent|durationinseconds|(recorded|submit)date(utc)?|submittedat"
    r"|date(submitted|stamp|lastaction)|(completion|lastmodified|interview)time"
    r"|recipient(firstname|lastname|email)|external(data)?reference|distributionchannel"
    r"|lastpage|letzteseite|dernièrepage|últimapágina|startlanguage|startsprache|languededépart"
    r"|location(latitude|longitude|accuracy)|customdata\d*|ref(err?er)?url|deviceid"
    r"|(redcap)?survey(identifier|timestamp)|redcap[a-z]+|q(recaptcha|relevantid|ballotbox).*"
    r"|.*(firstclick|lastclick|pagesubmit|clickcount|(displayorder|metainfo).*)"
    r"|(group|question)time.+|gesamtzeit|tempstotal|fertigstellungszeit|validationstatus"
)
# Any table may have these, so they count only beside telling names.
DOUBTFUL = re.compile(
    r"(start|end)(ed)?(date|time)?(utc)?|(date|time)(started|created|modified)?|status|progress"
    r"|finished|seed|duration|(total)?time(taken)?|token|(user)?language|(first|last|user)?name"
    r"|email(address)?|ip|referr?er|latitude|longitude|(respondent|record)?id|uuid|index|version"
    r"|repeat(instrument|instance)|(total)?(points|score)|(quiz)?feedback|submittedby|ending"
)
# What a tool writes into doubtful columns: addresses, "anonymous", and marks such as 3 / 5.
TELLING_VALUES = r"(?i)\S+@\S+|an[oó]n[iy]m\w*|\d+(?:\.\d+){3}|[\d.]+ / \d+"
# In an export these stand among the answers: the state of a form, and a question's marks or timing.
SCATTERED = re.compile(
    r"(?i:.+_timestamp|event name|(points|feedback) - .+|.+ \[(score|feedback)\])|\w*\dTime\b.*"
)
FORM_STATE = re.compile(r"(?i).+_complete|complete\?(_\d+)?")
TIME_NAME = re.compile(
    r"(?i)tim(e|ing)|zeit|dauer|dura[tcç]|durée|t[ie]e?mp[os]|tijd|se[ckg][uo]nd|время"
)
# What a tool notes of the respondent's computer, alike in every language.
DEVICES = (
    r"(?i) *(?:chrome|firefox|safari|edge|opera|mozilla|windows|mac ?os|linux|android|ios|ipad"
    r"|iphone|desktop|mobile?|tablet)\b.*|\d{3,4} ?x ?\d{3,4}"
)
MAX_PAGE_SECONDS = 600
MAX_STANDARD_ERRORS = 4
ROWS_TO_TRY = 100  # most columns that are no shuffle show it in so many
BY_NAME, BESIDE = "its name", "it stands among a survey tool's columns"


def find_paradata(
    columns: list[ColumnValues], aside: Container[str], answers: Container[str]
) -> dict[str, str]:
    """With the reason for each. `answers` are the scales and tick boxes that show a survey.

    Columns that are `aside` in any case, such as empty ones, break no run.
    """
    stamps = [c.name for c in columns if c.name in aside and c.answers and _is_timestamp(c)]
    is_survey = any(column.name in answers for column in columns)
    beside = _beside_timestamps(columns, aside, stamps) if stamps and is_survey else ()
    found = dict.fromkeys(beside, BESIDE)
    listing = [c.name for c in columns if c.name in answers and _lists_a_shuffle(c)]
    found |= dict.fromkeys([*_display_orders(columns), *listing], "a shuffle in each row")
    found |= _page_times(columns, aside, answers, int(bool(stamps)) + is_survey)
    return found | dict.fromkeys(_named(columns, aside), BY_NAME)


def _named(columns: list[ColumnValues], aside: Container[str]) -> list[str]:
    found = []
    for run in runs(columns, lambda c: c.name in aside or _is(TELLING, c) or _is(DOUBTFUL, c)):
        if telling := [column for column in run if _is(TELLING, column)]:
            # A timestamp alone vouches for little: logs have one, and their status is data.
            is_export = len(telling) > 1 or any(_vouches(c) for c in run if _is(DOUBTFUL, c))
            found += [column.name for column in (run if is_export else telling)]
    if not found and not _ends_a_form(columns[-1:]):
        return []
    is_scattered = SCATTERED.fullmatch, FORM_STATE.fullmatch
    return found + [c.name for c in columns if any(test(c.heading) for test in is_scattered)]


def runs(
    columns: list[ColumnValues], belongs: Callable[[ColumnValues], object]
) -> list[list[ColumnValues]]:
    """The unbroken runs of neighbours that belong."""
    return [[*run] for is_in, run in groupby(columns, lambda c: bool(belongs(c))) if is_in]


def _beside_timestamps(
    columns: list[ColumnValues], aside: Container[str], stamps: list[str]
) -> Iterator[str]:
    """Constants, devices and durations; and what is known of those who left at once."""

    def is_noted(column: ColumnValues) -> bool:
        is_duration = len(column.amounts) > MAX_POINTS and TIME_NAME.search(column.heading)
        return bool(
            column.name in aside
            or is_constant(column)
            or (is_duration and len(column.name.split()) < 5)
            or (column.is_few and column.share_matching(DEVICES) > 0.5 and "?" not in column.name)
        )

    for run in runs(columns, is_noted):
        if any(column.name in stamps for column in run):
            yield from (column.name for column in run)
    first = next(place for place, column in enumerate(columns) if column.name in stamps)
    if 0 < first < len(columns) / 3:
        has_left = np.ones(len(columns[0].cells.codes), bool)
        for column in columns[first:]:
            if column.name not in aside and not is_noted(column):
                has_left &= ~column.cells.spread(column.is_answer, False)
        if has_left.sum() >= max(FEW_ROWS, 0.02 * len(has_left)):
            yield from (c.name for c in columns[:first] if c.answers == len(has_left))


def is_constant(column: ColumnValues) -> bool:
    return column.n_distinct == 1 and column.answers == len(column.cells.codes) >= MIN_ROWS_TO_JUDGE


def _page_times(
    columns: list[ColumnValues],
    aside: Container[str],
    answers: Container[str],
    signs_of_export: int,
) -> dict[str, str]:
    """Numbered columns of positive amounts, and the totals and states that tools put after them."""

    def stem(place: int) -> str | None:
        values, name = columns[place].amounts, columns[place].name
        return re.sub(r"\d+", "0", name) if len(values) > MAX_POINTS and values[0] > 0 else None

    found: dict[str, str] = {}
    for name, group in groupby(range(len(columns)), stem):
        places = [*group]
        if not name or len(places) < 3 or not (signs_of_export or TIME_NAME.search(name)):
            continue
        times = np.column_stack([columns[place].row_numbers for place in places])
        median, total = np.nanmedian(times), np.log1p(np.nansum(times, axis=1))
        trailing = [*takewhile(partial(_follows, total, aside, answers), columns[places[-1] + 1 :])]
        is_skewed = np.nanmean(times) > 1.1 * median
        signs = signs_of_export + 2 * bool(TIME_NAME.search(name)) + bool(trailing)
        if signs + (is_skewed and median <= MAX_PAGE_SECONDS) >= 4:
            found |= {columns[place].name: "the times spent on pages" for place in places}
            found |= {column.name: BESIDE for column in trailing}
    return found


def _follows(
    log_total: np.ndarray, aside: Container[str], answers: Container[str], column: ColumnValues
) -> bool:
    """Whether a column says little, or is worked out from the total time."""
    if column.name in aside or _is(TELLING, column) or _is(DOUBTFUL, column):
        return True
    if column.name in answers and not TIME_NAME.search(column.heading):
        return bool(column.spelling.decimal and column.counts.max() > 0.7 * column.answers)
    if not len(column.amounts) or column.amounts[0] < 0:
        return is_constant(column)
    if column.counts.max() > 0.6 * column.answers or TIME_NAME.search(column.heading):
        return True
    return bool(abs(pd.Series(np.log1p(column.row_numbers)).corr(pd.Series(log_total))) > 0.7)


def _display_orders(columns: list[ColumnValues]) -> Iterator[str]:
    """Neighbours with the same labels, no two of which hold the same one in any row."""

    def labels(column: ColumnValues) -> list[str]:
        return column.levels if column.is_few and 2 < column.n_distinct <= MAX_BANDS else []

    for levels, group in groupby(columns, labels):
        run, size = [*group], len(levels)
        if not 0 < size <= len(run):
            continue
        places = [column.row_levels(levels) for column in run]
        # Where each row was shown only some of the options, there are more columns than places.
        windows = [slice(None), *(slice(n, n + size) for n in range(len(run) - size + 1))]
        heads = np.array([column[:ROWS_TO_TRY] for column in places])
        for window in windows:
            if _all_differ(heads[window]) and _is_shuffle(np.array(places[window])):
                yield from (column.name for column in run[window])


def _lists_a_shuffle(column: ColumnValues) -> bool:
    """In one cell, as `3|1|2`. Options in words are more likely a ranking that shows no favour."""
    is_numbered = column.name.endswith("_DO") or column.share_matching(r"\d+(?:\D\d+){2,}") > 0.9
    if not is_numbered or not (found := find_options(column)) or not found.is_ranking:
        return False
    ranking = Column(
        name="", kind="multi", levels=found.options, separator=found.separator, is_ranking=True
    )
    ranks = typed([ranking], [column.cells], len(column.cells.codes)).table
    return _is_shuffle(np.array([cells.cat.codes for _, cells in ranks.items()]))


def _all_differ(places: np.ndarray) -> bool:
    rising = np.sort(places, axis=0)
    return not ((rising[1:] == rising[:-1]) & (rising[1:] >= 0)).any()


def _is_shuffle(places: np.ndarray) -> bool:
    """A ranking also uses each place once in a row, but favours some options, or pairs of them."""
    if not _all_differ(places):
        return False
    shown = np.where(places < 0, np.nan, places).T[(places >= 0).sum(axis=0) > 1]
    if len(shown) < 2 * MIN_ROWS_TO_JUDGE:
        return False
    centred = np.nan_to_num((shown - np.nanmean(shown)) / np.nanstd(shown))
    products = (centred.T @ centred)[np.triu_indices(len(places), 1)]
    gaps = np.concatenate([centred.sum(axis=0), products - products.mean()])
    return bool(np.abs(gaps).max() < MAX_STANDARD_ERRORS * np.sqrt(len(shown)))


def _is_timestamp(column: ColumnValues) -> bool:
    return column.share_matching(f"(?i).*{TIME}") >= 0.8


def _is(names: re.Pattern[str], column: ColumnValues) -> bool:
    """A heading may join a code and a text, as in `seed. Seed`."""
    texts = (column.heading, column.heading.partition(". ")[0], shortened(column.question or ""))
    return any(names.fullmatch(re.sub(r"[\W_]", "", text.casefold())) for text in texts if text)


def _vouches(column: ColumnValues) -> bool:
    return bool(column.answers) and (
        _is_timestamp(column) or column.share_matching(TELLING_VALUES) >= 0.8
    )


def _ends_a_form(last: list[ColumnValues]) -> bool:
    """A form's state is 0, 1 or 2, or those in words. A plain yes or no is an answer."""
    states = [c.levels for c in last if FORM_STATE.fullmatch(c.heading) and c.is_few]
    return any({"2", "Complete"}.intersection(levels) and len(levels) <= 3 for levels in states)

"""Columns about the response and not the respondent, which survey tools add to an export."""

import re
from itertools import groupby

import numpy as np

from habos_core.io.text import DATE, TIME
from habos_core.schema.evidence import Evidence

# Names are compared in lower case, without spaces and punctuation.
TELLING = re.compile(
    r"timestamp|(response|collector|submission)(id|set|type|time)|ipaddr(ess)?|durationinseconds"
    r"|(recorded|submit)date(utc)?|date(submitted|stamp|lastaction)|(completion|lastmodified|interview)time"
    r"|recipient(firstname|lastname|email)|external(data)?reference|distributionchannel|lastpage"
    r"|startlanguage|location(latitude|longitude|accuracy)|customdata\d*|ref(errer)?url"
    r"|(redcap)?survey(identifier|timestamp)|redcap[a-z]+|q(recaptcha|relevantid|ballotbox).*"
    r"|.*(firstclick|lastclick|pagesubmit|clickcount|(displayorder|metainfo).*)"
    r"|(group|question)time.+|networkid|submittedat"
)
# Any table may have these, so they count only beside telling names.
DOUBTFUL = re.compile(
    r"(start|end)(ed)?(date|time)?(utc)?|date(started|created|modified)?|status|progress|finished|seed"
    r"|duration|(total)?time(taken)?|token|(user)?language|(first|last|user)?name|email(address)?|id"
    r"|(respondent|record)id|eventname|repeat(instrument|instance)|(total)?(points|score)"
    r"|(quiz)?feedback|uuid|index|version"
)
FORM_STATUS = re.compile(r"(?i).+_(complete|timestamp)|complete\?(_\d+)?")
WEIGHT_NAME = re.compile(r"(?i)(.*[\W_]|p|samp(le|ling)?|survey|final)?(weights?|wt|wgt|wght)\d*")
SURVEY_WEIGHT_NAME = re.compile(r"(?i)(p|samp(le|ling)?|survey|final|design|case|post)[\W_]?w.*")


def find_bookkeeping(columns: list[Evidence]) -> list[str]:
    found = []
    for is_candidate, group in groupby(
        columns, lambda own: _is(TELLING, own) or _is(DOUBTFUL, own)
    ):
        run = list(group) if is_candidate else []
        if telling := [own for own in run if _is(TELLING, own)]:
            # A timestamp alone vouches for little: logs have one, and their status is data.
            is_export = len(telling) > 1 or any(
                _holds_times(own) and own is not telling[0] for own in run
            )
            found += [own.name for own in (run if is_export else telling)]
    is_export = bool(found) or any(_plain(own.name) == "recordid" for own in columns[:1])
    return found + [own.name for own in columns if is_export and FORM_STATUS.fullmatch(own.name)]


def may_be_weight(own: Evidence) -> bool:
    if not WEIGHT_NAME.fullmatch(own.name) or not own.spelling.decimal:
        return False
    return bool(own.answers == len(own.cells.codes) and (own.numbers >= 0).all())


def is_surely_weight(own: Evidence) -> bool:
    """A survey weight has a mean of 1, or says what it is. A body's weight does neither."""
    mean = np.average(own.numbers, weights=own.cells.counts)
    return bool(0.5 < mean < 2 or SURVEY_WEIGHT_NAME.fullmatch(own.name))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _is(names: re.Pattern[str], own: Evidence) -> bool:
    return any(names.fullmatch(_plain(text)) for text in (own.name, own.question) if text)


def _holds_times(own: Evidence) -> bool:
    return bool(own.answers and min(map(own.share_matching, (DATE, f"(?i).*{TIME}"))) >= 0.8)

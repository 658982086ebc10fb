"""The usual English wordings of rating scales and tick boxes, and answers that are off a scale."""

import re
from functools import lru_cache

from habos_core.tables.files.text import shortened

OFF_SCALE = re.compile(
    r"(i |i'm |i am )?((do not|don't|dont) know|dk|(not sure|unsure)|no (opinion|answer|response)"
    r"|n/?a|not applicable|(does not|doesn't) apply|(cannot|can't) (say|choose|judge)|refus(ed|al)"
    r"|(prefer|would rather|rather) not( to)? (say|answer)|declined?( to answer)?|skipped|missing"
    r"|not (asked|answered)|weiß nicht|weiss nicht|keine (angabe|antwort)|(je )?ne sai[st] pas|nsp"
    r"|no (lo )?(sabe|sé|contesta)|ns/nc|non so|não sei|weet (ik |het )?niet|vet (ikke|inte|ej))"
    r"( ?[/(,-].*| or .*)?|.*\(n/?a\)"
)
# A scale has one word, or a word and its opposite, with any of the strengths below and a middle.
NEGATION = re.compile(r"^(un|dis|in(?=acc|app|eff|freq|suff|adeq)|ir(?=r))")
OPPOSITES = {
    **{"difficult": "easy", "hard": "easy", "oppose": "support", "opposed": "support"},
    **{"negative": "positive", "false": "true", "worse": "better", "no": "yes", "not": "yes"},
}
STRENGTHS = {
    **dict.fromkeys(["slightly", "a little", "mildly"], 1),
    **dict.fromkeys(["somewhat", "tend to", "rather", "partly", "partially", "probably"], 2),
    **dict.fromkeys(["moderately", "fairly"], 3),
    "": 4,
    **dict.fromkeys(["quite", "mostly"], 5),
    **dict.fromkeys(["very", "strongly", "highly", "definitely", "much"], 6),
    **dict.fromkeys(["very strongly", "extremely", "completely", "totally", "fully"], 7),
    **dict.fromkeys(["not very", "not so", "not too"], -1),
    "not": -3,
    "not at all": -8,
}
MIDDLE = (
    r"(.* )?neutral.*|neither.*|undecided|uncertain|indifferent"
    r"|maybe|might or might not|(about )?the same"
)
_STRENGTH = "|".join(sorted(filter(None, STRENGTHS), key=len, reverse=True))
GRADED = re.compile(rf"(?:i )?(?:({_STRENGTH}) )?(.+?)(?: ({_STRENGTH}))?")
ANY_FAMILY = ""
NEGATIVE = re.compile(
    r"(?i)\b(no|not|non|none|never|nie\w*|nicht|kein\w*|nunca|nada|ningun\w*|não|pas|jamais"
    r"|aucun\w*|mai|nooit|geen|aldri\w*|ikke|inte|не|нет|никогда)\b|不|ない"
)
# From low to high. Wordings that share a place are joined by a bar.
LADDERS = [
    "never; almost never|hardly ever|very rarely; rarely|seldom; occasionally|once in a while;"
    "sometimes|some of the time; about half the time; fairly often|quite often;"
    "often|frequently|regularly; very often|very frequently; usually|most of the time;"
    "almost always|nearly always; always|all (of )?the time",
    "never; less often; yearly|annually|once a year; (a few|several) times a year;"
    "less than (once a month|monthly); monthly|once a month; (a few|several|2-3) times a month;"
    "less than (once a week|weekly); weekly|once a week; (a few|several|2-3) times a week;"
    "4-6 times a week; (almost|nearly) (daily|every day); daily|every day|once a day;"
    "(a few|several) times a day",
    "not at all; several days; more than half the days; nearly every day",
    "terrible|awful; very (poor|bad); poor|bad; below average; fair; "
    "average|ok|okay|neutral|neither.*; above average; good; very good; excellent; outstanding",
    "not at all|none( at all)?; very little; a little( bit)?|slightly; somewhat|some;"
    "moderately|a moderate amount; quite a (bit|lot); a lot|very( much)?; a great deal|extremely",
]
# These are an order only if the user says so: tables of codes use them for nominal columns too.
SIZES = (
    "none|no; very (low|small); low|small|mild; med(ium)?|mid(dle)?|moderate|normal;"
    "high|large|big|severe; very (high|large|big)"
)
TICKED = {"1", "x", "y", "yes", "t", "true", "checked", "selected", "ticked", "on", "✓", "✔"}
UNTICKED = {"0", "n", "no", "f", "false", "unchecked", "not selected", "not ticked", "off"}
WORD = re.compile(r"[^\W\d_]+")
# What scales and bands are made of. These words tell of no one.
STOCK_WORDS = frozenset(
    WORD.findall(
        f"{' '.join([*OPPOSITES, *OPPOSITES.values(), *STRENGTHS, MIDDLE, *LADDERS, SIZES])} nor"
        " agree disagree satisfied dissatisfied likely unlikely important unimportant"
        " under over up or and older younger fewer years"
    )
)


def is_off_scale(level: str) -> bool:
    return bool(OFF_SCALE.fullmatch(_plain(level)))


def rank_in(family: str, level: str, is_told: bool = False) -> int | None:
    ranks = ranks_of(level, is_told)
    return ranks.get(family, None if family in (*LADDERS, SIZES) else ranks.get(ANY_FAMILY))


@lru_cache(1 << 12)
def ranks_of(level: str, is_told: bool = False) -> dict[str, int]:
    """The level's rank in each family of wordings that has it."""
    text, ranks = _plain(level), dict[str, int]()
    if re.fullmatch(MIDDLE, text):
        ranks[ANY_FAMILY] = 0
    elif text in STRENGTHS:  # "slightly", between "not at all important" and "very important"
        ranks[ANY_FAMILY] = STRENGTHS[text]
    elif (graded := GRADED.fullmatch(text)) and not (graded[1] and graded[3]):
        word, rank = graded[2], STRENGTHS[graded[1] or graded[3] or ""]
        ranks[word] = rank
        if (opposite := OPPOSITES.get(word) or NEGATION.sub("", word)) != word:
            ranks[opposite] = -rank
    for ladder in [*LADDERS, SIZES] if is_told else LADDERS:
        for rank, wording in enumerate(ladder.split(";")):
            if re.fullmatch(wording.strip(), text):
                ranks[ladder] = rank
    return ranks


def _plain(level: str) -> str:
    """Without the number that tools put before or after a wording."""
    text = (
        shortened(level)
        .casefold()
        .replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        .replace("_", " ")
    )
    return re.sub(r"^\(?-?\d+(\)| ?[=.:]| ?- | ) ?| ?[-=(]? ?-?\d+\)?$|\.$", "", text)

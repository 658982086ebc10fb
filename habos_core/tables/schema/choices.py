"""Questions that take several answers: as one cell that lists them, or as a tick box for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from habos_core.tables.files.cells import as_texts, matches
from habos_core.tables.files.text import fold, natural_order, shortened, tidy
from habos_core.tables.schema.names import stem_of
from habos_core.tables.schema.spelling import FIGURE
from habos_core.tables.schema.values import ColumnValues
from habos_core.tables.schema.wordings import TICKED, UNTICKED

SEPARATORS = ";|\n,"
MAX_OPTIONS, MAX_OPTION_PARTS = 200, 5
MAX_LIST_LENGTH = 20_000  # characters of a cell in which options are looked for
BRACKETS = "[,]"  # the separator of a list as a program prints it: ['chess', 'piano']
BRACKETED = r" *(?:\[.*\]|\{.*\}|c?\((?:[\"'].*)?\)) *"
PAIR = r"[^,a-zA-Z]*\d[^,a-zA-Z]*,[^,a-zA-Z]*"
QUOTED_OR_BARE = re.compile(r""" *+(?:'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|([^,]+))""")


class Options(NamedTuple):
    separator: str
    options: list[str]
    is_ranking: bool  # the cells list them all, so only their order says anything


def find_options(column: ColumnValues, is_told: bool = False) -> Options | None:
    """They are found if cells list the same options in changing company."""
    marks = "" if is_told else _likely_separators(column)
    # Intervals and coordinates stand in brackets too, and are pairs of numbers.
    is_bracketed = column.share_matching(BRACKETED) > 0.5 > column.share_matching(PAIR)
    is_bracketed = is_bracketed and column.share_matching(".*,.*") > 0
    if not (is_told or marks or is_bracketed):
        return None
    texts = [text.strip()[:MAX_LIST_LENGTH] for text in column.texts.to_pylist()]
    uses = {mark: sum(mark in text for text in texts) for mark in marks or SEPARATORS}
    marks = "".join(mark for mark, count in uses.items() if count)
    key = str if column.reading.keep_case or column.reading.keep_spelling else str.casefold
    likeliest = [max(marks, key=uses.__getitem__, default=" ")] if is_told else marks
    for mark in [BRACKETS] if is_bracketed else likeliest:
        lists = [_parts(text, mark) for text in texts]
        lists = _rejoined(lists, texts) if mark == "," else lists
        spellings, chosen = Counter[str](), Counter[str]()
        places: defaultdict[str, set[int]] = defaultdict(set)
        for parts, count in zip(lists, column.counts.tolist(), strict=True):
            spellings.update(dict.fromkeys(parts, count))
            chosen.update(dict.fromkeys(map(key, parts), count))
            for place, part in enumerate(parts):
                places[key(part)].add(place)
        usual = {key(text): text for text in sorted(spellings, key=lambda t: (spellings[t], t))}
        # What one person wrote in is no option.
        common = sorted((-count, text) for text, count in chosen.items() if count > 1)[:MAX_OPTIONS]
        options = {option for _, option in common}
        # In "Yes, often" and "Salem, OR" each part keeps to its place.
        moving = sum(len(places[option]) > 1 for option in options)
        covers = -sum(count for count, _ in common) >= 0.8 * chosen.total()
        # The words of sentences move as well, but seldom stand alone.
        alone = options & {key(parts[0]) for parts in lists if len(parts) == 1}
        is_list = covers and len(options) > 1 and (3 * moving >= len(options) or is_bracketed)
        if options and (is_told or (is_list and (mark != " " or len(alone) > 0.6 * len(options)))):
            is_complete = fmean(options <= {*map(key, parts)} for parts in lists) > 0.9
            names = sorted(map(usual.__getitem__, options), key=natural_order)
            return Options(mark, names, is_ranking=len(options) > 1 and is_complete)
    return None


def options_in(text: str, mark: str, known: Container[str], key: Callable[[str], str]) -> list[str]:
    """The keys of the known options in a cell, in order. An option may hold a comma itself."""
    parts, found, start = _parts(text, mark), list[str](), 0
    while ahead := parts[start : start + MAX_OPTION_PARTS]:
        runs = [key(", ".join(ahead[:size])) for size in range(1, len(ahead) + 1)]
        size = max((n for n, run in enumerate(runs, 1) if run in known), default=0)
        found += runs[size - 1 : size] if size else []
        start += size or 1
    return [*dict.fromkeys(found)]


def _likely_separators(column: ColumnValues) -> str:
    is_plain = column.is_whole or len(column.amounts) > MAX_OPTIONS
    if is_plain and not column.word_rows:
        return ""

    def lists(pattern: str) -> list[str]:
        is_list = matches(column.texts, pattern)
        is_common = column.counts[is_list].sum() >= max(0.02 * column.answers, 2)
        return column.texts.filter(is_list).to_pylist() if is_common else []

    if not (found := lists(f".*[^ {SEPARATORS}].*[{SEPARATORS}].*[^ {SEPARATORS}].*")):
        return " " if len(lists(r"[a-z\d_]+(?: [a-z\d_]+)+")) > 3 else ""
    is_figure = matches(as_texts(found), FIGURE).mean() >= 0.5
    return SEPARATORS if not is_figure or _lists_codes(column, found) else ""


def _lists_codes(column: ColumnValues, lists: list[str]) -> bool:
    """1,3 is two options if none comes twice in a cell, and what follows a comma also leads."""
    if not all(re.fullmatch(r" *\d\d?(, ?[1-9]\d?)+ *", text) for text in lists):
        return False
    codes = [[*map(int, text.split(","))] for text in lists]
    later = {code for listed in codes for code in listed[1:]}
    leading = {
        int(found[0]) for text in column.texts.to_pylist() if (found := re.match(r" *\d+", text))
    }
    is_varied = len(later) > 2 or len(later) == 2 == len(leading) - 1
    is_set = all(len({*listed}) == len(listed) for listed in codes)
    return max(map(len, codes)) > 2 or (is_set and is_varied and len(later - leading) < 2)


def _parts(text: str, mark: str) -> list[str]:
    if mark == BRACKETS:
        inside = re.sub(r"^c?[\[{(]|[\]})]$", "", text.strip())
        parts = (re.sub(r"\\(.)", r"\1", "".join(x)) for x in QUOTED_OR_BARE.findall(inside))
        return [part for part in map(tidy, parts) if part]
    pattern = re.escape(mark) + (r"(?![^()]{0,400}\))" if ")" in text and mark == "," else "")
    return [part for part in map(tidy, re.split(pattern, text)) if part]


def _rejoined(lists: list[list[str]], texts: list[str]) -> list[list[str]]:
    """Joins the parts of an option that holds a comma.

    They never stand apart, or the second is not capitalised as options are, or only such commas
    have a space after them.
    """
    alone = Counter(part for parts in lists for part in parts)
    together = Counter(pair for parts in lists for pair in pairwise(parts))
    is_capitalised = not any(text[:1].islower() for text in texts)
    is_tight = fmean(bool(re.search(r",[^\s\d]", text)) for text in texts) > 0.25
    bound = {
        (first, second)
        for (first, second), count in together.items()
        if count == alone[first] == alone[second] > 1
        or (
            is_capitalised and second[0].islower() and count == min(alone[first], alone[second]) > 1
        )
        or is_tight
    }
    rejoined = []
    for parts, text in zip(lists, texts, strict=True):
        rejoined.append(parts[:1])
        for before, part in pairwise(parts):
            if (before, part) in bound and f"{before}, {part}" in text:
                rejoined[-1][-1] += f", {part}"
            else:
                rejoined[-1].append(part)
    return rejoined


def find_ticks(columns: list[ColumnValues]) -> dict[str, str]:
    """Columns of one mark or a blank, where the mark, a neighbour or the file shows a tick box.

    Each comes with the first box of its question.
    """
    batteries = {}
    for is_plain, group in groupby(columns, lambda column: column.is_few and column.n_distinct < 2):
        run = [column for column in group if is_plain and column.answers > 0]
        marks = [column for column in run if fold(column.levels[0]) in TICKED]
        plain = [b for b in run if not (b.has_categories or fold(b.levels[0]) in UNTICKED)]
        plain = [b for b in plain if not b.spelling.decimal or b.answers < len(b.cells.codes)]
        is_coded = len({box.levels[0] for box in plain if box.spelling.decimal}) > 1
        boxes = {box.name for box in plain if len(plain) > 2 or is_coded}
        stems, firsts = Counter(stem_of(column.name) for column in run), dict[str, str]()
        for box in run:
            stem = stem_of(box.name) if stems[stem_of(box.name)] > 1 else ""
            if box.answers < len(box.cells.codes) and (
                box.cells.declared == "tick"
                or (len(marks) > 1 and fold(box.levels[0]) in TICKED)
                or (stem and not box.has_categories)
                or box.name in boxes
                or _names_its_option(box)
            ):
                batteries[box.name] = firsts.setdefault(stem, box.name)
    return batteries


def _names_its_option(box: ColumnValues) -> bool:
    """As in `Crops: Kale`, `Crops [Kale]`, `Crops (choice=Kale)` and `Kale:Crops`."""
    option = re.compile(rf"(^|[-:=/\[] ?){re.escape(fold(shortened(box.levels[0])))}([])]?$|:)")
    return any(option.search(fold(text)) for text in (box.name, box.question or ""))

"""Finds where a table starts and what its columns are called, from its first rows."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise, zip_longest

import numpy as np

from habos_core.errors import InputError
from habos_core.notices import Notice
from habos_core.tables.files.notices import decided
from habos_core.tables.files.options import MAX_COLUMNS, MISSING_MARKERS, Reading, check_limit
from habos_core.tables.files.source import column_names, distinct_names
from habos_core.tables.files.text import DATE, NUMBER_LIKE, fold, tidy

Row = tuple[int, list[str]]  # a line's number and its cells
Header = list[list[str]]

ROWS_TO_JUDGE_BY, COLUMNS_TO_JUDGE_BY = 2000, 200
MAX_TITLE_ROWS, MAX_HEADER_LINES, MIN_ROWS_TO_JUDGE = 50, 4, 20
FILLERS = {"response", "open-ended response"}  # below a question that has no parts
UNNAMED = re.compile(r"Unnamed: \d+|\.{3}\d+")  # what pandas and R put for a blank name
RULE = re.compile(r"[-=_]{3,}")  # as database clients draw below the names
NO_ANSWER = {"", *map(fold, MISSING_MARKERS)}


@dataclass(frozen=True)
class Layout:
    first_line: int  # of the header, or of the data
    data_line: int
    header: Header
    names: list[str]  # for every cell of a line
    spare: list[str]
    questions: dict[str, str]
    min_length: int  # blank cells at the end of a line may be left out
    usual_length: int
    notes: list[Notice]


def find_layout(head: list[Row], reading: Reading, known: Header | None = None) -> Layout:
    """`head` holds no blank row. `known` is the header of the file that a model was fitted on."""
    if not head:
        raise InputError("it is empty")
    check_limit(max(len(cells) for _, cells in head), MAX_COLUMNS, "columns")
    judge, notes = _Judge(head), list[Notice]()
    start = 0 if reading.start_line else judge.title_rows()
    if reading.header is False:
        depth = 0
    elif reading.header_lines or reading.header:
        depth = reading.header_lines or 1
    elif known is not None:
        depth = judge.header_lines(start, known) if len(known) > 1 else len(known)
    else:
        if reading.format is None and judge.lists_items():
            raise InputError("its lines look like lists of items. Say --format baskets, or csv")
        depth = judge.header_lines(start, []) if judge.is_header(start) else 0
    if not depth and (judge.filled[:start] > max(judge.width / 2, 1)).any():
        start = 0  # too full for a title: a header that is short of names, or a broken row
    first, header = head[start][0], [cells for _, cells in head[start : start + depth]]
    body = [cells for _, cells in head[start + depth :]]
    if header and header[0][0] == "#" and all(len(cells) == len(header[0]) - 1 for cells in body):
        header[0] = header[0][1:]  # the mark of a comment, as NumPy writes it, and no name
    if start:
        notes.append(decided("title", first))
    if depth > 1:
        notes.append(decided("header_lines", depth, first))
    elif depth:
        notes.append(decided("header", first))
    else:
        notes.append(decided("no_header"))
    if not body:
        raise InputError("it is empty: it has no rows of data")
    width = max(map(len, header[:2] or body[:1]))
    usual = Counter(map(len, body)).most_common(1)[0][0]
    written, questions = _names_and_questions(header) if header else ([""] * width, [""] * width)
    if header and _has_row_names(body, width):
        written, questions, width = ["row_name", *written], ["", *questions], width + 1
        notes.append(decided("row_names"))
    is_filled = [any(map(str.strip, cells)) for cells in zip_longest(*body, fillvalue="")]
    usual = min(usual, width) if any(is_filled[width:]) else usual
    places = [p for p in range(width) if written[p] or (p < len(is_filled) and is_filled[p])]
    places = places if header else list(range(places[0], places[-1] + 1))
    named = dict(zip(places, column_names([written[p] for p in places], notes), strict=True))
    others = [place for place in range(max(width, usual)) if place not in named]
    spare = distinct_names([*named.values(), *(f"column_{p + 1}" for p in others)])[len(named) :]
    names = named | dict(zip(others, spare, strict=True))
    return Layout(
        first_line=first,
        data_line=head[start + depth][0],
        header=header,
        names=[names[place] for place in sorted(names)],
        spare=spare,
        questions={named[p]: questions[p] for p in named if questions[p]},
        min_length=max(places, default=0) + 1,
        usual_length=usual,
        notes=notes,
    )


def header_depth(rows: list[list[str]], known: Header | None) -> int:
    """How many lines the header has, given that the first row holds names."""
    if known is not None and len(known) < 2:
        return 1
    return _Judge([*enumerate(rows, 1)]).header_lines(0, known or [])


def _height(cells: list[str]) -> int:
    return 1 + sum(cell.count("\n") for cell in cells)


def _has_row_names(body: list[list[str]], width: int) -> bool:
    is_longer = all(len(cells) == width + 1 for cells in body)
    is_unique = len({cells[0] for cells in body}) == len(body) > 1
    return is_longer and is_unique and any(cells[-1].strip() for cells in body)


def _names_and_questions(header: Header) -> tuple[list[str], list[str]]:
    """A name that spans several columns is joined with the line below, which else asks."""
    lines = [[*map(tidy, cells)] for cells in [*header, []][:2]]
    top, below = zip(*zip_longest(*lines, fillvalue=""), strict=True)
    top = tuple(
        "" if part and UNNAMED.fullmatch(name) else name
        for name, part in zip(top, below, strict=True)
    )
    last_name: Iterable[str] = accumulate(top, lambda before, name: name or before)
    spans = [last if part else name for name, last, part in zip(top, last_name, below, strict=True)]
    counts = Counter(spans)
    asks_all = all(bool(name) == bool(part) for name, part in zip(top, below, strict=True))
    names, questions = [], []
    for span, written in zip(spans, below, strict=True):
        part = "" if written.casefold() in FILLERS or RULE.fullmatch(written) else written
        is_shared = counts[span] > 1 and span and part
        names.append(f"{span}: {part}" if is_shared else span or part)
        questions.append(part if asks_all and not is_shared and part != names[-1] else "")
    return names, questions


def _is_figure(key: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(key) or re.fullmatch(DATE, key))


def _shape(key: str) -> str:
    return re.sub(r"\d+", "9", key)


class _Judge:
    """Tells names from data: a value comes back further down its column, and a name does not."""

    def __init__(self, head: list[Row]) -> None:
        self.lines, self.rows = [line for line, _ in head], [cells for _, cells in head]
        self.lengths = np.array([*map(len, self.rows)])
        is_filled = np.zeros((len(head), self.lengths.max()), bool)
        self.keys = np.full(is_filled[:, :COLUMNS_TO_JUDGE_BY].shape, "", object)
        for row, cells in enumerate(self.rows):
            is_filled[row, : len(cells)] = [*map(bool, map(str.strip, cells))]
            self.keys[row, : len(cells)] = [*map(fold, cells[:COLUMNS_TO_JUDGE_BY])]
        self.filled = is_filled.sum(axis=1)
        self.width = int(is_filled[len(head) // 2 :].any(axis=0).sum())

    def votes(self, row: int) -> Counter[str]:
        """How many cells look like `data`, `ticks` and `names`.

        Among the names, `words` stand above numbers, and `sure` ones above a column without a slip.
        """
        line, body, votes = self.keys[row], self.keys[row + 1 :], Counter[str]()
        is_copy = (body == line).all(axis=1)
        if len(body) and is_copy.mean() < 0.1:  # joined files repeat their header
            body = body[~is_copy]
        for key, column in zip(line, body.T, strict=True):
            counts = Counter(text for text in column if text not in NO_ANSWER)
            if counts[key] == 1 and column[0] == key and not _is_figure(key) and len(body) > 1:
                continue  # two header lines may agree
            if key in NO_ANSWER or not counts:
                continue
            usual = dict(counts.most_common(100))
            figures = sum(count for text, count in usual.items() if _is_figure(text))
            is_numeric = figures >= sum(usual.values()) / 2
            repeats = sum(count == 1 for count in counts.values()) < 0.1 * counts.total()
            if key in counts or (is_numeric and not repeats and _is_figure(key)):
                is_tick = counts[key] > 0.8 * counts.total() and counts.total() < len(body)
                # A column "smoker" may well hold "smoker" and "non-smoker".
                is_negated = len(counts) == 2 and all(text.endswith(key) for text in counts)
                votes["ticks" if is_tick or (is_negated and key[-1].isalpha()) else "data"] += 1
            elif is_numeric or repeats:
                votes.update(
                    ["names", "words"] if is_numeric and not _is_figure(key) else ["names"]
                )
                is_regular = (
                    figures == sum(usual.values()) if is_numeric else 1 not in counts.values()
                )
                votes["sure"] += is_regular and counts.total() >= MIN_ROWS_TO_JUDGE
        return votes

    def title_rows(self) -> int:
        usual_length = np.median(self.lengths[len(self.lengths) // 2 :])
        for row in range(min(len(self.keys) - 1, MAX_TITLE_ROWS)):
            is_full = self.filled[row] > self.width / 2 or self._heads_an_index(row)
            if self.lengths[row] >= usual_length - 1 and (is_full or self._spans(row)):
                return row
            votes = self.votes(row)
            if (
                votes["data"] + votes["ticks"] > votes["names"]
                and self.lengths[row] >= usual_length
            ):
                return row
        return 0

    def _heads_an_index(self, row: int) -> bool:
        return bool(self.width == 2 and self.keys[row, 0] == "" and self.keys[row + 1, 0] != "")

    def _spans(self, row: int) -> bool:
        """Whether the next line fills this one's gaps, and could not name the columns alone."""
        top, below = self.keys[row], self.keys[row + 1]
        is_gap = (top == "") & (self.keys[row + 1 :] != "").any(axis=0)
        is_gap[: (top != "").argmax()] = False
        parts = [key for key in below if key]
        needs_top = len(set(parts)) < len(parts) or ((below == "") & (top != "")).any()
        # A blank line sets a title off, unless one follows every line.
        blanks = [
            b - a - _height(self.rows[row + n])
            for n, (a, b) in enumerate(pairwise(self.lines[row : row + 3]))
        ]
        is_next = blanks[0] == 0 or blanks == [1, 1]
        fills_gaps = is_gap.any() and (below[is_gap] != "").mean() > 0.9
        return bool(self.filled[row] > 1 and is_next and fills_gaps and needs_top)

    def is_header(self, row: int) -> bool:
        line = [key for key in self.keys[row] if key]
        if len(line) > 3 and line in ([str(n + i) for i in range(len(line))] for n in (0, 1)):
            return True  # columns that were saved under their numbers
        votes = self.votes(row)
        # In a full line that has names or no repeat, an option above its ticks may be a name too.
        is_full = len(line) >= min(self.width, COLUMNS_TO_JUDGE_BY) - 1
        could_name = is_full and (len(set(line)) == len(line) or votes["names"] > votes["data"])
        names, data = votes["names"], votes["data"] + (0 if could_name else votes["ticks"])
        # Distinct words that come back below may still be names, if the rest can be nothing else.
        written = [cell for cell in self.rows[row][:COLUMNS_TO_JUDGE_BY] if cell.strip()]
        is_worded = is_full and len({*written}) == len(written) and not any(map(_is_figure, line))
        if is_worded and votes["sure"] > (0 if votes["words"] else 1):
            return True
        is_data = data > 2 * names or (data and len(set(line)) < len(line) and data > names)
        if is_data and not (is_worded and votes["sure"]):
            return False
        if names < 3 * data:
            raise InputError(
                f"line {self.lines[row]} may be a header or data. "
                "Say which with --header or --no-header"
            )
        return True

    def header_lines(self, start: int, known: Header) -> int:
        row, stop = start + 1, min(len(self.keys), start + MAX_HEADER_LINES)
        while row < stop and (self._is_known(row, known) or self._goes_on_naming(row, start)):
            row += 1
        return row - start

    def _is_known(self, row: int, known: Header) -> bool:
        line = {*map(fold, self.rows[row])} - {""}
        lines = [{*map(fold, cells)} - {""} for cells in known]
        return any(line <= other and len(line) > len(other) / 2 for other in lines)

    def _goes_on_naming(self, row: int, start: int) -> bool:
        votes, line = self.votes(row), [key for key in self.keys[row] if key not in NO_ANSWER]
        if self._annotates(row, votes):
            return True
        if row == start + 1 and (self._spans(start) or FILLERS.intersection(line)):
            options = votes["ticks"] if FILLERS.intersection(line) else 0
            return 4 * votes["data"] <= votes["names"] + options
        # One who refuses every question gives the same word throughout.
        if (
            10 * (votes["data"] + votes["ticks"]) > votes["names"]
            or len(set(line)) <= len(line) / 2
        ):
            return False
        can_judge = len(self.keys) > row + MIN_ROWS_TO_JUDGE
        if votes["words"] > 1 or (can_judge and votes["names"] > 2):
            return True
        if can_judge and votes["names"] > 1:
            raise InputError(
                f"lines {self.lines[start]} and {self.lines[row]} both look like a header. "
                "Say how many lines it has with --header-lines"
            )
        return False

    def _annotates(self, row: int, votes: Counter[str]) -> bool:
        """A rule, or a line of units: it holds no answer, and is not one refusal throughout."""
        keys, body = self.keys[row], self.keys[row + 1 :]
        texts = {*keys} - NO_ANSWER
        if votes["data"] or votes["ticks"] or not texts:
            return False
        if not any(map(str.isalnum, "".join(texts))):
            return bool(votes["names"]) or any(map(RULE.fullmatch, texts))
        if not votes["words"] or len(body) < MIN_ROWS_TO_JUDGE:
            return False
        has_identifier = any(
            "9" in _shape(key) and _shape(key) in map(_shape, column)
            for key, column in zip(keys, body.T, strict=True)
        )
        leaves_gaps = ((keys == "") & ((body != "").mean(axis=0) > 0.9)).any()
        is_all_names = votes["names"] == (keys != "").sum() and len(texts) > 1
        return not has_identifier and bool(leaves_gaps or is_all_names)

    def lists_items(self) -> bool:
        """Padded baskets: the same words in every column, once a line, and blanks at the end."""
        is_item = self.keys != ""
        sizes, counts = is_item.sum(axis=1), Counter(self.keys[is_item])
        if len(sizes) < 10 or sizes.max() < 3 or (sizes == sizes.max()).mean() > 0.9:
            return False
        is_set = [len({*row} - {""}) == size for row, size in zip(self.keys, sizes, strict=True)]
        firsts, seconds = set(self.keys[:, 0]), set(self.keys[:, 1])
        return bool(
            (is_item[:, :-1] >= is_item[:, 1:]).all()
            and np.mean(is_set) > 0.9
            and len(firsts & seconds) > len(firsts) / 2
            and np.mean([counts[key] > 1 for key in self.keys[0, : sizes[0]]]) > 0.5
        )

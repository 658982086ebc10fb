"""Says each decision about columns and cells once, with the flag that overrides it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from habos_core.notices import Notice, counted, listed
from habos_core.tables.files.options import ERROR_CELLS, MISSING_MARKERS
from habos_core.tables.files.text import tidy
from habos_core.tables.schema.codebook import SURVEY_WEIGHT, Doubt
from habos_core.tables.schema.personal import PERSONAL
from habos_core.tables.schema.schema import Column
from habos_core.tables.schema.spelling import Spelling
from habos_core.tables.schema.values import ColumnValues

# {0} is the list of columns, and the facts follow.
SENTENCES = {
    "identifier": "Set aside as identifiers: {0}. (--include)",
    "personal": "Set aside as identifiers that hold personal details: {0}. (--include)",
    "date": "Set aside as dates: {0}. (--include)",
    "bookkeeping": "Set aside as a survey's bookkeeping: {0}. (--include)",
    "text": "Set aside as free text: {0}. (--include)",
    "dropped": "Set aside as dropped by the codebook: {0}. (--include)",
    "empty": "Set aside as empty: {0}.",
    "ticks": "Read as tick boxes, where a blank is not ticked: {0}. (--categorical)",
    "multi": "Read as multi-select, with a column for each option: {0}. (--categorical, --multi)",
    "ranking": "Read as rankings, with a column for each option's rank: {0}. (--categorical)",
    "ordinal": "Read as rating scales, whose order counts: {0}. (--categorical, --ordinal)",
    "measurement": "Read as measurements: {0}. (--categorical, --bins)",
    "bins": "Cut into at most {1} quantile bins: {0}. (--categorical, --bins)",
    "weight": "Kept out {0}, which looks like a survey weight. (--weight, --include)",
    "codebook": "Read {0} as the codebook declares. (--codebook)",
    "comma": "Read commas as decimal marks in {0}. (--decimal)",
    "long": "Read {1:,} baskets of {0}, one for each {2!r}. (--identifier, --columns)",
}
VALUE_SENTENCES = {
    "codes": "Took {0} as a code for no answer, and so as missing, in {1}. (--keep-codes)",
    "off_scale": "Took {0} as missing, and not as a point on the scale, in {1}. (--categorical)",
    "open_ends": "Took {0} as the end of the range in {1}. (--categorical)",
}
CELL_SENTENCES = {
    "missing": "Missing cells: {}. (--missing)",
    "errors": "Took a spreadsheet's error cells as missing: {}.",
    "kept": "These cells are a category, and not missing: {}. The file types them as text, or "
    "--missing replaced the usual marks. (--missing)",
}
MAX_EXAMPLES = 4


@dataclass(frozen=True)
class ColumnDecision(Notice):
    topic: str  # a key of SENTENCES
    columns: tuple[str, ...]
    facts: tuple[object, ...] = ()

    def __str__(self) -> str:
        return SENTENCES[self.topic].format(listed(self.columns, 30), *self.facts)


@dataclass(frozen=True)
class ValueDecision(Notice):
    topic: str  # a key of VALUE_SENTENCES
    values: tuple[str, ...]
    columns: tuple[str, ...]

    def __str__(self) -> str:
        return VALUE_SENTENCES[self.topic].format(listed(self.values), listed(self.columns))


@dataclass(frozen=True)
class CellCounts(Notice):
    topic: str  # a key of CELL_SENTENCES
    counts: tuple[tuple[str, int], ...]

    def __str__(self) -> str:
        counts = ", ".join(f"{text} ({count:,})" for text, count in self.counts)
        return CELL_SENTENCES[self.topic].format(counts)


class MarkersKept(CellCounts):
    is_warning = True


@dataclass(frozen=True)
class SpellingsMerged(Notice):
    flag: str
    spellings: tuple[tuple[str, tuple[str, ...]], ...]  # each with its column

    def __str__(self) -> str:
        examples = [
            f"{' and '.join(map(repr, texts[:3]))} in {column!r}"
            for column, texts in self.spellings[:MAX_EXAMPLES]
        ]
        more = len(self.spellings) - MAX_EXAMPLES
        examples += [f"and {more:,} more"] * (more > 0)
        return f"Merged the spellings {'; '.join(examples)}. ({self.flag})"


@dataclass(frozen=True)
class ColumnsInDoubt(Notice):
    is_warning = True

    doubts: tuple[tuple[str, Doubt], ...]

    def __str__(self) -> str:
        columns: defaultdict[Doubt, list[str]] = defaultdict(list)
        for name, doubt in self.doubts:
            columns[doubt].append(name)
        parts = [f"{listed(names, 20)} {doubt.suspicion}" for doubt, names in columns.items()]
        return (
            f"Please check how {counted(len(self.doubts), 'column')} "
            f"{'was' if len(self.doubts) == 1 else 'were'} read: {'; '.join(parts)}. Write a "
            "codebook with habos inspect --write-codebook, edit it, and pass it as --codebook."
        )


@dataclass(frozen=True)
class Withheld(Notice):
    values: int
    columns: tuple[str, ...]
    are_missing: bool

    def __str__(self) -> str:
        start = f"Withheld {counted(self.values, 'value')} of {listed(self.columns)}"
        return f"{start} that could point to a person{', as missing' * self.are_missing}."


def cell_notices(values: Iterable[ColumnValues], columns: Iterable[Column]) -> Iterator[Notice]:
    """They quote the spellings of the columns' levels only, and so of nothing that is withheld."""
    missing, kept, with_comma = Counter[str](), Counter[str](), []
    merged: defaultdict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
    for column, decided in zip(values, columns, strict=True):
        spelling, cells = column.spelling, column.cells
        is_missing = spelling.is_missing(cells)
        missing += _tally(column, is_missing)
        missing["blank"] += len(cells.codes) - int(cells.counts.sum())
        if (
            spelling.missing[: len(MISSING_MARKERS)] != MISSING_MARKERS
            and not column.has_categories
            and not column.kept_marks
        ):
            kept += _tally(column, Spelling().is_missing(cells) & ~is_missing)
        with_comma += [column.name] if decided.decimal == "," and not cells.is_numeric else []
        for texts in (
            _merged(column, decided.levels) if decided.kind in ("category", "ordinal") else ()
        ):
            flag = "--keep-case" if len({*map(str.casefold, texts)}) == 1 else "--keep-spelling"
            merged[flag].append((column.name, texts))
    errors = Counter({text: missing.pop(text) for text in ERROR_CELLS if text in missing})
    for topic, counts in {"missing": +missing, "errors": errors, "kept": kept}.items():
        if counts:
            yield (MarkersKept if counts is kept else CellCounts)(topic, (*sorted(counts.items()),))
    yield from (SpellingsMerged(flag, (*merged[flag],)) for flag in sorted(merged))
    if with_comma:
        yield ColumnDecision("comma", (*with_comma,))


def column_notices(columns: list[Column], edited: list[str], bins: int) -> Iterator[Notice]:
    """`edited` are the columns of which the codebook says more than the defaults do."""
    names = defaultdict(list, {"codebook": edited} if edited else {})
    for column in columns:
        names[_topic(column)].append(column.name)
    for topic in filter(names.__contains__, SENTENCES):
        yield ColumnDecision(topic, (*names[topic],), (bins,) if topic == "bins" else ())
    guessed = [column for column in columns if column.name not in edited]
    for topic in VALUE_SENTENCES:
        values = {c.name: getattr(c, topic) for c in guessed if getattr(c, topic)}
        if values:
            yield ValueDecision(topic, (*sorted(set[str]().union(*values.values())),), (*values,))


def _topic(column: Column) -> str:
    if column.tick is not None:
        return "ticks"
    if column.reason == SURVEY_WEIGHT and column.role == "kept out":
        return "weight"
    if column.is_ranking:
        return "ranking"
    if column.kind == "identifier" and column.reason in PERSONAL:
        return "personal"
    return column.kind if column.edges is None else "bins"


def _tally(column: ColumnValues, is_counted: np.ndarray) -> Counter[str]:
    tally: Counter[str] = Counter()
    for place in np.flatnonzero(is_counted).tolist():
        tally[tidy(str(column.cells.values[place])) or "blank"] += int(column.cells.counts[place])
    return tally


def _merged(column: ColumnValues, levels: list[str]) -> list[tuple[str, ...]]:
    if len(column.levels) == column.is_answer.sum():
        return []
    spellings: defaultdict[str | None, set[str]] = defaultdict(set)
    for level, text in zip(column.level_of_value, column.cells.texts.to_pylist(), strict=True):
        spellings[level].add(tidy(text))
    return [(*sorted(spellings[level]),) for level in levels if len(spellings[level]) > 1]

"""What one column's distinct values show. Nothing here depends on the order of the rows."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from habos_core.tables.files.cells import CATEGORICAL, FEW_VALUES, Cells, matches
from habos_core.tables.files.options import ERROR_CELLS, MISSING_MARKERS, Reading
from habos_core.tables.files.source import Source
from habos_core.tables.files.text import MAX_LABEL, fold, natural_order, plain_number, shortened
from habos_core.tables.schema.codebook import Entry
from habos_core.tables.schema.spelling import (
    CURRENCY,
    FIGURE,
    PLAIN,
    UNIT,
    Decimal,
    Spelling,
    decimal_mark,
)
from habos_core.tables.schema.wordings import TICKED, UNTICKED

DASHES = ("-", "--", ".", "\N{EN DASH}", "\N{EM DASH}")  # missing among numbers, else answers
MIN_NUMERIC_SHARE = 0.75
FEW_ROWS = 5  # a value that fewer rows gave is rare
MIN_ROWS_TO_JUDGE = 12
MAX_POINTS, MAX_LEVELS = 11, 16  # of a scale, without and with the answers that are off it
MAX_BANDS = 30
FEW_CATEGORIES = 10  # so many values may be the options of a question, whatever they look like
MULTIPLES = {"k", "m", "mio", "mn", "bn", "thousand", "million", "plus"}
SHORT_MARKS = TICKED | UNTICKED | {"ja", "si", "sí", "ok", "da", "да"}
NO_UNITS = {"st", "nd", "rd", "th", "am", "pm"}  # of ranks and times of day


@dataclass
class ColumnValues:
    """Each fact is worked out when it is first asked for, as most columns need few of them."""

    name: str
    cells: Cells
    reading: Reading
    question: str | None = None
    separator: str | None = None
    codes: tuple[str, ...] = ()  # values that stand for no answer, such as 999
    kept_marks: tuple[str, ...] = ()  # marks such as NA that are declared to be values
    is_measured: bool = False  # it is declared to hold numbers, however many words it has

    @classmethod
    def of(cls, source: Source, reading: Reading) -> dict[str, "ColumnValues"]:
        return {
            name: cls(name, cells, reading, source.questions.get(name), source.separator)
            for name, cells in source.columns.items()
        }

    def under(self, declared: Entry) -> "ColumnValues":
        """With what the user has declared missing, or a level, in place of the defaults."""
        levels = {*map(fold, declared.levels or ())}
        codes = tuple(code for code in self.codes if code not in levels)
        if declared.missing is not None:
            codes = tuple(plain_number(text, self.spelling.decimal) for text in declared.missing)
        marks = (*MISSING_MARKERS, *DASHES)
        kept = tuple(mark for mark in marks if declared.keeps_marks or fold(mark) in levels)
        is_same = (codes, kept) == (self.codes, self.kept_marks)
        return self if is_same else replace(self, codes=codes, kept_marks=kept)

    @property
    def heading(self) -> str:
        return shortened(self.name)

    @cached_property
    def has_labels(self) -> bool:
        """Whether its values are few and short enough to be the points of a scale."""
        is_few = self.is_few and 0 < self.n_distinct <= MAX_BANDS
        return is_few and max(map(len, self.levels)) <= MAX_LABEL

    @property
    def has_categories(self) -> bool:
        return self.cells.declared in CATEGORICAL

    @cached_property
    def _markers(self) -> tuple[str, ...]:
        if self.reading.missing is not None:
            return (*self.reading.missing, *ERROR_CELLS)
        if self.has_categories:
            return ()
        # Typed text can be null, so its NA is a value. But pandas leaves a ? as it finds it.
        usual = ("?", *ERROR_CELLS) if self.cells.declared == "text" else MISSING_MARKERS
        return tuple(mark for mark in usual if mark not in self.kept_marks)

    @cached_property
    def is_answer(self) -> np.ndarray:
        return ~Spelling(missing=self._markers, codes=self.codes).is_missing(self.cells) & (
            self.cells.counts > 0
        )

    @cached_property
    def answers(self) -> int:
        return int(self.cells.counts[self.is_answer].sum())

    @cached_property
    def texts(self) -> pa.Array:
        """The distinct answers, as written."""
        return self.cells.texts if self.is_answer.all() else self.cells.texts.filter(self.is_answer)

    @cached_property
    def n_distinct(self) -> int:
        return len(self.levels) if self.is_few else int(self.is_answer.sum())

    @property
    def is_few(self) -> bool:
        return len(self.cells.values) <= FEW_VALUES

    @cached_property
    def spelling(self) -> Spelling:
        reading, is_numeric = self.reading, self.cells.is_numeric
        numeric = Spelling(missing=self._markers, decimal=reading.decimal or ".")
        if not is_numeric and not (numeric := self._spelling_of_numbers()).decimal:
            numeric = Spelling(missing=self._markers)
        is_verbatim = reading.keep_spelling or self.has_categories
        decided = {
            "codes": self.codes,
            "has_accounting_signs": numeric.has_accounting_signs or is_numeric,
            "is_percent_fraction": bool(numeric.decimal)
            and not self._omits_percent_signs(numeric.decimal),
            "keep_case": is_verbatim or reading.keep_case or self._differs_in_case_alone(),
            "keep_numbers": (is_verbatim or self.cells.declared == "text") and not is_numeric,
        }
        return numeric.model_copy(update=decided)

    def _spelling_of_numbers(self) -> Spelling:
        """It has no decimal mark if the column holds words."""
        if self.has_categories and not self.is_measured:
            return Spelling()
        if matches(self.texts, PLAIN).all() and self.separator != ";":
            decimal = (self.reading.decimal or ".") if len(self.texts) else None
            return Spelling(missing=self._markers, decimal=decimal, has_accounting_signs=True)
        if not matches(self.texts, f"(?:[^a-z]|{CURRENCY}){{0,6}}[0-9\uff10-\uff19].*").any():
            return Spelling()
        # Marks at school run 2+, 2 and 2-, and a scale may be written (1), (2) and (3).
        is_graded = self.is_few and (
            self.share_matching(r".*\d\+ *") > 0 or self.share_matching(r" *\(\d\d?\) *") == 1
        )
        unit = self.units[0] if len(self.units) == 1 else None
        spelling = Spelling(missing=self._markers, unit=unit, has_accounting_signs=not is_graded)
        is_figure = matches(texts := spelling.bare(self.texts), FIGURE)
        words = texts.filter(~is_figure)
        n_words = len(words) - matches(words, f" *(?:--|[{''.join(DASHES[::-1][:3])}-]) *").sum()
        share = is_figure.sum() / max(is_figure.sum() + n_words, 1)
        if share >= MIN_NUMERIC_SHARE or (self.is_measured and share):
            figures = texts.filter(is_figure)
            mark = self.reading.decimal or decimal_mark(self.name, figures, self.separator)
            spelling.decimal = mark
            if len(words) and not n_words and self.reading.missing is None:
                spelling.missing += tuple(dash for dash in DASHES if dash not in self.kept_marks)
        return spelling

    @cached_property
    def units(self) -> list[str]:
        """The distinct units beside its numbers, in the singular."""
        number = r"[(+-]?\d[\d.,]*"
        has_unit = matches(
            self.texts, rf" *(?:{number} ?{UNIT}|[(-]?{CURRENCY}\.? ?{number})[-) ]*"
        )
        either = rf"^[-+ (]*(?:[\d.,]+ ?(.*?)\.?[-) ]*|({CURRENCY}).*)$"
        written = pc.replace_substring_regex(self.texts.filter(has_unit), either, r"\1\2")
        units = sorted({*map(str.lower, written.unique().to_pylist())})
        units = [x for x in units if not (len(x) > 2 and x.endswith("s") and x[:-1] in units)]
        # Some may leave a unit out. But 5k beside 500 is no unit, nor the 3b of stages 1 to 4.
        has_bare = matches(self.texts, r" *[(-]?[\d.,]*[1-9][\d.,]*[-) ]*").any()
        is_suffix = has_bare and (len(self.texts) <= MAX_POINTS or MULTIPLES.intersection(units))
        return [] if is_suffix or NO_UNITS.intersection(units) else units

    def _differs_in_case_alone(self) -> bool:
        """As the genotypes AA, Aa and aa do, which evening out would make one value."""
        if self.cells.is_numeric or not 1 < len(self.texts) <= 8:
            return False
        folded, *others = {*map(fold, self.texts.to_pylist())}
        is_short = folded.isalpha() and len(folded) <= 2 and folded not in SHORT_MARKS
        return is_short and not others

    def _omits_percent_signs(self, decimal: Decimal | None) -> bool:
        """Where people type 22 beside 37%, both are in percent."""
        if self.cells.is_numeric:
            return False
        is_signed = np.asarray(pc.match_substring(self.cells.values, "%"))
        if not is_signed.any():
            return False
        sizes = np.abs(Spelling(decimal=decimal, codes=self.codes).numbers(self.cells))
        signed, bare = sizes[is_signed & (sizes > 0)], sizes[~is_signed & (sizes > 0)]
        return bool(len(signed) and len(bare) and np.median(bare) > np.median(signed) / 10)

    @cached_property
    def numbers(self) -> np.ndarray:
        """For each value; NaN if it is none."""
        return self.spelling.numbers(self.cells)

    @cached_property
    def amounts(self) -> np.ndarray:
        """The distinct numbers among the answers, rising; none in a column of words."""
        if not self.spelling.decimal:
            return np.zeros(0)
        return np.unique(self.numbers[self.is_answer & ~np.isnan(self.numbers)])

    @cached_property
    def is_whole(self) -> bool:
        return bool(len(self.amounts) and (self.amounts == np.floor(self.amounts)).all())

    @property
    def row_numbers(self) -> np.ndarray:
        return self.cells.spread(self.numbers, np.nan)

    @cached_property
    def counts(self) -> np.ndarray:
        """The rows of each of `texts`."""
        return np.asarray(self.cells.counts[self.is_answer])

    @cached_property
    def level_rows(self) -> Counter[str]:
        rows: Counter[str] = Counter()
        for level, count in zip(self.level_of_value, self.cells.counts.tolist(), strict=True):
            if level is not None:
                rows[level] += count
        return rows

    @cached_property
    def word_rows(self) -> Counter[str]:
        """The rows of each answer that is no number, in a column of numbers."""
        is_word = np.isnan(self.numbers) & self.is_answer
        if not is_word.any():
            return Counter()
        cells = self.cells[self.cells.spread(is_word, False)].compact()
        return replace(self, cells=cells).level_rows

    def row_levels(self, levels: list[str]) -> np.ndarray:
        """Each row's place among a few `levels`, or -1."""
        known = {self.spelling.key(level): place for place, level in enumerate(levels)}
        places = [known.get(self.spelling.key(level or ""), -1) for level in self.level_of_value]
        return self.cells.recoded(np.array(places, np.int8))

    @cached_property
    def level_of_value(self) -> list[str | None]:
        """The most usual spelling among those that mean the same; None for a missing one."""
        shown, key = self.spelling.shown(self.cells), self.spelling.key
        counts: Counter[str] = Counter()
        for text, count in zip(shown, self.cells.counts.tolist(), strict=True):
            if text is not None:
                counts[text] += count
        usual = {key(text): text for text in sorted(counts, key=lambda text: (counts[text], text))}
        return [None if text is None else usual[key(text)] for text in shown]

    @cached_property
    def levels(self) -> list[str]:
        """In the order that the file declares, or else by size and name."""
        levels = [level for level in dict.fromkeys(self.level_of_value) if level is not None]
        return levels if self.has_categories else sorted(levels, key=natural_order)

    def share_matching(self, pattern: str) -> float:
        """Of the distinct answers."""
        is_text = not self.cells.is_numeric and len(self.texts)
        return float(matches(self.texts, pattern).mean()) if is_text else 0

    def determines(self, other: "ColumnValues") -> bool:
        """Whether rows that agree in this column agree in the other."""
        other_of_value = np.empty(len(self.cells.values) + 1, other.cells.codes.dtype)
        other_of_value[self.cells.codes] = other.cells.codes
        return bool((other_of_value[self.cells.codes] == other.cells.codes).all())

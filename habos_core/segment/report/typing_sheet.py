"""The sheet on which answers to the key questions give a cluster, by formulas alone.

It reads an answer as the schema reads a cell of a file that has only those questions.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from habos_core.methods.mixture.posterior import Posterior
from habos_core.segment.describe.key_questions import question_of_each_feature
from habos_core.segment.report import typing_model, words
from habos_core.segment.report.cells import DATE, Book, Formula, Row, Style, header
from habos_core.segment.report.typing_model import TYPING, TYPING_MODEL, ScoreSheet, constant
from habos_core.segment.report.view import Record
from habos_core.tables.files.text import NUMBER
from habos_core.tables.schema.bins import bin_names
from habos_core.tables.schema.schema import TICKS, Column, Schema

FIRST_ANSWER_ROW, MAX_QUESTION_WIDTH = 9, 100
MAX_LISTED_LETTERS = 250  # Excel's lists cut a longer text
QUESTION: Style = {"text_wrap": True, "valign": "top"}
INPUT: Style = {"valign": "top", "bg_color": "#fff8dc", "border": 1, "border_color": "#b9b29a"}
RESULT: Style = {"bold": True, "font_size": 13, "align": "left"}
CHANCE: Style = {"num_format": "0.0%", "align": "left"}
NOTE: Style = {"font_color": "#515a65", "valign": "top", "indent": 1}
BEHIND = f"'{TYPING_MODEL}'!"


class Answer(NamedTuple):
    """A cell to fill in: a question, or one option of a multi-select."""

    feature: int
    title: str
    column: Column
    choices: list[str]  # none for a number
    cell: str
    row: int  # on the sheet behind, where a line for each level follows it

    @property
    def is_option(self) -> bool:
        return self.column.kind == "multi" and not self.column.is_ranking

    @property
    def number(self) -> str:
        """A date is measured in years, as by `spelling.years`."""
        return (
            f"(2000+({self.cell}-DATE(2000,1,1))/365.2425)"
            if self.column.date_format
            else self.cell
        )

    @property
    def levels(self) -> list[str]:
        edges = self.column.edges
        return self.choices if edges is None else bin_names(edges)


class TypingSheet:
    def __init__(self, summary: dict[str, Any], schema: Schema, posterior: Posterior) -> None:
        self._summary, self._schema = summary, schema
        self._names = words.cluster_names(summary)
        self._scores = ScoreSheet(posterior, self._names)
        self._answers = list(self._laid_out())
        for answer in self._answers:
            self._add_lines(answer)

    def add_to(self, book: Book, view: Record) -> None:
        width = min(max(20, *(len(answer.title) for answer in self._answers)), MAX_QUESTION_WIDTH)
        means = {column["name"]: column["mean"] for column in view["columns"]}
        sheet = book.add(TYPING, self._rows(means), [width, 36, 36])
        sheet.hide_gridlines(2)
        sheet.set_selection(FIRST_ANSWER_ROW - 1, 1, FIRST_ANSWER_ROW - 1, 1)
        sheet.freeze_panes(FIRST_ANSWER_ROW - 1, 0)
        sheet.fit_to_pages(1, 0)
        sheet.ignore_errors({"number_stored_as_text": "B:B"})
        for row, answer in enumerate(self._answers, FIRST_ANSWER_ROW - 1):
            sheet.data_validation(row, 1, row, 1, _validation(answer))
        widths = [50, 30, 10, 10, *[14] * (len(self._names) + 1)]
        book.add(TYPING_MODEL, self._scores.rows(), widths).freeze_panes(1, 2)

    def _laid_out(self) -> Iterator[Answer]:
        schema, row, number = self._schema, self._scores.next_row, FIRST_ANSWER_ROW
        questions, columns = question_of_each_feature(schema), {c.name: c for c in schema.columns}
        # A result of 0.1.0 names an option where it now names the multi-select.
        whole = dict(zip(schema.features, questions, strict=True)) | {q: q for q in questions}
        steps = self._summary["key_questions"]["steps"]
        for question in dict.fromkeys(whole[step["column"]] for step in steps):
            for feature in (place for place, name in enumerate(questions) if name == question):
                if schema.items:
                    levels = self._scores.categories(feature)
                    column = Column(name=question, kind="category", levels=sorted({"0", *levels}))
                else:
                    column = columns[question]
                title = words.title(schema.features[feature], self._summary["questions"])
                answer = Answer(
                    feature, title, column, _choices(column), f"{TYPING}!B{number}", row
                )
                row, number = row + 1 + len(answer.levels), number + 1
                yield answer

    def _add_lines(self, answer: Answer) -> None:
        column, scores = answer.column, self._scores
        scores.add_feature(
            answer.feature, answer.title, self._is_given(answer), answer.number, answer.levels
        )
        for place, level in enumerate(answer.levels):
            row = scores.next_row
            texts, given = (
                _list_entry(answer, place, row) if answer.choices else _bin(answer, place)
            )
            counts = f"C{row}"
            if answer.is_option and level == TICKS[0]:
                counts = f"C{answer.row}-C{row + 1}"
            elif column.tick is not None and level == TICKS[0]:
                counts += f'+(TRIM({answer.cell})="")*{self._has_seen(answer)}'
            elif self._schema.items and level == "0":
                counts += f'+(TRIM({answer.cell})="")'
            scores.add_level(answer.feature, level, texts, given, counts)

    def _has_seen(self, box: Answer) -> str:
        """0 for someone who left before this tick box, by the rule of `schema.typed`."""
        if not box.column.battery:
            return "1"
        answers = sorted(self._answers, key=lambda answer: answer.feature)
        start = [answer.column.battery for answer in answers].index(box.column.battery)
        signs, others = answers[start:], [each for each in answers if not each.column.battery]
        if not others:
            return "1"
        if others[-1] not in signs:  # the question before: a ranking has a cell for each option
            signs += [answer for answer in others if answer.column is others[-1].column]
        return f"SIGN({'+'.join(f'C{answer.row}' for answer in signs)})"

    def _is_given(self, answer: Answer) -> str:
        column, cell, row = answer.column, answer.cell, answer.row
        if answer.is_option:  # a multi-select without a tick is a blank cell
            options = [other for other in self._answers if other.column is column]
            if answer is not options[0]:
                return f"C{options[0].row}"
            return f"SIGN({'+'.join(f'C{option.row + len(TICKS)}' for option in options)})"
        if answer.choices:
            return f"SUM(C{row + 1}:C{row + len(answer.choices) - len(column.off_scale)})"
        codes = [float(text) for text in column.markers if NUMBER.fullmatch(text)]
        return f"1*ISNUMBER({cell})" + "".join(f"*({cell}<>{constant(code)})" for code in codes)

    def _rows(self, means: dict[str, Record | None]) -> Iterator[Row]:
        found, scores = self._summary["key_questions"], self._scores
        # The options of a multi-select are given or blank together, so one stands for all.
        rows = {a.column.name if a.is_option else a.cell: a.row for a in self._answers}.values()
        given = "+".join(f"{BEHIND}C{row}" for row in rows)

        def if_answered(formula: str) -> Formula:
            """An item that is left blank is not held, which is an answer too."""
            return Formula(formula if self._schema.items else f'IF({given}=0,"",{formula})')

        def of_best(row: int) -> Formula:
            every = BEHIND + scores.across_clusters(typing_model.SCORE_ROW)
            best = f"MATCH(MAX({every}),{every},0)"
            return if_answered(f"INDEX({BEHIND}{scores.across_clusters(row)},{best})")

        note = "Fill in the yellow cells. A question may stay blank."
        if found.get("classifier") == "model":
            share = words.percent(found["steps"][-1]["accuracy"])
            note += f" These questions give the cluster of the full model for {share} of rows."
        yield [("Which cluster does someone belong to?", RESULT)]
        yield [note]
        yield []
        yield [("Cluster", RESULT), (of_best(typing_model.NUMBER_ROW), RESULT)]
        yield [("Name", RESULT), (of_best(typing_model.NAME_ROW), RESULT)]
        yield [("Probability", RESULT), (of_best(typing_model.PROBABILITY_ROW), RESULT | CHANCE)]
        yield []
        yield header("Question", "Answer", "")
        for answer in self._answers:
            hint = _hint(answer, means.get(answer.column.name))
            is_idle = f'IF({BEHIND}C{answer.row}=0,"Counts as no answer","")'
            # As text, Excel takes a picked "007" or "=1" as it stands.
            style = INPUT | {"num_format": "@" if answer.choices else "General", "align": "left"}
            style |= DATE if answer.column.date_format else {}
            ends = [f"For “{text}”, type {x:g}." for text, x in answer.column.open_ends.items()]
            status = Formula(f'IF(TRIM({answer.cell})="","{hint}",{is_idle})')
            yield [(answer.title, QUESTION), (None, style), (status, NOTE), (" ".join(ends), NOTE)]
        yield []
        yield header("Each cluster", "Probability")
        for cluster, name in enumerate(self._names):
            cell = scores.cell_of(cluster, typing_model.PROBABILITY_ROW)
            yield [name, (if_answered(BEHIND + cell), CHANCE)]


def _choices(column: Column) -> list[str]:
    if column.is_ranking:
        return [f"rank {place + 1}" for place in range(len(column.levels))]
    if column.kind == "multi" or column.tick is not None:
        return TICKS
    return [] if column.kind == "measurement" else [*column.levels, *column.off_scale]


def _hint(answer: Answer, mean: Record | None) -> str:
    if answer.choices:
        return "Tick those that apply" if answer.is_option else "Pick from the list"
    if answer.column.date_format:
        return "Type a date"
    if not mean:
        return "Type a number"
    usual = words.amount(mean["overall"], mean["overall_sd"])  # which shows the unit
    return f"Type a number, such as {usual.replace(',', '')}"


def _validation(answer: Answer) -> dict[str, Any]:
    """A list comes from cells, where no comma or length can break it."""
    if answer.choices:
        cells = f"$B${answer.row + 1}:$B${answer.row + len(answer.choices)}"
        return {"validate": "list", "source": f"={BEHIND}{cells}"}
    return {
        "validate": "decimal",
        "criteria": ">",
        "value": -1e300,
        "error_message": "Type a number.",
    }


def _list_entry(answer: Answer, place: int, row: int) -> tuple[Row, str]:
    """Its cells in columns A and B, and a test for it by EXACT, which knows no wildcards."""
    level = answer.levels[place]
    texts = {"B": level}
    if len(level) > MAX_LISTED_LETTERS or level.startswith("'"):  # Excel drops that apostrophe
        texts = {"A": level, "B": f"[{place + 1}] {words.shortened(level, 120)}"}
    read = "TRIM({})" if answer.column.keep_case else "LOWER(TRIM({}))"
    tests = (f"EXACT({read.format(answer.cell)},{read.format(f'{c}{row}')})" for c in texts)
    return [texts.get("A"), texts["B"]], f"1*OR({','.join(tests)})"


def _bin(answer: Answer, place: int) -> tuple[Row, str]:
    edges = [*map(constant, answer.column.edges or [])]
    tests = [f"*({answer.number}>{edge})" for edge in edges[:place][-1:]]
    tests += [f"*({answer.number}<={edge})" for edge in edges[place:][:1]]
    return [None, answer.levels[place]], f"IF(C{answer.row}=1,1{''.join(tests)},0)"

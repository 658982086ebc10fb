"""segments.xlsx: a result for someone who works in a spreadsheet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from habos_core.segment.model import Model
from habos_core.segment.report import words
from habos_core.segment.report.cells import SHARE, Book, Row, Style, header
from habos_core.segment.report.typing_model import TYPING, TYPING_MODEL
from habos_core.segment.report.typing_sheet import TypingSheet

SUMMARY, SIDE_BY_SIDE = "Summary", "Side by side"
WIDTHS = {"question": 50, "column": 22, "value": 22, "cluster_name": 22}
MARKS = {"higher": ("▲", "#cfe4f2"), "lower": ("▼", "#fbe3c8")}


def write_workbook(
    path: Path,
    summary: dict[str, Any],
    view: dict[str, Any],
    tables: dict[str, pd.DataFrame],
    model: Model | None,
) -> None:
    """The summary, the side-by-side table and the typing sheet, then each of `tables`."""
    book = Book()
    book.add(SUMMARY, _summary_rows(summary, view), [9, 26, 10, 10, 100])
    book.add(SIDE_BY_SIDE, _side_by_side(summary, view), [60, 24, *[13] * 31]).freeze_panes(1, 2)
    if model and summary["key_questions"] and summary["key_questions"]["steps"]:
        TypingSheet(summary, model._stored.table, model._posterior).add_to(book, view)
    for name, table in tables.items():
        _add_table(book, name, table, summary["questions"])
    book.save(path)


def write_sheet(path: Path, name: str, table: pd.DataFrame) -> None:
    """A workbook of one table."""
    book = Book()
    _add_table(book, name, table, {})
    book.save(path)


def read_tables(path: Path) -> dict[str, pd.DataFrame]:
    """The `tables` that were written."""
    from python_calamine import CalamineWorkbook

    drawn = (SUMMARY, SIDE_BY_SIDE, TYPING, TYPING_MODEL)
    with CalamineWorkbook.from_path(path) as book:
        names = [name for name in book.sheet_names if name not in drawn]
        sheets = {name: book.get_sheet_by_name(name).to_python() for name in names}
    return {
        name: pd.DataFrame(rows[1:], columns=rows[0], dtype=object)
        for name, rows in sheets.items()
        if rows
    }


def _summary_rows(summary: dict[str, Any], view: dict[str, Any]) -> Iterator[Row]:
    yield [words.headline(summary)]
    yield from ([f"Warning: {warning}"] for warning in summary["warnings"])
    yield []
    yield header("Cluster", "Name", "Rows", "Share", "What sets it apart")
    traits, titles = dict(enumerate(view["traits"])), words.parted_titles(summary)
    for cluster, name in enumerate(words.cluster_names(summary)):
        texts = words.description(traits[cluster], titles) if cluster in traits else []
        size, share = summary["sizes"][cluster], summary["shares"][cluster]
        yield [cluster, name, size, (share, SHARE), *texts[:1]]
        yield from ([None, None, None, None, text] for text in texts[1:])
    if (found := summary["key_questions"]) and found["steps"]:
        yield []
        yield header("", "Key questions", "", "Placed rightly", "Ask these, in this order")
        for step in found["steps"]:
            question = words.title(step["column"], summary["questions"])
            yield [None, None, None, (step["accuracy"], SHARE), question]
    lines = ["", words.stability(summary), *summary["notices"], "", *summary["decisions"]]
    yield from ([line] for line in lines)


def _side_by_side(summary: dict[str, Any], view: dict[str, Any]) -> Iterator[Row]:
    yield header("Column", "Value", *words.cluster_names(summary)[: len(view["shares"])], "All")
    yield [None, "share of all", *((share, SHARE) for share in view["shares"])]
    short_title = words.parted_titles(summary, 64)
    for column in view["columns"]:
        title = str(short_title(column["name"]))
        title += "" if column["clustered"] else " (kept out)"
        lines = [(line["value"], SHARE["num_format"], line) for line in column["shares"]]
        if mean := column["mean"]:
            digits = f"{0:.{min(words.decimals(mean['overall_sd'] / 2), words.MAX_DECIMALS)}f}"
            lines.insert(0, ("mean", f"[>=10000]#,##{digits};{digits}", mean))
        for value, pattern, line in lines:
            styles = [_marked(pattern, mark) for mark in (*line["marks"], None)]
            yield [title, value, *zip((*line["values"], line["overall"]), styles, strict=True)]
            title = ""


def _marked(pattern: str, mark: str | None) -> Style:
    if not mark:
        return {"num_format": pattern}
    sign, colour = MARKS[mark]
    return {"num_format": f"{pattern};".replace(";", f'" {sign}";')[:-1], "bg_color": colour}


def _add_table(book: Book, name: str, table: pd.DataFrame, questions: dict[str, str]) -> None:
    if "cluster_name" in table:  # beside its number, however wide the sheet is
        others = table.columns.drop("cluster_name")
        table = table[others.insert(others.get_loc("cluster") + 1, "cluster_name")]
    book.add_table(name, table, [WIDTHS.get(column, 14) for column in table], questions)

"""The codebook as a CSV file, which a user edits in a spreadsheet."""

import hashlib
import re
from pathlib import Path
from typing import Any, get_args

import pandas as pd
import pyarrow.compute as pc

from habos_core.errors import InputError
from habos_core.notices import listed
from habos_core.tables.files.cells import Cells
from habos_core.tables.files.options import Reading
from habos_core.tables.files.read import read_source
from habos_core.tables.files.source import Source
from habos_core.tables.files.text import fold, tidy
from habos_core.tables.files.write import csv_text
from habos_core.tables.files.writing import as_input_error, write_text
from habos_core.tables.schema.codebook import Entry, Kind, Role
from habos_core.tables.schema.names import places_of

FIELDS = ("column", "role", "kind", "levels", "missing", "note")
VERSION = 1
KEEP_ALL = "none"
# A spreadsheet would turn these into a formula, a date, a truth value or another number.
CONVERTED = re.compile(
    r"(?i)(?!(?:0|-?[1-9]\d{0,10})$)(?:['=+@-].*|[(.$€£]?\d[^<;]*)"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?\d[\d ,/-]*|true|false"
)
CHECKSUM = re.compile(r"(?<=, checksum )[0-9a-f]{12}(?=\]\"?\n$)")
NO_CHECKSUM = "0" * 12


def read_lines(path: str) -> dict[int, dict[str, str]]:
    """The fields of each line, by its number."""
    book = read_source(path, Reading(header=True, end_line=2**62))
    fields = {name.casefold(): cells for name, cells in book.columns.items()}
    # A heading of the user's own is a slip only if it may stand for one of ours.
    unknown = [] if fields.keys() >= {*FIELDS[:-1]} else [*fields.keys() - FIELDS]
    if unknown or "column" not in fields:
        fault = f"has the heading {listed(sorted(unknown))}" if unknown else "lacks 'column'"
        raise InputError(f"the codebook {path} {fault}. Its headings are {listed(FIELDS)}")
    return {
        number: {name: tidy(fields[name].text_at(row)) if name in fields else "" for name in FIELDS}
        for row, number in enumerate(book.rows.tolist())
    }


def read_codebook(path: str, table: Source) -> dict[str, Entry]:
    """The entry of each column that has a line."""
    lines = read_lines(path)
    names, entries = [*table.columns, *table.items], dict[str, Entry]()
    known, written = {*names}, [line["column"] for line in lines.values()]
    wanted = [text if text in known else _unescaped(text) for text in written]
    places = places_of(wanted, names)
    for (number, line), text, place in zip(lines.items(), wanted, places, strict=True):
        where = Entry(place=f"{path}, line {number}")
        if place < 0:
            raise where.error(f"there is no column {text!r}. The file has {listed(names, 25)}")
        if names[place] in entries:
            raise where.error(f"column {text!r} has a line already")
        entries[names[place]] = _entry(line, where, table.columns.get(names[place]))
    return entries


def _entry(line: dict[str, str], where: Entry, cells: Cells | None) -> Entry:
    def one_of(field: str, choices: tuple[str, ...]) -> Any:
        if line[field] and line[field].lower() not in choices:
            raise where.error(f"the {field} {line[field]!r} is unknown. Use {listed(choices)}")
        return line[field].lower() or None

    keeps_all = line["missing"].lower() == KEEP_ALL
    if re.fullmatch(r"'?-?\d+([, ] ?-?\d+)+", line["missing"]) and not _held(cells, ","):
        raise where.error(f"part the missing values {line['missing']!r} with semicolons, as in 7;9")
    return Entry(
        one_of("role", get_args(Role)),
        one_of("kind", get_args(Kind)),
        levels=split_values(_unescaped(line["levels"]), "<", cells),
        missing=() if keeps_all else split_values(_unescaped(line["missing"]), ";", cells),
        keeps_marks=keeps_all or None,
        place=where.place,
    )


def _unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and CONVERTED.fullmatch(text[1:]) else text


def _held(cells: Cells | None, mark: str) -> set[str]:
    """The column's values that have the mark in them."""
    if cells is None or cells.is_numeric:
        return set()
    with_mark = cells.texts.filter(pc.match_substring(cells.texts, mark))
    return {*map(fold, with_mark.to_pylist())}


def split_values(text: str, mark: str, cells: Cells | None) -> tuple[str, ...] | None:
    """A value that the column holds may have the mark in it, as `<18` and `5 to <10` have."""
    with_mark = _held(cells, mark) if text else set()
    most = max((value.count(mark) for value in with_mark), default=0) + 1
    parts, values = text.split(mark), list[str]()
    while parts:
        runs = [mark.join(parts[:size]) for size in range(1, min(most, len(parts)) + 1)]
        size = max((n for n, run in enumerate(runs, 1) if fold(run) in with_mark), default=1)
        if mark == "<" and size == 1 and not parts[0].strip():  # `<18` need not occur
            size = 2
        values.append(tidy(mark.join(parts[:size])))
        del parts[:size]
    return tuple(dict.fromkeys(filter(None, values))) or None


def write_codebook(path: Path, entries: dict[str, Entry], questions: dict[str, str]) -> None:
    """An earlier codebook is replaced only while it has the checksum that its last note gives."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"cannot write {path}: a codebook is written as .csv")
    with as_input_error("write", path):
        before = path.read_bytes().decode(errors="replace") if path.is_file() else ""
    if before and not (CHECKSUM.search(before) and before == _with_checksum(before)):
        raise InputError(
            f"{path} would be replaced, though habos did not write it, or it was edited since. "
            "Move it away, or choose another name"
        )
    if not entries:
        raise InputError("a table of items has no columns for a codebook")
    lines = [_line(name, entry, questions.get(name)) for name, entry in entries.items()]
    table = pd.DataFrame(lines, columns=FIELDS)
    table.loc[table.index[-1], "note"] += f" [habos codebook {VERSION}, checksum {NO_CHECKSUM}]"
    text = csv_text(table.replace("", None))
    # Excel reads a file as UTF-8 only if it starts with this mark.
    write_text(path, _with_checksum(text if text.isascii() else f"\ufeff{text}"))


def _line(name: str, entry: Entry, question: str | None) -> list[str]:
    missing = ";".join(entry.missing or ())
    if entry.keeps_marks or missing.lower() == KEEP_ALL:
        missing = KEEP_ALL if entry.keeps_marks else f"{missing};"
    note = f"Reason: {entry.reason}." + (f" Question: {question}" if question else "")
    if entry.doubt:
        note = f"check: it {entry.doubt.suspicion}. {entry.doubt.remedy} {note}"
    cells = [name, entry.role or "", entry.kind or "", "<".join(entry.levels or ()), missing, note]
    return [f"'{cell}" if CONVERTED.fullmatch(cell) else cell for cell in cells]


def _with_checksum(text: str) -> str:
    checksum = hashlib.sha256(CHECKSUM.sub(NO_CHECKSUM, text).encode()).hexdigest()
    return CHECKSUM.sub(checksum[: len(NO_CHECKSUM)], text)

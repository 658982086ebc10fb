"""Text tables with a separator, parsed by Arrow a chunk at a time."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from habos_core.errors import InputError
from habos_core.notices import Notice
from habos_core.tables.files.body import Block, head_of, sources_of
from habos_core.tables.files.cells import Cells
from habos_core.tables.files.header import Header, Layout, Row, find_layout
from habos_core.tables.files.notices import decided
from habos_core.tables.files.options import MAX_ROW_CHARACTERS, Reading
from habos_core.tables.files.records import Chunk, chunks_of, rows_of
from habos_core.tables.files.source import Source
from habos_core.tables.files.stored import Stored

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
HEAD_CHARACTERS = 1_000_000
MAX_CHUNKS_AHEAD = 4


def read_delimited(stored: Stored, reading: Reading, known: Header | None) -> Iterator[Source]:
    notes: list[Notice] = []
    text = stored.text(reading.encoding, notes)
    separator = reading.separator or _find_separator(peek(text))
    notes.append(separator_note(separator))
    chunks, opening, head = chunks_of(text, stored.size, separator), [], list[Row]()
    for chunk in chunks:
        opening.append(chunk)
        head += head_of(rows_of(chunk.text, separator, chunk.first_line), reading)
        if len(head) > 30:
            break
    layout = find_layout(head, reading, known)
    _check_not_quoted_whole(head, reading)
    blocks = _ahead(lambda each: _parse(each, separator, layout, reading), chain(opening, chunks))
    for source in sources_of(blocks, layout, reading):
        yield replace(source, separator=separator, notes=notes + source.notes)
        notes = []


def peek(text: IO[str]) -> str:
    """The start of the text, with a few whole lines however long they are."""
    start, head = text.tell(), text.read(HEAD_CHARACTERS)
    head += "".join(text.readline(MAX_ROW_CHARACTERS) for _ in range(3))
    text.seek(start)
    return head


def separator_note(separator: str) -> Notice:
    return decided("separator", SEPARATORS.get(separator, repr(separator)))


def _ahead(parse: Callable[[Chunk], Block], chunks: Iterable[Chunk]) -> Iterator[Block]:
    """Parses on several threads, with only a few chunks in memory."""
    threads = min(pa.cpu_count(), MAX_CHUNKS_AHEAD)
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Block]] = deque()
        for chunk in chunks:
            waiting.append(pool.submit(parse, chunk))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _parse(chunk: Chunk, separator: str, layout: Layout, reading: Reading) -> Block:
    is_even = chunk.n_lines * layout.usual_length <= 2 * len(chunk.text)
    if is_even and separator.isascii() and not (separator == " " and _has_padding(chunk.text)):
        with suppress(pa.ArrowInvalid):
            return _parse_even(chunk, separator, layout)
    # Arrow refuses lines of unequal length, such as footnotes, which we pad or refuse by name.
    block = Block.of(rows_of(chunk.text, separator, chunk.first_line), layout, reading)
    return replace(block, share_done=chunk.share_done)


def _has_padding(text: str) -> bool:
    return "  " in text or "\n " in text or text.startswith(" ")


def _parse_even(chunk: Chunk, separator: str, layout: Layout) -> Block:
    above = min(max(layout.data_line - chunk.first_line, 0), chunk.n_lines)
    data = chunk.text.split("\n", above)[-1].encode()
    names = layout.names[: max(layout.usual_length, layout.min_length)]
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.large_string())),
        ),
    )
    columns = [Cells.of(column.combine_chunks()) for column in table.columns]
    heights = np.ones(len(table), int)
    if len(table) != chunk.n_lines - above:
        for cells in columns:
            heights += cells.spread(pc.count_substring(cells.values, "\n").to_numpy(), 0)
    return Block(chunk.first_line + above + np.cumsum(heights) - heights, columns, chunk.share_done)


def _find_separator(head: str) -> str:
    """The one that gives most lines the same number of cells."""
    agreement: dict[str, float] = {}
    for separator in SEPARATORS:
        lengths: Counter[int] = Counter()
        text = re.sub(rf'(?<=[{separator}]) +"', '"', head) if ' "' in head else head
        for _, cells in islice(rows_of(text, separator), 200):
            lengths[len(cells)] += any(cells)
        rows = lengths.total()
        del lengths[1]
        if lengths.total() > rows / 2 and (separator != " " or not agreement):
            agreement[separator] = max(lengths.values()) / rows
    # R leaves the header one name short.
    if not agreement or agreement.get(" ", 1) < (0.5 if head.startswith('"') else 0.9):
        return "," if head.count(",") else "\t"
    best = [mark for mark in agreement if agreement[mark] == max(agreement.values())]
    if len(best) > 1 and best[0] != "\t" and (best[1:] != [","] or re.search(r"\D,|,\D", head)):
        raise InputError(
            f"{SEPARATORS[best[0]]} and {SEPARATORS[best[1]]} both split its lines evenly. "
            "Say which with --separator"
        )
    return best[0]


def _check_not_quoted_whole(head: list[Row], reading: Reading) -> None:
    if reading.separator is None and all(len(cells) == 1 for _, cells in head):
        for mark in "\t;|,":
            if len(head) > 2 and min(cells[0].count(mark) for _, cells in head) > 1:
                raise InputError(
                    "each whole line stands in quotes, so it has one column. Remove the outer "
                    "quotes, or give --separator if one column is meant"
                )

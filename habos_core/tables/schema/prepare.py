"""The way from a file or a DataFrame to the table that is clustered, and to its schema."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import Table
from habos_core.notices import Notice
from habos_core.tables.files.cells import Cells
from habos_core.tables.files.options import Reading
from habos_core.tables.files.read import Input, read_source
from habos_core.tables.files.source import Source
from habos_core.tables.schema.bins import DEFAULT_BINS
from habos_core.tables.schema.codebook import Entry
from habos_core.tables.schema.codes import find_codes
from habos_core.tables.schema.columns import apply_codebook
from habos_core.tables.schema.declarations import Declarations
from habos_core.tables.schema.defaults import default_entries, typed_entries
from habos_core.tables.schema.long import as_baskets, long_columns
from habos_core.tables.schema.names import find_column
from habos_core.tables.schema.notices import ColumnsInDoubt, cell_notices, column_notices
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.privacy import Rare
from habos_core.tables.schema.schema import USABLE, Column, Schema
from habos_core.tables.schema.spelling import Spelling
from habos_core.tables.schema.typed import typed_table
from habos_core.tables.schema.values import FEW_ROWS, MAX_POINTS, ColumnValues

MAX_CELLS_PER_LINE = 20  # a cross table lists a good part of its possible cells


@dataclass(frozen=True)
class Prepared:
    schema: Schema
    features: Table  # unordered and ordered Categoricals and floats, or a sparse matrix
    rows: np.ndarray
    answers: np.ndarray  # how many usable answers each row has
    identifiers: pd.DataFrame
    kept_out: pd.DataFrame  # not clustered, but profiled
    classes: pd.Series | None
    weights: np.ndarray | None
    label: str | None  # the columns that the classes and the weights come from
    weight: str | None
    codebook: dict[str, Entry]  # as it was applied, without the texts that are withheld
    notes: list[Notice]
    source: Source = field(repr=False)

    @property
    def names(self) -> list[str]:
        return self.schema.features

    @property
    def kinds(self) -> dict[str, str]:
        return self.schema.kinds

    @property
    def warnings(self) -> list[Notice]:
        """One that names every column in doubt. It stands apart from the routine `notes`."""
        doubts = [(name, entry.doubt) for name, entry in self.codebook.items() if entry.doubt]
        return [ColumnsInDoubt((*doubts,))] if doubts else []

    @cached_property
    def written(self) -> pd.DataFrame:
        columns = {name: cells.as_written() for name, cells in self.source.columns.items()}
        return pd.DataFrame(columns, pd.RangeIndex(len(self.rows)), copy=False)


def prepare(
    source: Input | Source,
    options: TableOptions,
    binned: bool = False,
    private: bool = True,
    is_typed: bool = False,
) -> Prepared:
    """Reads a table, completes its codebook, and applies that to it.

    `binned` is for methods that take only categories, and keep no model. If `private`, a text that
    too few rows gave is nowhere in the result but in `source`, `written` and `identifiers`.
    If `is_typed`, the DataFrame's types are believed, and nothing is guessed.
    """
    source = source if isinstance(source, Source) else read_source(source, options)
    if long := long_columns(source, options) if options.long else []:
        source = as_baskets(source, long, options)
        options = options.model_copy(update={"columns": [], "ignore": [], "identifiers": []})
    declared = Declarations(source, options)
    weights = read_weights(source, declared.weight, options)
    if weights is not None and not weights.any():
        raise InputError(f"every weight in column {declared.weight!r} is 0")
    values = _column_values(source, options, declared.weight, weights)
    table = [*values.values()]
    defaults = typed_entries(table) if is_typed else default_entries(table, declared.weight)
    entries = dict[str, Entry]()
    for name, default in defaults.items():
        entries[name], values[name] = declared.completed(default, values[name])
        if source.items and entries[name].role == "cluster":
            entries[name] = replace(entries[name], role="describe")
    applied = apply_codebook(entries, values, options.bins, binned)
    if not (items := [*filter(declared.wants_item, source.items)]):
        _check_enough_columns(applied, values, options)
    full = Schema(
        columns=applied,
        header=[[]]
        if source.header is None
        else [line if n else [] for n, line in enumerate(source.header)],
        items=items,
        item_spelling=Spelling(keep_case=options.keep_case or options.keep_spelling),
        long=long,
    )
    rare = Rare.of(full, values, source, declared.levels) if private else Rare({}, set())
    schema, batch, withheld = rare.applied(full, source, keeps_model=not binned)
    columns = [*map(rare.without, applied)]
    read = [column for column in columns if column.kind in USABLE and column.tick is None]
    if any(len(column.cells.codes) > len(source.rows) for column in table):
        # Notices count the lines of a cross table, and not those whom they stand for.
        values = {n: replace(values[n], cells=cells) for n, cells in source.columns.items()}
    labels = [column for column in full.in_role("kept out") if column.name == declared.label]
    return Prepared(
        schema,
        batch.features,
        source.rows,
        batch.answers,
        batch.identifiers,
        kept_out=rare.pooled(full.in_role("kept out"), source),
        classes=rare.with_pseudonyms(typed_table(labels, source)).get(declared.label),
        weights=weights,
        label=declared.label,
        weight=declared.weight,
        codebook={name: rare.public_entry(name, entry) for name, entry in entries.items()},
        notes=[
            *source.notes,
            *cell_notices([values[column.name] for column in read], read),
            *column_notices(columns, declared.edited, options.bins or DEFAULT_BINS),
            *withheld,
        ],
        source=source,
    )


def _column_values(
    source: Source, options: TableOptions, weight: str | None, weights: np.ndarray | None
) -> dict[str, ColumnValues]:
    """Codes for no answer are taken out first, as they would mislead every other guess."""
    cells = [cells for name, cells in source.columns.items() if name != weight]
    if weights is not None and _is_cross_table(cells, weights):
        rows = np.repeat(np.arange(len(weights)), np.clip(weights, 1, FEW_ROWS).astype(int))
        source = replace(source, columns={n: cells[rows] for n, cells in source.columns.items()})
    values = ColumnValues.of(source, options)
    answers = [column for name, column in values.items() if name != weight]
    codes = {} if options.keep_codes else find_codes(answers)
    return values | {name: replace(values[name], codes=codes[name]) for name in codes}


def _is_cross_table(columns: list[Cells], weights: np.ndarray) -> bool:
    """There a value on one line is not rare, if that line counts many."""
    sizes, lines = [len(cells.values) for cells in columns], len(weights)
    if (weights % 1).any() or not columns or math.prod(sizes) > MAX_CELLS_PER_LINE * lines:
        return False
    patterns = pd.DataFrame(dict(enumerate(cells.codes for cells in columns)))
    return max(sizes) <= max(lines / 2, MAX_POINTS) and not patterns.duplicated().any()


def read_weights(source: Source, weight: str | None, reading: Reading) -> np.ndarray | None:
    """Those of the column that the user names, or else those that the file gives its rows."""
    if (name := find_column(weight, source.columns, "weight")) is None:
        return source.weights
    cells = source.columns[name]
    numbers = ColumnValues(name, cells, reading, separator=source.separator).numbers
    weights = cells.spread(numbers, np.nan)
    if (is_wrong := ~(weights >= 0)).any():
        row = int(is_wrong.argmax())
        raise InputError(
            f"a weight must be a number of at least 0, but on line {source.rows[row]} "
            f"column {name!r} holds {cells.text_at(row)!r}"
        )
    return weights


def _check_enough_columns(
    columns: list[Column], values: dict[str, ColumnValues], options: TableOptions
) -> None:
    clustered = [column for column in columns if column.role == "clustered"]
    if not clustered:
        raise InputError(
            "no column is left to cluster: all are identifiers, free text, empty or kept out. "
            "Name some with --include"
        )
    owners = [values[column.name] for column in columns if column.kind == "identifier"]
    repeating = [owner.name for owner in owners if owner.n_distinct < 0.8 * owner.answers]
    if repeating and [column.kind for column in clustered] == ["category"] and not options.columns:
        raise InputError(
            f"{repeating[0]!r} repeats beside the one column {clustered[0].name!r}, as if each "
            "line were an item of a basket. Say --long, or choose that column with --columns"
        )

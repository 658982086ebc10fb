"""Long tables, with a line for each item of a basket."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from habos_core.errors import InputError
from habos_core.notices import listed
from habos_core.tables.files.cells import Cells, as_texts
from habos_core.tables.files.items import baskets_of
from habos_core.tables.files.options import Reading
from habos_core.tables.files.source import Source
from habos_core.tables.files.text import shortened
from habos_core.tables.schema.names import ID_NAME, find_columns
from habos_core.tables.schema.notices import ColumnDecision
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.values import ColumnValues


def long_columns(source: Source, options: TableOptions) -> list[str]:
    """Whose line it is, and then the columns that name its item."""
    names = list(source.columns)
    if len(names) < 2:
        raise InputError("--long needs a column for the basket and one for the item")
    named = find_columns(options.identifiers, names, "identifiers")
    owner = [*named, *(name for name in names if ID_NAME.search(shortened(name))), *names][0]
    others = [*options.ignore, *filter(None, (options.label, options.weight))]
    taken = {owner, *named, *find_columns(others, names, "ignore")}
    chosen = find_columns(options.columns, names, "columns")
    items = [name for name in chosen or names if name not in taken]
    if not items or (len(items) > 1 and not chosen):
        raise InputError(f"--long: say with --columns which of {listed(names, 25)} names the item")
    return [owner, *items]


def as_baskets(source: Source, long: list[str], reading: Reading) -> Source:
    """A row for each owner, at its first line, with the columns that its lines agree in."""
    owner, *items = (ColumnValues(name, source.columns[name], reading) for name in long)
    owners = owner.cells.spread(
        pd.factorize(pc.utf8_trim_whitespace(owner.cells.texts).to_numpy(False))[0], -1
    )
    if (is_unowned := ~owner.cells.spread(owner.is_answer, False)).any():
        raise InputError(f"--long: line {source.rows[is_unowned.argmax()]} has no {owner.name!r}")
    _, firsts, basket = np.unique(owners, return_index=True, return_inverse=True)
    first_row = firsts[basket]
    parts = [as_texts(item.level_of_value).take(item.cells.indices) for item in items]
    names = pc.binary_join_element_wise(*parts, as_texts([" = "])[0])
    baskets = baskets_of(first_row, Cells.of(names), reading)
    columns = {
        name: Cells.joined([cells[baskets.rows]])
        for name, cells in source.columns.items()
        if name not in long[1:] and (cells.codes == cells.codes[first_row]).all()
    }
    columns[long[0]] = replace(owner.cells[baskets.rows].compact(), declared="identifier")
    note = ColumnDecision("long", (*long[1:],), (len(baskets.rows), long[0]))
    return replace(
        baskets,
        columns=columns,
        rows=source.rows[baskets.rows],
        header=source.header,
        notes=[*source.notes, note],
    )

"""A prepared table in words: each column's kind, role and values."""

import pandas as pd

from habos_core.notices import Notice, counted, listed, printed
from habos_core.tables.schema.prepare import Prepared
from habos_core.tables.schema.schema import Column

MAX_LEVELS, MAX_NAME_WIDTH, LONG = 5, 30, 60


def overview(prepared: Prepared, decisions: list[Notice]) -> list[str]:
    columns, typed = prepared.schema.columns, dict(prepared.kept_out.items())
    if isinstance(prepared.features, pd.DataFrame):
        typed |= dict(prepared.features.items())
    width = min(max((len(column.name) for column in columns), default=0), MAX_NAME_WIDTH)
    pattern = f"{{:{max(width, 6)}}}  {{:11}}  {{:9}}  {{:>7}}  {{}}"
    lines = [pattern.format("column", "kind", "role", "missing", "values")] if columns else []
    previous = ""
    for column in columns:
        cells = typed.get(next(iter(column.features), column.name))
        missing = "" if cells is None else f"{cells.isna().mean():.0%}"
        reason = f"({column.reason})" if column.reason else ""
        about = f"{_values(column, cells)} {reason}".lstrip()
        shown, previous = "as above" if about == previous and len(about) > LONG else about, about
        if doubt := prepared.codebook[column.name].doubt:
            shown += f"  check: {doubt.suspicion}"
        lines.append(pattern.format(column.name, column.kind, column.role, missing, shown).rstrip())
        lines += [f"    {column.question}"] if column.question else []
    lines += ["", *map(printed, decisions)]
    size = f"{counted(len(prepared.rows), 'row')} and {counted(len(prepared.names), 'column')}"
    return [*lines, "", f"{size} would be clustered.", *map(printed, prepared.warnings)]


def _values(column: Column, cells: pd.Series | None) -> str:
    if cells is not None and cells.dtype == float:
        marks = "," * bool(cells.abs().max() >= 10_000)  # so none in a year
        return f"{cells.min():{marks}.10g} to {cells.max():{marks}.10g}"
    levels = (
        column.levels if cells is None or column.kind == "multi" else list(cells.cat.categories)
    )
    if column.kind == "ordinal" and len(levels) <= 2 * MAX_LEVELS:
        return " < ".join(levels)
    return listed(levels or [], MAX_LEVELS)

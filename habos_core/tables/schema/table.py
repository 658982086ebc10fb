"""A file's cells as a DataFrame, cleaned but not typed."""

import os
from typing import Any

import pandas as pd

from habos_core.notices import printed
from habos_core.tables.files.options import Reading
from habos_core.tables.files.read import read_source
from habos_core.tables.files.source import Source
from habos_core.tables.schema.notices import cell_notices
from habos_core.tables.schema.schema import Column
from habos_core.tables.schema.typed import typed
from habos_core.tables.schema.values import ColumnValues
from habos_core.validation import validated


def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a table as `habos cluster` does, but keep every column, as categorical text.

    Parameters
    ----------
    path : str or path-like
        A CSV, TSV, xlsx, Parquet, SPSS, Stata, SAS, R, ARFF, libsvm or baskets file, packed or
        not, or a folder of Parquet files.
    **options
        Override what is otherwise worked out from the file: `format`, `encoding`, `separator`,
        `decimal`, `header`, `header_lines`, `sheet`, `start_line`, `end_line`, `skip_lines`,
        `missing`, `keep_case` and `keep_spelling`.

    Returns
    -------
    DataFrame of shape (n_rows, n_columns)
        Spaces, letter case and the spelling of numbers are evened out. The items of libsvm and
        baskets files are sparse columns. `attrs["decisions"]` lists what the reader decided, and
        `attrs["questions"]` holds the question texts that the file gives.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp(), "drinks.csv")
    >>> _ = path.write_text("Our survey\\n\\ndrink;cups\\ntea;2\\nTea;2,0\\ntea;?\\n")
    >>> read_table(path)
      drink cups
    0   tea    2
    1   tea    2
    2   tea  NaN
    """
    reading = validated(Reading, options, "wrong options")
    return cleaned(read_source(path, reading), reading)


def cleaned(source: Source, reading: Reading) -> pd.DataFrame:
    values = ColumnValues.of(source, reading).values()
    columns = [
        Column(
            name=found.name,
            kind="ordinal" if found.cells.declared == "ordinal" else "category",
            levels=found.levels,
            **dict(found.spelling),
        )
        for found in values
    ]
    table = typed(columns, [found.cells for found in values], len(source.rows)).table
    if source.matrix is not None:
        items = pd.DataFrame.sparse.from_spmatrix(source.matrix, columns=source.items)
        table = pd.concat([table, items.fillna(0).astype(pd.SparseDtype(float, 0))], axis=1)
    table.attrs |= {
        "decisions": [*map(printed, [*source.notes, *cell_notices(values, columns)])],
        "questions": source.questions,
    }
    return table

"""Parquet: one file, or a folder of them, partitioned or not, a batch at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from habos_core.errors import InputError
from habos_core.notices import Notice, listed
from habos_core.tables.files.cells import Cells, Declared, as_texts
from habos_core.tables.files.frames import cells_of
from habos_core.tables.files.header import Header
from habos_core.tables.files.notices import decided
from habos_core.tables.files.options import MAX_COLUMNS, Reading, check_limit, check_unpacked
from habos_core.tables.files.source import Source, column_names, parsing
from habos_core.tables.files.stored import Stored
from habos_core.tables.files.text import natural_order

BATCH_CELLS, MIN_BATCH_ROWS = 4_000_000, 2000
NO_KEY = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(stored: Stored, _reading: Reading, _known: Header | None) -> Iterator[Source]:
    return _read([_File(stored.stream, stored.size, {})])


def read_folder(folder: Path) -> Iterator[Source]:
    files = []
    for path in parquet_files(folder):
        pairs = (part.split("=", 1) for part in path.relative_to(folder).parts[:-1] if "=" in part)
        keys = {unquote(key): "" if value == NO_KEY else unquote(value) for key, value in pairs}
        files.append(_File(path, path.stat().st_size, keys))
    if not files:
        raise InputError("it is a folder, and holds no Parquet file")
    for file in files:
        if differing := set(file.names) ^ set(files[0].names):
            raise InputError(
                f"{files[0].origin} and {file.origin} differ in {listed(sorted(differing))}"
            )
    return _read(files)


def parquet_files(folder: Path) -> list[Path]:
    """Names that start with _ or . are the writer's records."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return [
        paths[name]
        for name in sorted(paths, key=natural_order)
        if paths[name].suffix.lower() in (".parquet", ".pq", ".parq", "")
        and not re.search(r"(^|/)[_.][^/=]*(/|$)", name)
        and paths[name].is_file()
    ]


def _read(files: list["_File"]) -> Iterator[Source]:
    notes: list[Notice] = []
    stored = files[0].names
    names = column_names(
        [re.sub(r"^__(index_level_\d+|null_dask_index)__$", "index", n) for n in stored], notes
    )
    if orderless := {name: None for file in files for name in file.orderless}:
        notes.append(decided("unstated_order", listed(orderless)))
    total, done = sum(file.about.num_rows for file in files), 0
    for file in files:
        for columns in file.batches(orderless):
            size = len(next(iter(columns.values())).codes)
            rows, done = np.arange(done, done + size) + 1, done + size
            named = {name: columns[field] for name, field in zip(names, stored, strict=True)}
            yield Source(named, rows, notes, done / total)
            notes = []


class _File:
    def __init__(self, origin: Any, size: int, keys: dict[str, str]) -> None:
        from pyarrow import parquet

        self.origin, self.kind = (
            origin,
            f"Parquet ({origin})" if isinstance(origin, Path) else "Parquet",
        )
        with parsing(self.kind):
            self.about = about = parquet.read_metadata(origin)
            self.schema = about.schema.to_arrow_schema()
            self.pandas = self.schema.pandas_metadata or {}
        check_limit(about.num_columns, MAX_COLUMNS, "columns")
        groups = [*map(about.row_group, range(about.num_row_groups))]
        check_unpacked(sum(group.total_byte_size for group in groups), size)
        nested = [f.name for f in self.schema if pa.types.is_nested(f.type)]
        if nested:
            raise InputError(
                f"a cell must hold one value, but those of {listed(nested)} hold several"
            )
        if len(set(self.schema.names)) < len(self.schema.names):
            raise InputError("two of its columns have the same name")
        self.keys = {key: value for key, value in keys.items() if key not in self.schema.names}
        self.indexes = self.pandas.get("index_columns", [])
        # pandas stores an index that counts evenly as a rule, and not as a column.
        self.ranges = [
            index
            for index in self.indexes
            if isinstance(index, dict)
            and isinstance(index["name"], str)
            and index["name"] not in self.schema.names
            and len(range(index["start"], index["stop"], index["step"])) == about.num_rows
        ]
        # The order of categories is that of the dictionary page. Without one, Arrow makes it up.
        self.orderless = [
            field.name
            for place, field in enumerate(self.schema)
            if getattr(field.type, "ordered", False)
            and not all(group.column(place).has_dictionary_page for group in groups)
        ]
        self.names = [*self.schema.names, *self.keys, *(index["name"] for index in self.ranges)]

    def declared(self) -> dict[str, Declared | None]:
        described = {each.get("field_name"): each for each in self.pandas.get("columns", [])}
        kinds: dict[str, Declared | None] = {}
        for field in self.schema:
            in_pandas = described.get(field.name, {})
            if field.name in self.indexes:
                kinds[field.name] = "identifier"
            elif pa.types.is_dictionary(field.type):
                kinds[field.name] = "ordinal" if field.type.ordered else "nominal"
            elif in_pandas.get("pandas_type") == "categorical":
                kinds[field.name] = "ordinal" if in_pandas["metadata"]["ordered"] else "nominal"
            else:
                kinds[field.name] = "text" if "string" in str(field.type) else None
        return kinds

    def batches(self, orderless: Iterable[str]) -> Iterator[dict[str, Cells]]:
        from pyarrow import parquet

        size = max(BATCH_CELLS // max(len(self.names), 1), MIN_BATCH_ROWS)
        declared, done = self.declared(), 0
        for name in orderless:
            declared[name] = "text"
        with parsing(self.kind):
            file = parquet.ParquetFile(
                self.origin,
                read_dictionary=self.schema.names,
                buffer_size=1 << 16,
                pre_buffer=False,
            )
            batches = file.iter_batches(size)
        while True:
            with parsing(self.kind):
                batch = next(batches, None)
            if batch is None:
                return
            columns = {name: _cells(batch[name], kind) for name, kind in declared.items()}
            for key, value in self.keys.items():
                columns[key] = Cells(np.zeros(len(batch), np.int8), as_texts([value]))
            for index in self.ranges:
                counted = index["start"] + index["step"] * np.arange(done, done + len(batch))
                columns[index["name"]] = Cells.of(pa.array(counted), "identifier")
            done += len(batch)
            yield columns


def _cells(array: pa.Array, declared: Declared | None) -> Cells:
    if isinstance(array.type, pa.BaseExtensionType):  # periods, which only pandas can spell
        return replace(cells_of(array.to_pandas()), declared=declared)
    return Cells.of(array, declared)

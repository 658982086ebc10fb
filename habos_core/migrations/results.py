"""The pickled Model and Clustering of 0.1.0, which hold objects of private classes."""

from typing import Any

import pandas as pd
import pyarrow as pa

from habos_core.segment.output.labels import assigned_blocks, plain_blocks
from habos_core.segment.output.original_rows import original_rows

State = dict[str, Any]


def model_state(state: State) -> State:
    """Its `content` is that of a model.json, which has versions of its own."""
    content = _plain(state["_stored"])
    content["schema"] = content.pop("table")
    return {"content": content}


def clustering_state(state: State) -> State:
    """0.1.0 held the table and a function of it, in place of the labels and the workbook's rows."""
    table, *arguments = state["_label_blocks"].args
    if model := state["model"]:
        labels = pd.concat(assigned_blocks(table, model._posterior, *arguments[1:]))
    else:
        labels = pd.concat(plain_blocks(table, *arguments))
    rows = None
    if state["_for_workbook"]:
        written = {name: _written(cells) for name, cells in table.source.columns.items()}
        table.written = pd.DataFrame(written, pd.RangeIndex(len(labels)))
        table.names = _plain(table.schema).get("items", [])
        rows = original_rows(table, labels)
    return state | {
        "page": state["_page"],
        "origin": state["_origin"],
        "labels": labels,
        "rows": rows,
    }


def _plain(value: Any) -> Any:
    """With a dict of the fields that were set in place of each pydantic model."""
    if isinstance(value, list):
        return [*map(_plain, value)]
    if not hasattr(value, "__pydantic_fields_set__"):
        return value
    fields = vars(value).get("__dict__", vars(value))
    return {name: _plain(fields[name]) for name in value.__pydantic_fields_set__}


def _written(cells: Any) -> pd.Series:
    values = cells.values.take(pa.array(cells.codes, mask=cells.codes < 0))
    return values.to_pandas(integer_object_nulls=True)

"""Version 1 of model.json and of summary.json. Later versions only add to what they may hold."""

from typing import Any

from habos_core import __version__
from habos_core.errors import InputError
from habos_core.tables.files.options import MISSING_MARKERS
from habos_core.tables.files.text import NUMBER
from habos_core.tables.schema.schema import Column, Schema
from habos_core.tables.schema.spelling import Spelling
from habos_core.tables.schema.values import DASHES


def model_json(stored: dict[str, Any]) -> dict[str, Any]:
    try:
        columns = [column["scores"] for column in stored["columns"]]
        return {
            "format": stored["format"],
            "version": 4,
            "written_by": f"habos {__version__}",
            "schema": _schema(stored),
            "posterior": {
                "clusters": stored["clusters"],
                "bias": stored["bias"],
                "columns": columns,
            },
        }
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"a part is lacking or of the wrong type: {error}") from None


def settings(stored: dict[str, Any]) -> dict[str, Any]:
    """`scale_weights: false` was the default then, and nobody's choice."""
    return {key: value for key, value in stored.items() if value or key != "scale_weights"}


def _schema(model: dict[str, Any]) -> Schema:
    """The first format held how its file was read, and each column's categories and bins."""
    reading, is_sparse = model.get("reading", {}), model.get("sparse")
    keep_case, given = reading.get("keep_case", False), reading.get("missing")
    columns = [
        Column(name=name, kind="identifier", role="set aside") for name in model["identifiers"]
    ]
    for stored in [] if is_sparse else model["columns"]:
        edges, levels = stored.get("edges"), list(stored["scores"])
        is_numeric = edges is not None or all(map(NUMBER.fullmatch, levels))
        columns.append(
            Column(
                name=stored["name"],
                kind="category" if edges is None else "measurement",
                levels=levels,
                edges=edges,
                keep_case=keep_case,
                missing=MISSING_MARKERS + DASHES * is_numeric if given is None else given,
                decimal=reading.get("decimal") if is_numeric else None,
            )
        )
    return Schema(
        columns=columns,
        header=[[]] if reading.get("header", True) else [],
        items=[stored["name"] for stored in model["columns"]] if is_sparse else [],
        item_spelling=Spelling(keep_case=keep_case),
    )

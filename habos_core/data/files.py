"""Writes files whole or not at all, and keeps users' text from acting as a formula."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

FORMULA = re.compile(r"(?![+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)\s*[=+\-@].", re.DOTALL)


@contextmanager
def writing(path: str | Path) -> Iterator[Path]:
    """Yields a draft beside `path`, which replaces it only if the block succeeds."""
    path = Path(path)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def write_text(path: str | Path, text: str) -> None:
    with writing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_frame(path: str | Path, frame: "pd.DataFrame") -> None:
    """For the next stage: unlike CSV, Parquet keeps types."""
    with writing(path) as draft:
        frame.to_parquet(draft, index=False)


def json_text(content: Any, indent: int | None = 2) -> str:
    return json.dumps(content, indent=indent, ensure_ascii=False, allow_nan=False) + "\n"


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def csv_text(table: "pd.DataFrame") -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    table = table.copy(deep=False)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(_as_text, na_action="ignore")
    text: str = table.rename(columns=_as_text).to_csv(index=False, lineterminator="\n")
    return text


def _as_text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    value = value.replace("\r\n", "\n").replace("\r", "\n")  # the csv module leaves \r unquoted
    return f"'{value}" if FORMULA.match(value) else value


def sha256_of(path: str | Path) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

"""Helpers for the tests of the reader and the schema."""

from pathlib import Path

import numpy as np
import pandas as pd

from habos_core import read_table
from habos_core.notices import printed
from habos_core.tables.files.options import Reading
from habos_core.tables.schema.apply import read_batches
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare
from habos_core.tables.schema.schema import Schema

CASES = Path(__file__).parent / "tables/cases"  # every value in them is made up
CASE_FILES = sorted(path for name in ("columns", "exports") for path in CASES.glob(f"{name}/*.*"))


def saved(content, name="in.csv"):
    """Writes into the current folder, so a test needs the `folder` fixture."""
    if isinstance(content, pd.DataFrame):
        content = content.to_parquet() if name.endswith("parquet") else content.to_csv(index=False)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def read(content, name="in.csv", **options):
    return read_table(saved(content, name), **options)


def prepared(content, name="in.csv", **options):
    return prepare(saved(content, name), TableOptions(**options))


def applied(fit, source, **options):
    """The batches of a source, read by the schema as a model stores it."""
    schema = Schema.model_validate_json(fit.schema.model_dump_json(exclude_defaults=True))
    return list(read_batches(source, schema, Reading(**options)))


def cells(table):
    return table.astype(object).fillna("").to_numpy().tolist()


def said(fit):
    notices = fit.attrs["decisions"] if isinstance(fit, pd.DataFrame) else fit.notes
    return "\n".join(map(printed, notices))


def answers(rows=60, seed=0, **choices):
    """A table of three plain questions, and a column drawn evenly from each list."""
    rng = np.random.default_rng(seed)
    choices = {name: ["yes", "no"] for name in ("shed", "pond", "hedge")} | choices
    drawn = {name: np.resize(np.array(own, object), rows) for name, own in choices.items()}
    return pd.DataFrame({name: rng.permutation(own) for name, own in drawn.items()})

"""Gives names to the clusters of a result on disk. It needs neither the input nor a fit."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import TemplateError
from python_calamine import CalamineError

from habos_core.errors import InputError
from habos_core.segment.model import load_model
from habos_core.segment.output.folder import PAGE_VERSION, reserved, write_folder
from habos_core.segment.output.names import Names, renamed
from habos_core.segment.output.ownership import check_replaceable, is_unedited
from habos_core.segment.report.workbook import read_tables
from habos_core.tables.files import writing

ROWS_PER_BLOCK = 200_000
PROFILE_TEXTS = ("column", "value", "question", "cluster_name")
DAMAGE = (ValueError, LookupError, TypeError, TemplateError, CalamineError, zipfile.BadZipFile)


def rename_result(folder: Path, names: Names, force: bool) -> tuple[list[str], list[str]]:
    """All the names, and notes on what could not be given them or was kept."""
    with reserved(folder, [], force), writing.as_input_error("read the result in", folder):
        try:
            return _rename(folder, names, force)
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(
                f"{folder} is not as `habos cluster` wrote it: {type(error).__name__}: {error}"
            ) from None


def _rename(folder: Path, names: Names, force: bool) -> tuple[list[str], list[str]]:
    summary = writing.read_json(folder / "summary.json")
    present = {name for name in summary["files"] if (folder / name).exists()}
    rewritten = present - {"levels.csv"} - (set() if "report.json" in present else {"report.html"})
    check_replaceable([folder / name for name in sorted(rewritten)], is_unedited, force)
    summary["names"] = renamed(summary.get("names"), names, summary["n_clusters"])
    model, page, sheets, notes = None, None, None, []
    if "model.json" in summary["files"]:
        model = load_model(folder / "model.json").rename(summary["names"])
    if "report.json" in present:
        page = _read_page(folder / "report.json")
        sheets = read_tables(folder / "segments.xlsx") if "segments.xlsx" in present else None
    else:
        notes.append("Without report.json, the report keeps its numbers. Cluster again for that.")
    tables = {name: _blocks(folder / name) for name in {"labels.csv", "profiles.csv"} & present}
    notes += map(str, write_folder(folder, summary, page, model, tables, sheets))
    return summary["names"], notes


def _read_page(path: Path) -> dict[str, Any]:
    page: dict[str, Any] = writing.read_json(path)
    if page["version"] > PAGE_VERSION:
        raise InputError(f"{path} is from a newer habos: upgrade this one")
    return page


def _blocks(path: Path) -> Iterator[pd.DataFrame]:
    """No cell may change, so all are read as text but the profiles' own numbers."""
    types = dict.fromkeys(PROFILE_TEXTS, str) if path.name == "profiles.csv" else str
    as_written = {"dtype": types, "keep_default_na": False, "na_values": [""]}
    with pd.read_csv(path, chunksize=ROWS_PER_BLOCK, **as_written) as blocks:
        yield from blocks

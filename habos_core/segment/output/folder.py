"""The folder of a result, which is replaced as a whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from habos_core.notices import Notice
from habos_core.segment.model import Model
from habos_core.segment.output.names import with_names
from habos_core.segment.output.ownership import (
    CHECKSUMS,
    RESULT_FILES,
    SUMMARY,
    check_replaceable,
    checksums_text,
    is_unedited,
    keep_copies,
    passes,
    stored_hashes,
)
from habos_core.segment.report.page import segment_page
from habos_core.tables.files import writing
from habos_core.tables.files.write import write_csv

NAMED = {"labels.csv", "profiles.csv", "Rows", "Profiles"}  # the tables that have a cluster column
MAX_PROFILE_LINES_IN_WORKBOOK = 20_000
PAGE_VERSION = 1


@contextmanager
def reserved(
    folder: Path, names: Iterable[str], force: bool, inputs: Iterable[Path] = ()
) -> Iterator[None]:
    """Keeps other runs out, once it is clear that the files of these names may be written."""
    with writing.folder_lock(folder):
        outputs = [folder / name for name in dict.fromkeys([*names, CHECKSUMS])]
        check_replaceable(outputs, is_unedited, force, inputs)
        for name in RESULT_FILES:
            writing.remove_drafts(folder / name)
        yield


def result_files(has_model: bool) -> list[str]:
    return [name for name in RESULT_FILES if has_model or name != "model.json"]


def answer_view(summary: dict[str, Any], page: dict[str, Any]) -> dict[str, Any]:
    return next(view for view in page["views"] if view["k"] == summary["n_clusters"])


def write_folder(
    folder: Path,
    summary: dict[str, Any],
    page: dict[str, Any] | None,
    model: Model | None,
    tables: dict[str, Iterator[pd.DataFrame]],
    sheets: dict[str, pd.DataFrame] | None,
) -> list[Notice]:
    """An earlier result's model goes with it, as it would not match the new labels."""
    outdated = ["model.json"] if not model and passes(is_unedited, folder / "model.json") else []

    def named(name: str, table: pd.DataFrame) -> pd.DataFrame:
        return with_names(table, summary["names"] if name in NAMED else None)

    contents: dict[str, writing.Content] = {
        name: partial(write_csv, blocks=map(partial(named, name), blocks))
        for name, blocks in tables.items()
    }
    if model:
        contents["model.json"] = model._stored.text()
    if page:
        contents["report.json"] = writing.json_text(page, indent=None)
        contents["report.html"] = segment_page(summary, page)
    if page and sheets:
        from habos_core.segment.report.workbook import write_workbook

        sheets = {name: named(name, table) for name, table in sheets.items()}
        if len(sheets.get("Profiles", ())) > MAX_PROFILE_LINES_IN_WORKBOOK:
            del sheets["Profiles"]
        view = answer_view(summary, page)
        contents["segments.xlsx"] = lambda path: write_workbook(path, summary, view, sheets, model)
    contents[SUMMARY] = writing.json_text(summary)
    # A file that stays as it is keeps the hash that it had.
    hashes = {name: x for name, x in stored_hashes(folder).items() if name in summary["files"]}
    with writing.drafts() as draft:
        for name, content in contents.items():
            hashes[name] = writing.sha256_of(draft(folder / name, content))
        draft(folder / CHECKSUMS, checksums_text(hashes))
        notices = keep_copies(folder, [*contents, *outdated])
    for name in outdated:
        with writing.as_input_error("remove", folder / name):
            (folder / name).unlink(missing_ok=True)
    return notices

"""The folder of a result, which is replaced as a whole or not at all."""

from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from habos_core.io import files
from habos_core.report.segment_page import segment_page

if TYPE_CHECKING:
    from habos_core.segment.clustering import Clustering

OUTPUTS = ["labels.csv", "profiles.csv", "levels.csv", "model.json", "report.html", "summary.json"]


def reserved(folder: Path, source: Path | None) -> AbstractContextManager[None]:
    files.check_not_input([folder / name for name in OUTPUTS], [source] if source else [])
    return files.folder_lock(folder)


def write_result(result: "Clustering", folder: Path) -> None:
    """An earlier result's model goes with it, as it would not match the new labels."""
    had_model = False
    with suppress(OSError, ValueError, LookupError, TypeError):
        had_model = "model.json" in files.read_json(folder / "summary.json")["files"]
    texts = {
        "profiles.csv": files.csv_text(result.profiles),
        "levels.csv": files.csv_text(result.levels),
        "report.html": segment_page(result.summary, result.profiles, result.levels),
        "summary.json": files.json_text(result.summary),
    } | ({"model.json": result.model._stored.text()} if result.model else {})
    with ExitStack() as drafts:
        files.write_csv(drafts.enter_context(files.writing(folder / "labels.csv")), [result.labels])
        files.write_texts({folder / name: text for name, text in texts.items()})
    if had_model and not result.model:
        (folder / "model.json").unlink(missing_ok=True)

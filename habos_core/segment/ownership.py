"""Which files habos may replace: those that it wrote, known by how they begin."""

import os
import re
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

from habos_core.errors import InputError
from habos_core.notices import listed
from habos_core.tables.files.writing import as_input_error, read_json

START_BYTES = 65_536
LABELS_HEADER = (
    r"row,(?:[^\n]*,)?cluster{}(,answers)?(,log_likelihood)?(,probability_\d+)*"
    r"(,cluster_name)?\r?\n"
)
PREDICTION_HEADER = LABELS_HEADER.format(",probability")
# Our workbooks bear this time, and a program that saves one puts its own.
WORKBOOK_STAMP = b">2000-01-01T00:00:00Z</dcterms:modified>"
PREDICTION_SHEET = "Labels"

Test = Callable[[Path], bool]


def _begins(pattern: str, path: Path) -> bool:
    with path.open("rb") as stream:
        return bool(re.match(pattern.encode(), stream.read(START_BYTES)))


def _is_our_workbook(first_sheet: str, path: Path) -> bool:
    with zipfile.ZipFile(path) as book:
        has_sheet = f'<sheets><sheet name="{first_sheet}"'.encode() in book.read("xl/workbook.xml")
        return has_sheet and WORKBOOK_STAMP in book.read("docProps/core.xml")


def _is_parquet_of_labels(path: Path) -> bool:
    return bool(re.match(PREDICTION_HEADER, ",".join(pq.read_schema(path).names) + "\n"))


# The files of a result, in every release.
RESULT_FILES: dict[str, Test] = {
    "labels.csv": partial(_begins, LABELS_HEADER.format("(,probability)?")),
    "profiles.csv": partial(_begins, "cluster,size,column,value,"),
    "levels.csv": partial(_begins, "k,score,chosen"),
    "model.json": partial(_begins, r'\{\s*"format": "habos model"'),
    "report.html": partial(_begins, r"(?s)<!DOCTYPE html>.*<title>Clusters in "),
    "summary.json": partial(_begins, r'\{\s*"version": \d+,\s*"written_by": "habos '),
    "segments.xlsx": partial(_is_our_workbook, "Summary"),
    "report.json": partial(_begins, r'\{"version": \d+, "views": '),
}
PREDICTIONS: dict[str, Test] = {
    "csv": partial(_begins, PREDICTION_HEADER),
    "xlsx": partial(_is_our_workbook, PREDICTION_SHEET),
    "parquet": _is_parquet_of_labels,
}


def passes(test: Test, path: Path) -> bool:
    try:
        return path.is_file() and test(path)
    except (OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
        return False


def is_of_a_result(path: Path) -> bool:
    """Whether the summary.json beside it lists it, and it is still the kind of file it was."""
    summary = path.with_name("summary.json")
    return (
        path.name in RESULT_FILES
        and passes(RESULT_FILES[path.name], path)
        and passes(RESULT_FILES[summary.name], summary)
        and passes(lambda found: path.name in read_json(found)["files"], summary)
    )


def check_replaceable(
    outputs: Iterable[Path], is_ours: Test, force: bool, inputs: Iterable[Path] = ()
) -> None:
    """Refuses to replace an input, and unless forced any file with content that is not ours."""
    in_the_way, inputs = [], [path for path in inputs if os.path.exists(path)]  # noqa: PTH110
    for output in filter(os.path.lexists, outputs):
        with as_input_error("write", output):
            if output.exists():
                places = [output, *output.resolve().parents]  # an input may be a folder of parts
                if any(place.samefile(source) for place in places for source in inputs):
                    raise InputError(
                        f"{output} is an input, and would be overwritten. Choose another --out"
                    )
                if not output.is_file():
                    raise InputError(f"cannot write {output}: it is a folder or a device")
            is_empty = output.exists() and not output.stat().st_size
        if not (force or is_empty or passes(is_ours, output)):
            in_the_way.append(output)
    if in_the_way:
        raise InputError(
            f"in {in_the_way[0].absolute().parent}, {listed(path.name for path in in_the_way)} "
            "would be replaced, though habos did not write that, or it was changed since. "
            "Move it away, or replace it with --force"
        )

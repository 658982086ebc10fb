"""Which files habos may replace: those that still have their hash in checksums.json.

A result of an earlier habos has no hashes. Its files are replaced, and copies of them are kept.
"""

import os
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from zipfile import BadZipFile

from habos_core.errors import InputError
from habos_core.notices import Notice, listed
from habos_core.tables.files.writing import as_input_error, json_text, read_json, sha256_of

SUMMARY, CHECKSUMS = "summary.json", "checksums.json"
CHECKSUMS_VERSION = 1
RESULT_FILES = [
    *("labels.csv", "profiles.csv", "levels.csv", "model.json", "report.html", SUMMARY),
    *("segments.xlsx", "report.json", CHECKSUMS),
]

Test = Callable[[Path], bool]


@dataclass(frozen=True)
class CopiesKept(Notice):
    folder: Path

    def __str__(self) -> str:
        return (
            "No checksums were stored that would tell whether you have edited the files that were "
            f"replaced. Copies of them are in {self.folder}."
        )


def stored_hashes(folder: Path) -> dict[str, str | None]:
    """For each file of the result in this folder, its hash as written, or None if none is known."""
    if passes(_is_our_checksums, folder / CHECKSUMS):
        return dict(read_json(folder / CHECKSUMS)["sha256"])
    if passes(_is_our_summary, folder / SUMMARY):
        return dict.fromkeys(set(read_json(folder / SUMMARY)["files"]) - {CHECKSUMS})
    return {}


def checksums_text(hashes: dict[str, str | None]) -> str:
    about = {"format": "habos checksums", "version": CHECKSUMS_VERSION}
    return json_text(about | {"sha256": dict(sorted(hashes.items()))})


def _is_our_checksums(path: Path) -> bool:
    stored = read_json(path)
    is_known = stored["format"] == "habos checksums" and stored["version"] <= CHECKSUMS_VERSION
    return is_known and isinstance(stored["sha256"], dict)


def _is_our_summary(path: Path) -> bool:
    stored = read_json(path)
    return stored["written_by"].startswith("habos ") and SUMMARY in set(stored["files"])


def is_of_a_result(path: Path) -> bool:
    """Whether habos wrote a file of this name here, whatever has become of it."""
    return path.is_file() and path.name in stored_hashes(path.parent)


def is_unedited(path: Path) -> bool:
    """Whether it is a result's file, and no stored hash shows that it was changed."""
    if path.name == CHECKSUMS:
        return _is_our_checksums(path)
    hashes = stored_hashes(path.parent)
    if path.name not in hashes:
        return False
    return hashes[path.name] is None or hashes[path.name] == sha256_of(path)


def keep_copies(folder: Path, names: Iterable[str]) -> list[Notice]:
    """Copies those of these files that have no stored hash to a new folder, such as kept/."""
    hashes = stored_hashes(folder)
    unknown = [x for x in names if x in hashes and not hashes[x] and (folder / x).is_file()]
    if not unknown:
        return []
    places = (folder / ("kept" if number == 1 else f"kept-{number}") for number in count(1))
    kept = next(place for place in places if not os.path.lexists(place))
    with as_input_error("keep copies in", kept):
        kept.mkdir()
        for name in unknown:
            shutil.copy2(folder / name, kept)
    return [CopiesKept(kept)]


def passes(test: Test, path: Path) -> bool:
    try:
        return path.is_file() and test(path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, BadZipFile):
        return False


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

"""The hashes of the files that a job read and wrote. They tell our files from edited ones.

A job's checksums stand alone in their folder, and name files by their paths from there.
"""

import os
from contextlib import suppress
from pathlib import Path

from habos_core.tables.files.writing import json_text, read_json, sha256_of, write_text

FORMAT, VERSION = "habos job checksums", 1


def write(path: str, inputs: list[str], outputs: list[str]) -> None:
    """Deletes earlier checksums, and each unedited file of theirs that is no longer an output."""
    folder, outputs = Path(path).parent, [each for each in outputs if each != path]
    for file, hashes in written(folder).items():
        if file not in outputs and Path(file).is_file() and sha256_of(file) in hashes:
            Path(file).unlink()
            with suppress(OSError):  # the folder of an experiment that is gone, if it is empty
                Path(file).parent.rmdir()
    for earlier in folder.glob("*.json"):
        earlier.unlink()

    def hashed(files: list[str]) -> dict[str, str]:
        return {os.path.relpath(file, folder): sha256_of(file) for file in files}

    about = {"format": FORMAT, "version": VERSION}
    write_text(path, json_text(about | {"read": hashed(inputs), "written": hashed(outputs)}))


def written(folder: Path) -> dict[str, set[str]]:
    """Each file that the checksums in this folder list as written, with its hashes."""
    files: dict[str, set[str]] = {}
    for path in folder.glob("*.json"):
        for file, sha256 in listed(path, "written").items():
            files.setdefault(file, set()).add(sha256)
    return files


def listed(path: Path, part: str) -> dict[str, str]:
    """The files "read" or "written", with their hashes. Missing or damaged checksums list none."""
    try:
        stored = read_json(path)
        is_known = stored["format"] == FORMAT and stored["version"] <= VERSION
        files = stored[part].items() if is_known else ()
        return {os.path.normpath(path.parent / name): sha256 for name, sha256 in files}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}

"""Writes files whole or not at all."""

import errno
import glob
import hashlib
import json
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from habos_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Content = str | Callable[[Path], None]  # a file's text, or what writes it


@contextmanager
def as_input_error(verb: str, path: str | Path) -> Iterator[None]:
    """A missing file, a lacking permission or a full disk is the user's to mend."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {verb} {path}: {error.strerror or error}") from None


@contextmanager
def writing(path: str | Path) -> Iterator[Path]:
    """Yields a draft beside `path`, which replaces it only if the block succeeds.

    A file that is replaced keeps its permissions, and the draft is never open to more people.
    """
    path = Path(path).absolute()
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    with as_input_error("write", path):
        if path.is_dir():
            raise OSError(errno.EISDIR, "it is a folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        remove_drafts(path, unless=_is_another_process)
        try:
            if before := path.exists() and path.stat():
                draft.touch(0o600, exist_ok=False)
            yield draft
            if before:
                _give_permissions(draft, before)
            draft.replace(path)
        finally:
            if os.path.lexists(draft):
                draft.unlink()


def remove_drafts(path: Path, unless: Callable[[int], bool] = lambda _: False) -> None:
    """Those that killed runs left of this file. `unless` gets the number of a draft's process."""
    for draft in path.parent.glob(f".*.{glob.escape(path.name)}"):
        process = draft.name[1 : -len(path.name) - 1]
        if re.fullmatch(r"[0-9]{1,9}", process) and not unless(int(process)):
            with suppress(OSError):  # it may be another user's
                draft.unlink()


def _is_another_process(number: int) -> bool:
    import psutil

    return number != os.getpid() and bool(psutil.pid_exists(number))


def _give_permissions(draft: Path, before: os.stat_result) -> None:
    """Only root may give a file away, and only a member may give it to a group."""
    if sys.platform != "win32":
        for owner, group in ((-1, before.st_gid), (before.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(PermissionError):  # some file systems have no modes
        draft.chmod(stat.S_IMODE(before.st_mode))


@contextmanager
def drafts() -> Iterator[Callable[[Path, Content], Path]]:
    """Yields a function that writes a file's draft, and returns the draft's path.

    No file is replaced until the block has succeeded, and then all are, even after a Ctrl-C.
    """
    with ExitStack() as pending:

        def write(path: Path, content: Content) -> Path:
            draft = pending.enter_context(writing(path))
            if callable(content):
                content(draft)
            else:
                draft.write_text(content, "utf-8", "backslashreplace", "")
            return draft

        yield write
        with ThreadPoolExecutor(1) as undisturbed:  # signals reach the main thread only
            undisturbed.submit(pending.pop_all().close).result()


def write_text(path: str | Path, text: str) -> None:
    with drafts() as draft:
        draft(Path(path), text)


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Refuses a second run in the folder. The lock ends with its process, however that ends."""
    folder = folder.absolute()
    with ExitStack() as held:
        with as_input_error("write in", folder):
            if folder.is_file():
                raise InputError(f"{folder} is a file, where a folder is needed")
            is_new = not folder.exists()
            folder.mkdir(parents=True, exist_ok=True)
            try:
                _lock(folder, held)
            except (BlockingIOError, TimeoutError):
                raise InputError(f"another run has locked {folder}. Wait until it ends") from None
        try:
            yield
        finally:
            if is_new:
                with suppress(OSError):
                    folder.rmdir()  # only if the run left nothing in it


def _lock(folder: Path, held: ExitStack) -> None:
    """Locks the folder itself, as a lock file could be deleted. Windows forbids both."""
    if sys.platform == "win32":
        import filelock

        held.enter_context(filelock.FileLock(folder / ".habos.lock", blocking=False))
    else:
        import fcntl

        held.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def write_frame(path: str | Path, frame: "pd.DataFrame") -> None:
    """For the next stage: unlike CSV, Parquet keeps types."""
    with writing(path) as draft:
        frame.to_parquet(draft, index=False)


def json_text(content: Any, indent: int | None = 2) -> str:
    return json.dumps(content, indent=indent, ensure_ascii=False, allow_nan=False) + "\n"


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def sha256_of(path: str | Path) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

"""A file's bytes, unpacked if need be, and its text."""

import bz2
import gzip
import io
import lzma
import math
import re
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

from habos_core.errors import InputError
from habos_core.notices import Notice, listed
from habos_core.tables.files.notices import decided
from habos_core.tables.files.options import check_unpacked
from habos_core.tables.files.source import parsing

PACKINGS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
# With no such list, ordinary cp1252 is misread.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
MAX_CHAOS = 0.2  # the library's own default
SAMPLE_BYTES = 1 << 20
NOT_TEXT = "it is neither text nor in a format that habos reads. See --format and --encoding"


@dataclass(frozen=True)
class Stored:
    name: str  # inside the archive, if there is one
    size: int  # when unpacked
    stream: IO[bytes]
    closing: ExitStack

    @classmethod
    def of(cls, path: Path, closing: ExitStack) -> Self:
        file: IO[bytes] = closing.enter_context(path.open("rb"))
        file = file if file.seekable() else io.BytesIO(file.read())
        start, name, size = file.read(8), path.name, file.seek(0, io.SEEK_END)
        packed_size = size
        file.seek(0)
        if name.lower().endswith(".zip"):
            with parsing("zip"):
                archive = zipfile.ZipFile(file)
            member = _only_member(archive)
            name, size = member.filename, member.file_size
            with parsing("zip"):
                file = archive.open(member)
        for mark, unpacked in PACKINGS.items():
            if re.match(mark, start):
                file, size = unpacked(file), 0
                while block := file.read(16 * SAMPLE_BYTES):  # measured, and not kept
                    check_unpacked(size := size + len(block), packed_size)
                file.seek(0)
        check_unpacked(size, packed_size)
        return cls(name, size, file, closing)

    def text(self, encoding: str | None, notes: list[Notice]) -> IO[str]:
        encoding = checked_encoding(encoding or self._likely_encoding(notes))
        self.stream.seek(0)
        text = self.closing.enter_context(io.TextIOWrapper(self.stream, encoding))
        head = text.read(4096)
        if "\0" in head:
            raise InputError(NOT_TEXT)
        text.seek(0)
        text.read(head.startswith("\ufeff"))
        return text

    def _likely_encoding(self, notes: list[Notice]) -> str:
        import charset_normalizer

        # Only bytes past ASCII tell encodings apart, and the first may come late.
        while (sample := self.stream.read(SAMPLE_BYTES)) and sample.isascii():
            pass
        if rest := self.stream.readline(SAMPLE_BYTES):  # whole characters, also in UTF-16
            sample += rest + b"\0" * (len(rest) % 2)
        # Short codes and symbols look like a mess to the library, which would pass over UTF-8.
        readings = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=math.inf)
        guess = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
        if guess is None or (guess.encoding != "utf_8" and guess.chaos > MAX_CHAOS):
            unclear = "its text encoding is unclear. Name it with --encoding, such as cp1252"
            raise InputError(NOT_TEXT if b"\0" in sample[:-1] else unclear)
        if not guess.encoding.startswith("utf"):
            notes.append(decided("encoding", guess.encoding))
        return guess.encoding


def checked_encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError as error:
        raise InputError(f"--encoding {name} does not work: {error}") from None
    return name


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = [m for m in archive.infolist() if not re.search(r"(^|/)(\.|__MACOSX)|/$", m.filename)]
    if len(members) != 1:
        names = listed(member.filename for member in members) or "none"
        raise InputError(f"an archive must hold one file, but this one holds {names}")
    return members[0]

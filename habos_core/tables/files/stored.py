"""A file's bytes, unpacked if need be, and its text."""

import bz2
import gzip
import io
import lzma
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
from habos_core.tables.files.options import MAX_ROW_CHARACTERS, check_unpacked
from habos_core.tables.files.source import parsing

PACKINGS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
# Among all the encodings that chardet knows, a little cp1252 is taken for Mac Roman.
ENCODINGS = [
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp949", "gb18030", "big5"),
    *(f"cp{page}" for page in range(1250, 1257)),
]
BLOCK_BYTES, SAMPLE_BYTES = 1 << 20, 200_000  # chardet reads no more than the latter
LONG_ASCII_RUN = re.compile(rb"([\x01-\x7f]{100})[\x01-\x7f]+")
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
                while block := file.read(16 * BLOCK_BYTES):  # measured, and not kept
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
        import chardet

        found = chardet.detect(self._sample(), include_encodings=ENCODINGS, compat_names=False)
        if not (encoding := found["encoding"]):
            raise InputError(NOT_TEXT)
        if not encoding.startswith("utf"):
            notes.append(decided("encoding", encoding))
        return encoding

    def _sample(self) -> bytes:
        """The cells that are not ASCII, which alone tell encodings apart and may come late.

        Each is taken once, as a few words that repeat look to chardet like no language.
        """
        lines = b""
        while len(lines) < SAMPLE_BYTES and (block := self.stream.read(BLOCK_BYTES)):
            if b"\0" in block:  # UTF-16 cannot be split at single bytes
                return block
            if not (block := block + self.stream.readline(MAX_ROW_CHARACTERS)).isascii():
                lines += b"".join(line for line in block.splitlines(True) if not line.isascii())
        cells = (cell for cell in re.split(rb"[,;\t\r\n]", lines) if not cell.isascii())
        return LONG_ASCII_RUN.sub(rb"\1", b"\n".join(dict.fromkeys(cells)))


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

"""Names from a config, and the file names that stand for them."""

import hashlib
import re
from typing import Annotated

from pydantic import Field, ValidationInfo

from habos_core.errors import InputError

Sha256 = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")]
ONLY_DRAWN = "only drawn"  # as the context of pydantic's validation


def check_name(name: str) -> str:
    if name != name.strip() or not name or not name.isprintable():
        raise InputError(f"{name!r} must be printable text with no space at either end")
    if re.search(r"\\|^[./]", name):
        raise InputError(f"{name!r} must not hold a backslash, or start with a dot or a slash")
    if len(name.encode()) > 120:
        raise InputError(f"{name[:20]!r}... is longer than 120 bytes")
    return name


def slug(name: str) -> str:
    """Safe in a path, a shell, a wildcard and a Slurm job name. Plain names stay as they are."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")
    return (
        name if plain == name else f"{plain or 'x'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    )


def suffix(file: str) -> str:
    """The ending that tells a file's format and packing, such as .csv.gz."""
    return re.findall(r"(?:\.[A-Za-z0-9]+){0,2}\Z", file)[0]


def will_run(info: ValidationInfo) -> bool:
    """False for a config that is only drawn, whose data files and methods may be missing."""
    return info.context != ONLY_DRAWN

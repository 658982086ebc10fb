"""Fetches a file and checks it against its hash."""

import os
import shutil
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from habos_core.errors import InputError
from habos_core.io.files import sha256_of, writing

CACHE = Path("resources")
MIRROR_VARIABLE = "HABOS_MIRROR"


def file_name(url: str) -> str:
    return PurePosixPath(unquote(urlsplit(url).path)).name


def download(url: str, sha256: str, cache: Path = CACHE) -> Path:
    """The cached file. One that does not match its hash is fetched again."""
    import pooch

    cached = cache / f"{sha256[:16]}-{quote(file_name(url), safe='')}"
    if cached.is_file() and sha256_of(cached) != sha256:
        print(f"The cached {cached} is corrupt. Fetching it again.", flush=True)
    if mirror := os.environ.get(MIRROR_VARIABLE):
        is_folder = "://" not in mirror
        url = f"{mirror.rstrip('/')}/{file_name(url) if is_folder else quote(file_name(url))}"
    fetch = pooch.HTTPDownloader(timeout=60) if "://" in url else _copy
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", cached.name, cache, downloader=fetch))
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot fetch {url}: {error}. {MIRROR_VARIABLE} may name a folder or a base URL "
            "that holds the file"
        ) from None


def copy_file(source: Path, target: str | Path) -> None:
    with writing(target) as draft:
        shutil.copyfile(source, draft)


def _copy(source: str, target: str, _pooch: object) -> None:
    shutil.copyfile(source, target)

"""The download rule: fetches a file, and checks it against its hash."""

import gzip
import os
import shutil
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from habos_core.errors import InputError
from habos_core.study.jobs.job import Job
from habos_core.tables.files.writing import sha256_of, writing

CACHE = Path("resources")
MIRROR_VARIABLE = "HABOS_MIRROR"
ATTEMPTS = 4
FIRST_WAIT_SECONDS, MAX_WAIT_SECONDS = 0.5, 300
WORTH_A_RETRY = {408, 429, *range(500, 600)}


def is_address(place: str) -> bool:
    return place.startswith(("http://", "https://"))


def file_name(url: str) -> str:
    return PurePosixPath(unquote(urlsplit(url).path)).name


def pinned(url: str, sha256: str, file: str | None = None) -> dict[str, Any]:
    """The arguments of `download`."""
    return {"url": url, "sha256": sha256.lower(), "file": file or file_name(url)}


def download(url: str, sha256: str, cache: Path = CACHE, file: str | None = None) -> Path:
    """The cached file. One that does not match its hash is fetched again.

    `file` is its name in a mirror, by default the last part of `url`.
    """
    file = file or file_name(url)
    cached = cache / f"{sha256[:16]}-{quote(file, safe='')}"
    if cached.is_file():
        if sha256_of(cached) == sha256:
            return cached
        print(f"The cached {cached} is corrupt. Fetching it again.", flush=True)
    if mirror := os.environ.get(MIRROR_VARIABLE):
        url = f"{mirror.rstrip('/')}/{quote(file) if '://' in mirror else file}"
    with writing(cached) as draft:
        try:
            _request(url, draft, sha256) if "://" in url else shutil.copyfile(url, draft)
            if (found := sha256_of(draft)) != sha256:
                raise OSError(f"its SHA256 is {found}, not {sha256}")
        except OSError as error:
            raise InputError(
                f"cannot fetch {url}: {error}. {MIRROR_VARIABLE} may name a folder or a base URL "
                f"that holds {file}"
            ) from None
    return cached


def download_job(job: Job) -> None:
    """Puts a pinned file into the study's store, through the shared cache."""
    cached = download(**job.settings)
    with writing(job.output("file")) as draft:
        shutil.copyfile(cached, draft)


def _request(url: str, target: Path, sha256: str) -> None:
    """urllib3's own retries end where the body begins, so tenacity repeats the whole attempt."""
    import requests
    import tenacity
    import urllib3

    def may_pass(error: BaseException) -> bool:
        if isinstance(error, requests.HTTPError) and error.response is not None:
            return error.response.status_code in WORTH_A_RETRY
        return isinstance(error, requests.RequestException | ConnectionError)

    def seconds_to_wait(state: Any) -> float:
        with suppress(AttributeError, urllib3.exceptions.InvalidHeader):  # no reply, or no date
            if asked := urllib3.Retry().get_retry_after(state.outcome.exception().response.raw):
                return min(asked, MAX_WAIT_SECONDS)
        return tenacity.wait_exponential(FIRST_WAIT_SECONDS)(state)

    @tenacity.retry(
        retry=tenacity.retry_if_exception(may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=seconds_to_wait,
        reraise=True,
    )
    def attempt() -> None:
        as_stored = {"Accept-Encoding": "identity"}
        with requests.get(url, headers=as_stored, stream=True, timeout=60) as reply:
            reply.raise_for_status()
            try:
                with target.open("wb") as file:
                    shutil.copyfileobj(reply.raw, file)
                # A server may pack its reply all the same, or call a .gz file's own packing that.
                if reply.headers.get("Content-Encoding") == "gzip" and sha256_of(target) != sha256:
                    target.write_bytes(gzip.decompress(target.read_bytes()))
            except (urllib3.exceptions.HTTPError, EOFError, zlib.error) as error:
                raise ConnectionError(f"the reply broke off: {error}") from None
        if "Content-Length" not in reply.headers and (found := sha256_of(target)) != sha256:
            raise ConnectionError(f"its SHA256 is {found}, not {sha256}, or the reply broke off")

    attempt()

"""Compiles kernels with numba and caches them on disk.

numba is slow to import, so a module of kernels loads it only with an inlined part or a first call.
"""

import hashlib
import pickle
import re
import shutil
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import platformdirs

from habos_core.methods.runtime import progress

Function = TypeVar("Function", bound=Callable[..., Any])

_settings_lock = Lock()


def inlined(function: Function) -> Function:
    """A part of a kernel, compiled into its callers."""
    from numba.extending import register_jitable

    return cast("Function", register_jitable(forceinline=True, error_model="numpy")(function))


def kernel(function: Function) -> Function:
    """An entry point that releases the GIL. It must not raise, and no kernel can call it."""
    compiled = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        try:
            compiled = compiled or _jit(function, _cache_folder(function))
        except (OSError, RuntimeError):  # numba's error for a folder that it cannot write to
            compiled = _jit(function, None)
        try:
            return compiled(*arguments)
        except (OSError, EOFError, pickle.UnpicklingError):  # the cache's; no kernel raises these
            shutil.rmtree(_cache_folder(function), ignore_errors=True)
            compiled = _jit(function, None)
        return compiled(*arguments)

    return cast("Function", call)


@cache
def _jit(function: Callable[..., Any], folder: Path | None) -> Any:
    import numba

    if not (folder and any(folder.glob("*/*"))):
        progress.announce("Compiling the kernels. Later runs reuse them.")
    ours = {
        "CACHE_DIR": str(folder),
        "CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",  # never beside the source
        "DISABLE_JIT": False,  # uncompiled, a kernel takes hours, and its integers do not wrap
    }
    with _settings_lock:
        settings = vars(numba.config)
        users = {name: settings[name] for name in ours}
        settings.update(ours)
        try:
            return numba.njit(function, cache=bool(folder), nogil=True, error_model="numpy")
        finally:
            settings.update(users)


def _cache_folder(function: Callable[..., Any]) -> Path:
    """numba notices edits to a kernel's own file, but not to the parts that other files lend it."""
    import numba

    with _settings_lock:
        base = numba.config.CACHE_DIR or platformdirs.user_cache_path("habos") / "kernels"
    return Path(base, _digest_of_lent_parts(), f"{function.__module__}.{function.__name__}")


@cache
def _digest_of_lent_parts() -> str:
    lends_parts = re.compile(rb"@inlined\s+def [a-z]|def kernel").search
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    return hashlib.sha256(b"".join(filter(lends_parts, sources))).hexdigest()[:16]

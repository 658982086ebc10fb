"""Hashes of the code that a job runs. They are part of its key, so a change runs it again."""

import ast
import hashlib
import platform
import sys
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement

from habos_core.study.jobs.search_path import added_to_path
from habos_core.study.packaged import PACKAGE
from habos_core.tables.files.writing import sha256_of


@cache
def source_hash(*places: str) -> str:
    """A place is a module's name or a file. Python's imports are followed, and none is run.

    An installed package counts by its version and its record of files, with all it requires.
    """
    files, packages = _reached(places)
    parts = [*map(_file_hash, files), *sorted(map(_installation, _with_requirements(packages)))]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def users_files(*places: str) -> dict[str, str]:
    """The hash of each Python file of the user's own that these places reach."""
    files = (file for file in _reached(places)[0] if file.suffix == ".py")
    return {str(file): _file_hash(file) for file in files if not file.is_relative_to(PACKAGE)}


def imported_versions(*places: str) -> dict[str, str]:
    """The installed packages that the code at these places imports, with their versions."""
    return {name: installed_version(name) for name in sorted(_reached(places)[1])}


def installed_version(package: str) -> str:
    """Empty if it is not installed."""
    if package == "python":
        return platform.python_version()
    return next((each.version for each in _installed(package)), "")


@cache
def _reached(places: tuple[str, ...], added: tuple[str, ...] = ()) -> tuple[list[Path], set[str]]:
    """The files and the installed packages. `added` are the folders that files put on sys.path."""
    files: list[Path] = []
    packages: set[str] = set()
    scripts = [Path(place).absolute() for place in places if _is_file(place)]
    beside = (*(str(each.parent) for each in scripts), str(Path.cwd()))
    waiting: list[str | Path] = [*scripts, *(place for place in places if not _is_file(place))]
    seen: set[str | Path] = set()
    for each in waiting:  # grows as imports are found
        if each in seen:
            continue
        seen.add(each)
        if isinstance(each, str):
            # Which of several modules of one name wins shows only when the code runs, so all count.
            for folders in (beside, *((folder,) for folder in added)):
                module_files, owners = _find(each, folders)
                waiting += module_files
                packages.update(owners)
        else:
            files.append(each)
            waiting += _imports(each)
    own = (file for file in files if file.suffix == ".py" and not file.is_relative_to(PACKAGE))
    found = tuple(dict.fromkeys([*added, *(x for file in own for x in added_to_path(file))]))
    return (files, packages) if found == added else _reached(places, found)


def _is_file(place: str) -> bool:
    return place.endswith(".py") or "/" in place


_file_hash = cache(sha256_of)
_owners = cache(metadata.packages_distributions)


@cache
def _find(module: str, beside: tuple[str, ...]) -> tuple[list[Path], list[str]]:
    """The module's files if they are not an installed package's, and the packages that own it."""
    top, *inner = module.split(".")
    if top == "habos_core":  # its __init__ names every module, and loads none
        return _files(PACKAGE, inner)[bool(inner) :], []
    places, owners = _locate(top, beside)
    return [
        f for place in places for f in ([place] if place.is_file() else _files(place, inner))
    ], owners


@cache
def _locate(top: str, beside: tuple[str, ...]) -> tuple[list[Path], list[str]]:
    specs = [PathFinder.find_spec(top, beside)]
    specs += [] if top in {"__main__", *sys.stdlib_module_names} else [find_spec(top)]
    owners = _owners().get(top, [])
    packages = (package for name in owners for package in _installed(name))
    installed_in = [
        Path(str(each.locate_file(""))) for each in packages if each.read_text("RECORD")
    ]
    places = (
        place
        for spec in filter(None, specs)
        for place in spec.submodule_search_locations or [spec.origin or ""]
    )
    return [Path(p) for p in places if p and Path(p).parent not in installed_in], owners


def _files(package: Path, inner: list[str]) -> list[Path]:
    """What importing `package.inner` runs, from the outside in."""
    paths = [package.joinpath(*inner[:depth]) for depth in range(len(inner) + 1)]
    return [f for path in paths for f in (path / "__init__.py", Path(f"{path}.py")) if f.is_file()]


@cache
def _imports(file: Path) -> list[str | Path]:
    try:
        nodes = [*ast.parse(file.read_bytes() if file.suffix == ".py" else "").body]
    except (SyntaxError, ValueError):
        return []  # the job that loads it reports this
    found: list[str | Path] = []
    for node in nodes:  # statements only, which is a tenth of the tree
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            nodes += getattr(node, block, [])
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            for name in (f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names):
                if node.level:
                    found += _files(file.joinpath(*[".."] * node.level).resolve(), name.split("."))
                else:
                    found += [node.module or "", name]
    return found


def _with_requirements(packages: set[str]) -> set[str]:
    waiting = list(packages)
    for name in waiting:
        waiting += [needed for needed in _requirements(name) if needed not in waiting]
    return set(waiting)


@cache
def _requirements(name: str) -> list[str]:
    lines = (line for package in _installed(name) for line in package.requires or [])
    needs = map(Requirement, (line for line in lines if "extra" not in line))
    return [need.name for need in needs if not need.marker or need.marker.evaluate()]


@cache
def _installation(name: str) -> str:
    for package in _installed(name):
        # Scripts, bytecode and the installer's notes differ between two installs of one release.
        lines = (package.read_text("RECORD") or "").splitlines()
        code = [line for line in lines if line[:2] != ".." and (".py," in line or ".so," in line)]
        return hashlib.sha256("".join([package.version, *sorted(code)]).encode()).hexdigest()
    return ""


def _installed(name: str) -> list[metadata.Distribution]:
    """The one that Python would import, if any."""
    return list(metadata.distributions(name=name))[:1]

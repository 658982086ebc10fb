"""Hashes of the code that a job runs. In a rule's params, they make an edit re-run that job."""

import ast
import hashlib
from functools import cache
from importlib import metadata, util
from pathlib import Path

from habos_core.study.methods.plugins import import_from_working_directory, split_reference

PACKAGE_PARENT = Path(__file__).parents[2]


@cache
def source_hash(*references: str) -> str:
    """A reference is a module's name, or a `use` value. Imports of code beside it are followed."""
    parts: list[bytes] = []
    for reference in references:
        place = split_reference(reference)[0] if ":" in reference else reference
        if place.endswith(".py"):
            root, files = Path(place).parent, [Path(place)]
        elif root := _root_of(place):  # type: ignore[assignment]
            files = _files_of(root, place)
        else:
            owners = metadata.packages_distributions().get(place.partition(".")[0], [])
            parts += [metadata.version(owner).encode() for owner in owners]
            continue
        # Once we are installed, what lies beside us is every other package.
        within = root / "habos_core" if place.startswith("habos_core.") else None
        for file in files:  # grows as imports are found
            found = [path for path in _imported_files(root, file) if path not in files]
            files += [path for path in found if not within or path.is_relative_to(within)]
        parts += [file.read_bytes() for file in files]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _root_of(module: str) -> Path | None:
    """The folder that a module is imported from; None for an installed third party."""
    top = module.partition(".")[0]
    if top == "habos_core":
        return PACKAGE_PARENT
    import_from_working_directory()
    spec = util.find_spec(top)
    place = spec and next(iter(spec.submodule_search_locations or []), spec.origin)
    return None if not place or "site-packages" in Path(place).parts else Path(place).parent


def _files_of(root: Path, module: str) -> list[Path]:
    path = root.joinpath(*module.split("."))
    return [file for file in (Path(f"{path}.py"), path / "__init__.py") if file.is_file()]


@cache
def _imported_files(root: Path, file: Path) -> list[Path]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError):
        return []  # the job that loads it reports this
    found = []
    for node in nodes:
        if isinstance(node, ast.Import):
            found += [path for name in node.names for path in _files_of(root, name.name)]
        elif isinstance(node, ast.ImportFrom):
            base = file.absolute().parents[node.level - 1] if node.level else root
            module = node.module or ""
            for name in (module, *(f"{module}.{alias.name}" for alias in node.names)):
                found += _files_of(base, name)
    return list(dict.fromkeys(found))

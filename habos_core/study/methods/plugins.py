"""Finds the code that a config names. Built-in methods come in the same way as a user's."""

import inspect
import sys
from collections.abc import Callable
from functools import reduce
from importlib import import_module, util
from pathlib import Path
from typing import Any

from habos_core.errors import InputError
from habos_core.study.methods.k_parameter import ANY_KEYWORD


def split_reference(reference: str) -> tuple[str, str]:
    place, _, name = reference.rpartition(":")
    if not place or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"{reference!r} must have the form file.py:name or package.module:name")
    return place, name


def import_from_working_directory() -> None:
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def check_reference(reference: str) -> str:
    """What can be known without running the code."""
    place, name = split_reference(reference)
    import_from_working_directory()
    if not place.endswith(".py"):
        if not place.replace(".", "_").isidentifier() or not util.find_spec(
            place.partition(".")[0]
        ):
            raise InputError(f"there is no module {place!r}. Install it, or give a file.py")
    elif not Path(place).is_file():
        raise InputError(f"there is no file {place!r} in {Path.cwd()}")
    elif not any(w.encode() in Path(place).read_bytes() for w in (name.split(".")[0], "import *")):
        raise InputError(f"{place} does not define {name!r}")
    return reference


def load(reference: str) -> Callable[..., Any]:
    place, name = split_reference(reference)
    import_from_working_directory()
    if place.endswith(".py"):
        sys.path.insert(0, str(Path(place).parent.absolute()))
        spec: Any = util.spec_from_file_location(f"habos_plugin_{Path(place).stem}", place)
        module = sys.modules[spec.name] = util.module_from_spec(spec)
        # Not from cached bytecode, which misses an edit made within the same second.
        exec(compile(Path(place).read_bytes(), place, "exec"), vars(module))
    else:
        module = import_module(place)
    code: Any = reduce(getattr, name.split("."), module)
    return code


def parameters(code: Callable[..., Any]) -> dict[str, Any]:
    """The defaults of what it takes by name. A function's first parameter is X."""
    found = list(inspect.signature(code).parameters.values())
    return {
        ANY_KEYWORD if each.kind is each.VAR_KEYWORD else each.name: each.default
        for each in found[0 if inspect.isclass(code) else 1 :]
    }

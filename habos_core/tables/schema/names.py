"""Finds the columns that a user means."""

import re
import shlex
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from habos_core.errors import InputError
from habos_core.notices import listed
from habos_core.tables.files.text import fold, shortened

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|编号)[\W_]*$|^id[\W_])|[a-z](Id|ID)$")
CODE_NAME = re.compile(r"(?i)(^|[\W_])(zip|plz|fips|(zip|post|postal|area)?[\W_]?code)\d?([\W_]|$)")


def find_columns(wanted: Iterable[str], names: Iterable[str], option: str) -> list[str]:
    """The table's own spelling of each column that a name, a glob or a range stands for."""
    return list(selection(wanted, names, option))


def find_column(wanted: str | None, names: Iterable[str], option: str) -> str | None:
    found = find_columns([] if wanted is None else [wanted], names, option)
    if len(found) > 1:
        raise InputError(f"{option}: one column is needed, but {wanted!r} is {listed(found)}")
    return found[0] if found else None


def selection(wanted: Iterable[str], names: Iterable[str], option: str) -> dict[str, bool]:
    """For each column meant, whether it was named outright, which outranks a glob or a range."""
    wanted, names = list(wanted), list(names)
    found, unknown = dict[str, bool](), []
    for text, place in zip(wanted, places_of(wanted, names) if wanted else [], strict=True):
        if place >= 0:
            found[names[place]] = True
        elif matching := _in_range(text, names) or _in_glob(text, names):
            found |= {name: False for name in matching if name not in found}
        else:
            unknown.append(text)
    if unknown:
        raise InputError(
            f"{option}: there is no column {listed(unknown)}. The file has {listed(names, 25)}"
        )
    return found


def include_flag(name: str) -> str:
    """What to type to have a column clustered. Its very name outranks any glob or range."""
    return f"--include{'=' if name.startswith('-') else ' '}{shlex.quote(name)}"


def places_of(wanted: list[str], names: list[str], key: Callable[[str], str] = fold) -> list[int]:
    """Where each is among `names`, or -1. A name spelt otherwise counts if it is the only one."""
    exact, asked = {name: place for place, name in enumerate(names)}, set(wanted)
    if asked <= exact.keys():
        return [exact[name] for name in wanted]
    alike: dict[str, int] = {}
    for place, name in enumerate(names):
        if name not in asked:
            alike[key(name)] = -1 if key(name) in alike else place
    return [exact.get(name, alike.get(key(name), -1)) for name in wanted]


def stem_of(name: str) -> str:
    """What the items of one question share: `Q5` of `Q5_2`, `Q5[b]` and `Q5: kale`."""
    return re.sub(r"(: .*| ?\[.*\]|[_.]+[^_.]*|\d+|(?<=\d)[a-z])$", "", shortened(name), count=1)


def _in_range(text: str, names: list[str]) -> list[str]:
    for colon in re.finditer(":", text):
        ends = places_of([text[: colon.start()], text[colon.end() :]], names)
        if min(ends) >= 0:
            return names[min(ends) : max(ends) + 1]
    return []


def _in_glob(text: str, names: list[str]) -> list[str]:
    globs = (text.replace("[", "[[]"), text) if re.search(r"[*?[]", text) else ()
    for glob in globs:  # survey tools put brackets in names
        if found := [name for name in names if fnmatchcase(fold(name), fold(glob))]:
            return found
    return []

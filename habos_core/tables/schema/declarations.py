"""Completes the codebook: a flag outranks the user's codebook, and that outranks the defaults."""

from dataclasses import replace

from habos_core.errors import InputError
from habos_core.notices import listed
from habos_core.tables.files.source import Source
from habos_core.tables.schema.codebook import (
    DROPPED,
    MAY_BE_MISSING,
    SET_ASIDE,
    TOLD,
    Entry,
    Role,
)
from habos_core.tables.schema.codebook_file import read_codebook, split_values
from habos_core.tables.schema.codes import CODE
from habos_core.tables.schema.defaults import default_kind
from habos_core.tables.schema.names import find_column, selection
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.values import ColumnValues

KIND_FLAGS: dict[str, Entry] = {
    "identifiers": Entry(role="identifier", kind="text"),
    "categorical": Entry(kind="nominal"),
    "ordinal": Entry(kind="ordinal"),
    "multi": Entry(kind="multi"),
    "measurements": Entry(kind="measurement"),
}
ONE_COLUMN_ROLES: tuple[Role, ...] = ("label", "weight")


class Declarations:
    """What the user says of the columns, in flags and in a codebook."""

    def __init__(self, source: Source, options: TableOptions) -> None:
        self._only = selection(options.columns, [*source.columns, *source.items], "columns")
        self._flags = _flag_entries(source, options, self._only)
        self._lines = read_codebook(options.codebook, source) if options.codebook else {}
        self._keeps_codes = options.keep_codes
        if options.keep_codes:
            self._lines = {name: _keeping_codes(line) for name, line in self._lines.items()}
        self.label, self.weight = map(self._only_column, ONE_COLUMN_ROLES)
        self.edited: list[str] = []  # the columns whose lines differ from their defaults
        self.levels: list[str] = []  # all that the user has spelt out

    def _only_column(self, role: Role) -> str | None:
        flagged = [name for name, flag in self._flags.items() if flag.role == role]
        lines = [name for name, line in self._lines.items() if line.role == role]
        if len(lines) > 1:
            raise self._lines[lines[1]].error(f"only one column can be the {role}: {listed(lines)}")
        if flagged:
            self._lines |= {name: replace(self._lines[name], role="describe") for name in lines}
        unflagged = [name for name in lines if self._flags.get(name, Entry()).role is None]
        return next(iter(flagged + unflagged), None)

    def wants_item(self, name: str) -> bool:
        """A sparse table's items have a role, and nothing else."""
        role = self._flags.get(name, Entry()).role or self._lines.get(name, Entry()).role
        return role == "cluster" if role else not self._only or name in self._only

    def completed(self, default: Entry, values: ColumnValues) -> tuple[Entry, ColumnValues]:
        """The entry that is applied to a column, and its values as the user declares them."""
        flag, line = self._flags.get(values.name, Entry()), self._lines.get(values.name, Entry())
        if _repeats(line, default):
            line = Entry()
        elif line != Entry():
            self.edited.append(values.name)
        entry, declared = default, _flag_over_line(flag, _as_meant(line, default))
        self.levels += declared.levels or ()
        if declared != Entry():
            role, values = _role(declared, default), values.under(declared)
            if role in SET_ASIDE:
                return _set_aside(role, declared, default), values
            entry = _in_use(role, declared, default, values)
        if default.missing and entry.missing == ():
            entry = replace(entry, missing=("NA",))  # written as a blank, it would mean the default
        if self._keeps_codes and entry.doubt is MAY_BE_MISSING:
            entry = replace(entry, doubt=None)
        if self._only and values.name not in self._only and flag.role is None:
            entry = replace(entry, doubt=None)
            entry = replace(entry, role="describe") if entry.role == "cluster" else entry
        return entry, values


def _flag_entries(source: Source, options: TableOptions, only: dict[str, bool]) -> dict[str, Entry]:
    """A column's name outranks a glob or a range that takes it in."""
    names, every_name = [*source.columns], [*source.columns, *source.items]
    by_pattern, by_name = dict[str, Entry](), dict[str, Entry]()
    for option, entry in KIND_FLAGS.items():
        for text in getattr(options, option):
            pattern, _, order = text.partition("=")
            if option != "ordinal" or "<" not in order or text in names:
                pattern, order = text, ""
            for name, is_named in selection([pattern], names, option).items():
                levels = split_values(order, "<", source.columns[name])
                found = by_name if is_named or order else by_pattern
                found[name] = replace(entry, levels=levels, place=option)
    roles: dict[str, Role] = {}
    ignored = selection(options.ignore, every_name, "ignore")
    for role in ONE_COLUMN_ROLES:
        if (column := find_column(getattr(options, role), names, role)) is not None:
            roles[column], ignored[column] = role, True
    included = selection(options.include, every_name, "include")
    outright = [name for found in (only, included) for name in found if found[name]]
    if both := [name for name in outright if ignored.get(name)]:
        raise InputError(f"columns: {listed(both)} cannot be both clustered and kept out")
    ranked: list[tuple[Role, list[str]]] = [
        ("cluster", [*included]),
        ("describe", [*ignored]),
        ("cluster", outright),
    ]
    roles = {name: role for role, columns in ranked for name in columns} | roles
    kinds = by_pattern | by_name
    return kinds | {
        name: kinds.get(name, Entry()).over(Entry(role)) for name, role in roles.items()
    }


def _keeping_codes(line: Entry) -> Entry:
    """--keep-codes outranks a line that lists the likes of 999 as missing."""
    others = tuple(text for text in line.missing or () if not CODE.fullmatch(text))
    has_codes = len(others) < len(line.missing or ())
    return replace(line, missing=others, levels=None) if has_codes else line


def _repeats(line: Entry, default: Entry) -> bool:
    """Whether a line is as habos writes it. It then declares nothing, and settles no doubt."""
    return (
        (line.role, line.kind, line.keeps_marks) == (default.role, default.kind, None)
        and line.levels in (None, default.levels)
        and line.missing in (None, default.missing or ())
    )


def _as_meant(line: Entry, default: Entry) -> Entry:
    """A written line has every field filled in, so an edit of one may outdate another."""
    if line.levels and line.levels != default.levels and line.kind in (None, default.kind):
        return replace(line, kind="ordinal")
    if line.kind == "text" != default.kind and line.role == default.role == "cluster":
        return replace(line, role=None)
    if line.role == "label" and line.kind == default.kind:
        return replace(line, kind=None, levels=None)
    return line


def _flag_over_line(flag: Entry, line: Entry) -> Entry:
    """Known classes are categories. In these, as with --categorical, 999 is a value."""
    declared = flag.over(line)
    is_label = declared.role == "label" and declared.kind is None
    if is_label or flag.kind in ("nominal", "multi"):
        return declared.over(Entry(kind="nominal", missing=()))
    return declared


def _role(declared: Entry, default: Entry) -> Role:
    """A declared kind brings a column back. Merely keeping one out does not make it public."""
    unchanged = default.role or "cluster"
    aside = unchanged if unchanged in SET_ASIDE else "drop"
    if declared.role == "describe":
        is_private = declared.kind == "text" or (declared.kind is None and unchanged in SET_ASIDE)
        return aside if is_private else "describe"
    if declared.role or not declared.kind:
        return declared.role or unchanged
    return aside if declared.kind in ("date", "text") else "cluster"


def _set_aside(role: Role, declared: Entry, default: Entry) -> Entry:
    kind = declared.kind or default.kind
    if (role, kind) == (default.role, default.kind):
        return replace(default, doubt=None if declared.role else default.doubt)
    is_explained = role == "identifier" or (kind != default.kind and kind in ("date", "text"))
    return Entry(role, kind, reason=TOLD if is_explained else DROPPED)


def _in_use(role: Role, declared: Entry, default: Entry, values: ColumnValues) -> Entry:
    """What the user leaves blank is guessed anew, in the light of what is declared."""
    doubt = default.doubt if role == default.role == "cluster" else None
    if doubt and getattr(declared, doubt.settled_by) is not None:
        doubt = None
    is_outdated = declared.missing is not None or default.role in SET_ASIDE
    if is_outdated and default.kind not in ("tick", "date"):
        default = default_kind(values)
    if declared.kind == "text":  # as with --include, its values decide
        declared = replace(declared, kind=None)
    if declared.kind not in (None, default.kind) or declared.levels not in (None, default.levels):
        # Answers that are off a guessed scale are values in any other kind of column.
        is_scale = declared.kind == "ordinal"
        default = Entry(missing=default.missing if is_scale else values.codes, reason=TOLD)
    return replace(declared.over(default), role=role, doubt=doubt)

"""A codebook says what each column means. The defaults, the file and the flags all fill it in."""

from dataclasses import dataclass, fields, replace
from typing import Literal, Self

from habos_core.errors import InputError

Role = Literal["cluster", "describe", "identifier", "weight", "label", "drop"]
Kind = Literal["nominal", "ordinal", "measurement", "multi", "tick", "date", "text"]
SET_ASIDE: tuple[Role, ...] = ("identifier", "drop")

# The reasons that later steps ask for.
TOLD, DROPPED, EMPTY, WRITTEN_IN = "told", "dropped, as told", "no answers", "written in"
SURVEY_WEIGHT = "looks like a survey weight"


@dataclass(frozen=True)
class Doubt:
    """A guess that the values cannot confirm. Declaring the field `settled_by` settles it."""

    suspicion: str
    settled_by: Literal["role", "kind", "missing"]
    remedy: str


MAY_BE_NAMES = Doubt(
    "may hold people's names (set aside)",
    "role",
    "If it does not, make the role cluster or describe.",
)
MAY_BE_DESIGN = Doubt(
    "may be a survey's weight or design", "role", "If so, make the role weight or drop."
)
MAY_BE_MISSING = Doubt(
    "may hold 7, 8 or 9 for no answer", "missing", "List such codes under missing, or write none."
)
MAY_BE_CODES = Doubt("may be codes without an order", "kind", "If so, make the kind nominal.")
MAY_BE_SCALE = Doubt(
    "may be a scale", "kind", "If so, make the kind ordinal, and give its order under levels."
)
MAY_MIX_UNITS = Doubt(
    "may hold amounts in several units", "kind", "If so, convert them to one unit in the file."
)
MAY_BE_TICK = Doubt("may be a tick box", "kind", "If so, make the kind tick.")
MAY_BE_DAYS = Doubt("may be a spreadsheet's day numbers", "kind", "If so, make the kind date.")


@dataclass(frozen=True)
class Entry:
    """One column's line of a codebook. A field that is None is left to a source of lower rank."""

    role: Role | None = None
    kind: Kind | None = None
    levels: tuple[str, ...] | None = None
    missing: tuple[str, ...] | None = None  # besides the usual marks, such as NA
    keeps_marks: bool | None = None  # even NA is a value
    reason: str | None = None
    doubt: Doubt | None = None
    place: str | None = None  # the flag or the codebook's line that it comes from

    def over(self, lower: Self) -> Self:
        """This entry, with its blank fields filled in from one of lower rank."""
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(lower, **{name: value for name, value in given.items() if value is not None})

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}" if self.place else cause)

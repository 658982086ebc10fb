"""What habos tells a user besides the result: a decision that it made, or a warning."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Notice:
    """A subclass holds the facts as fields, and its `__str__` is the one place with their English.

    Code that must tell notices apart looks at their class and fields, never at that text.
    """

    is_warning: ClassVar[bool] = False  # a reason to doubt the result


def printed(notice: object) -> str:
    """As the terminal and the stored summary show it."""
    return f"Warning: {notice}" if getattr(notice, "is_warning", False) else str(notice)


def counted(number: int, noun: str) -> str:
    """Such as "1 row" and "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(things: Iterable[object], most: int = 8) -> str:
    """For messages: the first few, and how many more."""
    things = list(things)
    shown = ", ".join(repr(t[:60]) if isinstance(t, str) else str(t) for t in things[:most])
    return shown + (f" and {len(things) - most} more" if len(things) > most else "")


def warn(notice: Notice, stacklevel: int = 2) -> None:
    """Issues a plain UserWarning, from which `notice_of` gets the notice back."""
    warning = UserWarning(str(notice))
    vars(warning)["notice"] = notice
    warnings.warn(warning, stacklevel=stacklevel + 1)


def notice_of(caught: warnings.WarningMessage) -> Notice | None:
    """None for a library's warning."""
    return getattr(caught.message, "notice", None)

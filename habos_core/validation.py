"""Turns pydantic's findings into one message that names each key."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from habos_core.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def validated(
    model: type[Model],
    values: Any,
    title: str,
    also: Sequence[str] = (),
    most: int | None = None,
    context: Any = None,
) -> Model:
    try:
        settings, problems = model.model_validate(values, context=context), list(also)
    except ValidationError as error:
        problems = [*map(_describe, error.errors()), *also][:most]
    if len(problems) == 1:
        raise InputError(f"{title}: {problems[0]}")
    if problems:
        raise InputError(f"{title}:" + "".join(f"\n  {problem}" for problem in problems))
    return settings


def _describe(error: Any) -> str:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
    if error["type"] == "extra_forbidden":
        message = "unknown key"
    elif error["type"] in ("value_error", "missing"):
        message = error["msg"].removeprefix("Value error, ")
    else:
        message = f"{error['msg']}, not {error['input']!r:.60}"
    return f"{key.lstrip('.')}: {message}" if key else message

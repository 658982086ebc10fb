"""`habos name`: names for the clusters of a result."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from habos_core.commands import flags
from habos_core.commands.console import say, showing_progress
from habos_core.errors import InputError


def name(
    folder: Annotated[Path, Argument(help="A folder that `habos cluster` wrote.")],
    names: Annotated[list[str], Argument(help="Such as 0='Keen gardeners' 1=Cooks.")],
    force: flags.Force = False,
) -> None:
    """Name the clusters in every file of a result, without a new fit."""
    from habos_core.segment.output.rename import rename_result

    by_number = {}
    for pair in names:
        number, equals, text = pair.partition("=")
        if not (equals and number.strip().isdecimal()):
            raise InputError(f"{pair!r} must have the form NUMBER=NAME, such as 0=Gardeners")
        by_number[int(number)] = text
    with showing_progress():
        every, notes = rename_result(folder, by_number, force)
    say(*(f"{cluster:3}: {text}" for cluster, text in enumerate(every)), *notes)

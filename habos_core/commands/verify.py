"""`habos verify`: whether a study's stored labels reproduce."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from habos_core.commands.run import ConfigFile, Directory


def verify(
    configfile: ConfigFile = None,
    directory: Directory = Path(),
    orders: Annotated[
        int | None, Option(min=1, metavar="N", help="Fit only the first N orders of the rows.")
    ] = None,
) -> None:
    """Fit a study again, and compare the partitions with the stored ones."""
    from habos_core.study.verify import verify_study

    is_same, lines = verify_study(configfile, directory, orders)
    print(*lines, sep="\n")
    raise Exit(0 if is_same else 1)

"""`habos inspect`: what the reader makes of a file."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from habos_core.commands import flags
from habos_core.commands.console import say, showing_progress

WRITE_CODEBOOK = "Write a line for each column, to edit in a spreadsheet and pass as --codebook."


def inspect(
    context: Context,
    file: flags.File,
    options: flags.OptionsFile = None,
    write_codebook: Annotated[Path | None, Option(help=WRITE_CODEBOOK, metavar="FILE.csv")] = None,
) -> None:
    """Show how each column would be read, without clustering."""
    from habos_core.segment.overview import overview
    from habos_core.segment.settings import ClusterSettings
    from habos_core.tables.schema import codebook_file

    settings = ClusterSettings.of(context.obj | {"options": options})
    with showing_progress():
        prepared = settings.prepare(file)
    lines = overview(prepared, settings.decisions(prepared, settings.weights(prepared)))
    if write_codebook:
        codebook_file.write_codebook(write_codebook, prepared.codebook, prepared.source.questions)
        lines.append(f"Codebook: {write_codebook}")
    say(*lines)

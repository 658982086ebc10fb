"""`habos run`: a study, by the packaged workflow."""

from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

ConfigFile = Annotated[
    Path | None, Option(help="By default the folder's config.yaml, or else the default study.")
]
Directory = Annotated[Path, Option("--directory", "-d", help="The folder to work in.")]


def run(
    context: Context,
    configfile: ConfigFile = None,
    directory: Directory = Path(),
    retry_failed: Annotated[bool, Option("--retry-failed", help="Repeat failed runs.")] = False,
    prune: Annotated[
        bool, Option("--prune", help="Only delete the stored fits that this config does not use.")
    ] = False,
) -> None:
    """Run a study. Further arguments go to Snakemake."""
    from habos_core.study.launch import run_study

    raise Exit(run_study(configfile, directory, retry_failed, prune, context.args))

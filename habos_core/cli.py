"""The `habos` command. Each command imports what it needs, so that --help stays quick."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from habos_core import __version__
from habos_core.errors import ERROR_MARK, InputError
from habos_core.runtime.gc import collect_seldom

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
Command = Callable[..., None]
File = Annotated[Path, Argument(help="CSV, TSV, xlsx, Parquet, ARFF, libsvm or baskets.")]


def _one(description: str, *flags: str, metavar: str = "TEXT") -> Any:
    return Annotated[str | None, Option(*flags, help=description, metavar=metavar)]


def _several(description: str, *flags: str, metavar: str = "COL") -> Any:
    return Annotated[
        list[str] | None, Option(*flags, help=f"{description} Repeatable.", metavar=metavar)
    ]


ROLES = {
    "label": _one("Known classes: kept out, and compared with the clusters.", metavar="COL"),
    "columns": _several("Use only this column."),
    "ignore": _several("Keep this column out of the clustering."),
    "identifiers": _several("This column names the rows.", "--identifier"),
    "categorical": _several("Take this column's values as categories."),
    "measurements": _several("Cut this column into bins.", "--measurement"),
    "bins": _one("Quantile bins for a measurement; 5 by default.", metavar="N"),
}
READING = {
    "format": _one("csv, xlsx, parquet, arff, libsvm or baskets; by default from the name."),
    "encoding": _one("The text encoding, such as cp1252."),
    "separator": _one("One character, or the word tab or space."),
    "decimal": _one("The decimal mark: a point or a comma."),
    "header": Annotated[bool | None, Option(help="Whether the first line names the columns.")],
    "sheet": _one("A workbook's sheet; by default the largest."),
    "start_line": _one("The table runs from this line to the end.", metavar="N"),
    "skip_lines": _several("Leave this line out.", "--skip-line", metavar="N"),
    "missing": _several("This marks a missing cell, in place of ?, NA and so on.", metavar="TEXT"),
    "keep_case": Annotated[bool | None, Option("--keep-case", help="Tell A from a in cells.")],
}


def _also_takes(options: dict[str, Any]) -> Callable[[Command], Command]:
    """Adds options that several commands share. They arrive in the command's ** parameter."""

    def extend(command: Any) -> Any:
        *own, _ = inspect.signature(command).parameters.values()
        added = (
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
            for name, hint in options.items()
        )
        command.__signature__ = inspect.Signature([*own, *added])
        command.__annotations__ |= options
        return command

    return extend


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, [])}


@app.callback(invoke_without_command=True, no_args_is_help=True)
def habos(version: Annotated[bool, Option("--version", help="Print the version.")] = False) -> None:
    """Cluster categorical data, and benchmark the methods that do."""
    if version:
        print(f"habos {__version__}")
        raise typer.Exit


@app.command()
@_also_takes(ROLES | READING)
def cluster(
    file: File,
    out: Annotated[Path, Option(help="The folder for the results.", metavar="DIR")],
    method: Literal["habos_plus", "habos", "cabosfv_c"] = "habos_plus",
    k: Annotated[int | None, Option(min=1, help="The number of clusters; else chosen.")] = None,
    max_clusters: Annotated[int | None, Option(min=2, help="The highest k to try.")] = None,
    weight: Annotated[
        str | None, Option(help="A row counts this many times.", metavar="COL")
    ] = None,
    scale_weights: Annotated[
        bool, Option("--scale-weights", help="Scale weights to mean 1, as survey weights need.")
    ] = False,
    absent: Annotated[
        list[str] | None,
        Option(help="habos, cabosfv_c: zero, mode, none, or a value. Repeatable.", metavar="TEXT"),
    ] = None,
    threshold: Annotated[float | None, Option(help="cabosfv_c: the bound on SFD.")] = None,
    max_distinct_rows: Annotated[int | None, Option(min=1, help="habos: raise its limit.")] = None,
    **options: Any,
) -> None:
    """Cluster the rows of a file, and explain the clusters."""
    from habos_core.segment.console import showing_progress

    with showing_progress():
        from habos_core.segment.cluster import cluster_file

        options |= {
            "method": method,
            "k": k,
            "max_clusters": max_clusters,
            "weight": weight,
            "scale_weights": scale_weights,
            "absent": absent,
            "threshold": threshold,
            "max_distinct_rows": max_distinct_rows,
        }
        cluster_file(file, out, _given(options))


@app.command()
@_also_takes(READING)
def predict(
    model: Annotated[Path, Argument(help="A model.json that `habos cluster` wrote.")],
    file: File,
    out: Annotated[Path, Option(help="The labels file to write.", metavar="LABELS.csv")],
    **options: Any,
) -> None:
    """Label new rows with a saved model."""
    from habos_core.segment.predict import predict_file

    predict_file(model, file, out, _given(options))


@app.command()
@_also_takes(ROLES | READING)
def score(
    file: File,
    clusters: Annotated[Path, Option(help="A table with a cluster column.", metavar="LABELS.csv")],
    absent: Annotated[Literal["zero", "mode", "none"], Option(help="For CVISFD.")] = "zero",
    **options: Any,
) -> None:
    """Compute the validity indices of anyone's labels."""
    from habos_core.segment.console import showing_progress
    from habos_core.segment.score import score_file

    with showing_progress():
        score_file(file, clusters, absent, _given(options))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    configfile: Annotated[
        Path | None, Option(help="By default the folder's config.yaml, or else the default study.")
    ] = None,
    directory: Annotated[Path, Option(help="The folder to work in.")] = Path(),
    retry_failed: Annotated[bool, Option("--retry-failed", help="Repeat failed runs.")] = False,
) -> None:
    """Run a study. Further arguments go to Snakemake."""
    from habos_core.study.launch import run_study

    raise typer.Exit(run_study(configfile, directory, retry_failed, context.args))


@app.command()
def init(folder: Path) -> None:
    """Write a commented starter study."""
    from habos_core.study.launch import write_starter

    for path in write_starter(folder):
        print(f"Wrote {path}")
    print("Run it from that folder with: habos run")


def main() -> None:
    collect_seldom()
    try:
        app()
    except InputError as error:
        print(f"{ERROR_MARK}{error}", file=sys.stderr)
        sys.exit(2)

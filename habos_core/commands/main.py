"""The `habos` command. A command imports its work when it runs, so that --help stays quick."""

import sys
from typing import Annotated

import typer

from habos_core import __version__
from habos_core.commands import cluster, draw, init, inspect, name, predict, run, score, verify
from habos_core.commands.flags import CLUSTER, COLUMN_HELP, READING, TABLE, taking
from habos_core.errors import ERROR_MARK, InputError
from habos_core.methods.runtime.interpreter import collect_seldom

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command(cls=taking(TABLE), epilog=COLUMN_HELP)(inspect.inspect)
app.command(cls=taking(CLUSTER, TABLE), epilog=COLUMN_HELP)(cluster.cluster)
app.command()(name.name)
app.command(cls=taking(READING))(predict.predict)
app.command(cls=taking(TABLE), epilog=COLUMN_HELP)(score.score)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(run.run)
app.command()(draw.draw)
app.command()(verify.verify)
app.command()(init.init)


@app.callback(invoke_without_command=True, no_args_is_help=True)
def habos(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Cluster categorical data, and benchmark the methods that do."""
    if version:
        print(f"habos {__version__}")
        raise typer.Exit


def main() -> None:
    collect_seldom()
    try:
        app()
    except InputError as error:
        print(f"{ERROR_MARK}{error}", file=sys.stderr)
        sys.exit(2)

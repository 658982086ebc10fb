"""`habos predict`: labels new rows with a saved model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from habos_core.commands import flags
from habos_core.commands.console import say, showing_progress, tell

FORCE = "Go ahead despite another unit or a reversed scale, and replace a file that is in the way."


def predict(
    context: Context,
    model: Annotated[Path, Argument(help="A model.json that `habos cluster` wrote.")],
    file: flags.File,
    out: Annotated[Path, Option(help="The labels: .csv, .xlsx or .parquet.", metavar="FILE")],
    probabilities: Annotated[
        bool, Option("--probabilities", help="Write every cluster's probability.")
    ] = False,
    weight: Annotated[
        str | None, Option(help="Weight the shares by this column.", metavar="COL")
    ] = None,
    force: Annotated[bool, Option("--force", help=FORCE)] = False,
) -> None:
    """Label new rows with a saved model, and compare the clusters' shares with the fit's."""
    from habos_core.notices import counted
    from habos_core.segment.model import load_model
    from habos_core.segment.predict.predicted_file import write_predictions
    from habos_core.segment.predict.shares import share_lines

    prediction = load_model(model)._prediction(file, context.obj, weight)
    with showing_progress():
        write_predictions(out, prediction.blocks(probabilities, force), force, [model, file])
    tell(*prediction.notices)
    shares, notices = prediction.shares()
    if len(shares) > 1:
        say("", *share_lines(shares), *map(str, notices), "")
    say(f"Labelled {counted(prediction.rows, 'row')}: {out}")

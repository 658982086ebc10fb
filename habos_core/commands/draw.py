"""`habos draw`: a study's tables, figures and reports, from its stored results."""

from pathlib import Path

from habos_core.commands.run import ConfigFile, Directory


def draw(configfile: ConfigFile = None, directory: Directory = Path()) -> None:
    """Remake a study's tables, figures and reports. It needs none of the methods."""
    from habos_core.study.draw import draw_study

    print(draw_study(configfile, directory))

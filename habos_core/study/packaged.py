"""Where the workflow's files are. A wheel holds them, and an editable install leaves them be."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
WORKFLOW = PACKAGE / "packaged" if (PACKAGE / "packaged").is_dir() else PACKAGE.parent
SNAKEFILE = str(WORKFLOW / "workflow/Snakefile")

"""What Snakemake shows while a study runs: its progress, and errors that say something new."""

import logging
import sys
from pathlib import Path
from typing import NoReturn

from habos_core.errors import ERROR_MARK

ERRORS_VARIABLE = "HABOS_INPUT_ERRORS"  # the file in which jobs leave the user's errors


class ProgressFilter(logging.Filter):
    """Judges a record by its event, level and origin, never by its text."""

    def __init__(self, input_errors: Path) -> None:
        self._input_errors = input_errors

    def filter(self, record: logging.LogRecord) -> bool:
        from snakemake_interface_logger_plugins.common import LogEvent

        if record.levelno >= logging.ERROR:
            return not self._input_errors.exists()
        if event := getattr(record, "event", None):
            return event not in (LogEvent.JOB_STARTED, LogEvent.JOB_FINISHED)
        return record.levelno != logging.INFO or record.funcName != "schedule"


def stop_with(*errors: object) -> NoReturn:
    """Snakemake would bury an exception's message under a traceback."""
    for error in dict.fromkeys(errors):
        print(f"{ERROR_MARK}{error}", file=sys.stderr)
    sys.exit(2)

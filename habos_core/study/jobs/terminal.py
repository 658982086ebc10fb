"""Trims what Snakemake prints to its progress and to errors that say something new."""

import logging
import re

CHATTER = re.compile(r"Select jobs to execute|Execute \d+ jobs|Finished job|Assuming unrestricted")
# `logged` ends a job with status 2, once it has printed the cause.
EXPLAINED = re.compile(r"CalledProcessError.*non-zero exit status 2\.", re.DOTALL)

_explained: list[str] = []


def saw_a_mistake() -> bool:
    return bool(_explained)


def is_news(record: logging.LogRecord) -> bool:
    message = str(record.msg)
    if EXPLAINED.search(message):
        _explained.append(message)
    return not CHATTER.match(message) and not (_explained and record.levelno >= logging.ERROR)

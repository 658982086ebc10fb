"""The provenance rule: what a reader needs to repeat a study, and where its results are stored."""

import re
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from habos_core.study.jobs.job import Job
from habos_core.study.jobs.label_store import Labels
from habos_core.study.jobs.machine import this_machine
from habos_core.study.jobs.sources import installed_version
from habos_core.tables.files.writing import json_text, read_json, write_text

VERSION = 2


def provenance_job(job: Job) -> None:
    required = (
        re.split(r"[^\w.-]", line)[0]
        for line in metadata.requires("habos") or []
        if "'dev'" not in line
    )
    versions = {name: installed_version(name) for name in ("python", "habos", *required)}
    machines = filter(None, (Labels.load(path).machine for path in job.inputs["fits"]))
    record = {
        "version": VERSION,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {name: version for name, version in versions.items() if version},
        "machine": this_machine(),
        "fitted_on": [*{json_text(each): each for each in machines}.values()],
        "config": job.settings["config"],
        "method_source_hashes": job.settings["methods"],
        "method_packages": job.settings["packages"],
        "datasets": [read_json(path) for path in job.inputs["abouts"]],
        "store": job.settings["store"],
        "scoring_keys": job.settings["scoring_keys"],
    }
    write_text(job.output("record"), json_text(record))


def read_record(path: str | Path) -> dict[str, Any]:
    record: dict[str, Any] = read_json(path)
    if record["version"] < VERSION:
        from habos_core.migrations.studies import provenance

        return provenance(record)
    return record

"""The report rule: the page, the paper's section, and what a reader needs to repeat a study."""

import platform
import re
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

from habos_core.study.figures import drawn_figures
from habos_core.study.jobs.job import Job
from habos_core.study.jobs.sources import installed_version
from habos_core.study.references import bibliography
from habos_core.study.results import with_frames
from habos_core.study.stored import PROVENANCE_VERSION
from habos_core.study.writeup.page import Picture, Writeup
from habos_core.tables.files.writing import json_text, read_json, write_text


def report_job(job: Job) -> None:
    params, inputs = job.settings, job.inputs
    outputs = {name: job.output(name) for name in job.outputs}
    results = with_frames(params["settings"], inputs)
    record = provenance(params, inputs["abouts"])
    write_text(outputs["provenance"], json_text(record))
    write_text(outputs["bibliography"], bibliography(params["citations"], params["entries"]))
    folder = Path(outputs["page"]).with_name("figures")
    pictures = {
        name: Picture(params["captions"][plan["figure"]], folder / f"{name}.png")
        for name, plan in drawn_figures(results).items()
        if len((folder / f"{name}.csv").read_bytes().splitlines()) > 1
    }
    writeup = Writeup(results, pictures)
    has_references = bool(params["citations"] or params["entries"])
    for path in job.outputs["paper"]:
        write_text(path, writeup.latex(Path(path).name, has_references))
    write_text(outputs["page"], writeup.page(record))


def provenance(settings: dict[str, Any], abouts: list[str]) -> dict[str, Any]:
    required = (
        re.split(r"[^\w.-]", line)[0]
        for line in metadata.requires("habos") or []
        if "'dev'" not in line
    )
    versions = {name: installed_version(name) for name in ("python", "habos", *required)}
    return {
        "version": PROVENANCE_VERSION,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {name: version for name, version in versions.items() if version},
        "machine": {
            "system": platform.platform(),
            "processor": platform.processor() or platform.machine(),
            "cores": psutil.cpu_count(),
            "memory_gb": round(psutil.virtual_memory().total / 1e9),
        },
        "config": settings["config"],
        "method_source_hashes": settings["methods"],
        "method_packages": settings["packages"],
        "datasets": [read_json(path) for path in abouts],
    }

"""What a reader needs to repeat a study."""

import platform
import re
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

import psutil

from habos_core.io.files import read_json

FORMAT_VERSION = 1


def provenance(config: dict[str, Any], code: dict[str, str], abouts: list[str]) -> dict[str, Any]:
    required = (
        re.split(r"[^\w.-]", line)[0]
        for line in metadata.requires("habos") or []
        if "'dev'" not in line
    )
    installed = {
        each.name.lower().replace("_", "-"): each.version for each in metadata.distributions()
    }
    names = ["habos", *(name for name in required if name in installed)]
    return {
        "version": FORMAT_VERSION,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version()}
        | {name: installed[name] for name in names},
        "machine": {
            "system": platform.platform(),
            "processor": platform.processor() or platform.machine(),
            "cores": psutil.cpu_count(),
            "memory_gb": round(psutil.virtual_memory().total / 1e9),
        },
        "config": config,
        "method_source_hashes": code,
        "datasets": [read_json(path) for path in abouts],
    }

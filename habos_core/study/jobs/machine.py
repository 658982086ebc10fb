"""The computer that a job runs on."""

import platform
import re
from pathlib import Path
from typing import Any

import psutil


def this_machine() -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo")  # on Linux, `platform` names only the architecture
    models = re.findall(r"model name\s*: (.+)", cpuinfo.read_text() if cpuinfo.exists() else "")
    return {
        "system": f"{platform.system()} {platform.release()}",
        "processor": models[0] if models else platform.processor() or platform.machine(),
        "cores": psutil.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
    }

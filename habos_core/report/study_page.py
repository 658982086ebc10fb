"""A study's report: one page that needs no other file."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from habos_core.report.findings import findings
from habos_core.report.pages import render
from habos_core.report.tables import for_reading


def study_page(
    tables: dict[str, pd.DataFrame],
    pngs: list[str],
    captions: list[str],
    provenance: dict[str, Any],
) -> str:
    figures = [
        {
            "name": Path(png).stem,
            "png": b64encode(Path(png).read_bytes()).decode(),
            "caption": Path(caption).read_text(encoding="utf-8"),
        }
        for png, caption in zip(pngs, captions, strict=True)
    ]
    causes = ["dataset", "method", "index", "status", "reason"]
    datasets = pd.DataFrame(provenance["datasets"]).astype({"true_k": "Int64"})
    return render(
        "study.html",
        title=f"Study: {provenance['config']['name']}",
        findings=findings(tables),
        figures=figures,
        tables={name: for_reading(name, table) for name, table in tables.items()},
        failures=tables["failures"].value_counts(causes, sort=False).reset_index(name="runs"),
        datasets=datasets[["dataset", "rows", "columns", "true_k", "credit"]],
        provenance=yaml.safe_dump(provenance, sort_keys=False, allow_unicode=True),
    )

"""What a study writes, and what it says when it ends."""

from pathlib import Path

import pandas as pd

TABLE_FORMATS = {
    **dict.fromkeys(["runs", "candidates", "failures"], ("csv",)),
    **dict.fromkeys(
        ["summary", "comparison", "ari", "tests", "controls", "validity", "validity_summary"],
        ("csv", "md", "tex"),
    ),
}


def closing_message(folder: str) -> str:
    if not Path(folder, "report.html").exists():  # only some targets were asked for
        return ""
    lines = [""]
    failures = pd.read_parquet(f"{folder}/frames/failures.parquet")
    for (dataset, method, index, status), group in failures.groupby(
        ["dataset", "method", "index", "status"]
    ):
        what = f"index {index} on {method}" if index else method
        reason = " ".join(group["reason"].iloc[0].split())[:200]
        lines.append(f"FAILED: {what}, {dataset}: {len(group)} x {status}: {reason}")
    if len(failures):
        lines.append("To retry just these, run the same study with: habos run --retry-failed\n")
    places = {"Tables": "tables/", "Figures": "figures/", "Report": "report.html"}
    return "\n".join(
        [*lines, *(f"{what + ':':9}{folder}/{place}" for what, place in places.items())]
    )

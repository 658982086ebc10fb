"""Gathers all jobs' scores into the study's tables."""

from typing import Any

import pandas as pd

from habos_core.study.stats import comparison
from habos_core.study.stats.index_trial import validity_summary, validity_table


def study_tables(settings: dict[str, Any], parts: dict[str, list[str]]) -> dict[str, pd.DataFrame]:
    """`parts` lists the files of each kind of frame that the evaluate stage wrote."""
    tables = {kind: _joined(paths) for kind, paths in parts.items()}
    summary, controls = tables["summary"], settings["controls"]
    summary.insert(6, "control", summary["dataset"].isin(controls))
    lines = comparison.variants(summary, settings["encodings"][0])
    means, tests = comparison.compare(lines, settings["seed"])
    pool = tables["candidates"][~tables["candidates"]["dataset"].isin(controls)]
    validity = validity_table(pool, settings["encodings"], settings["directions"])
    return tables | {
        "variants": lines,
        "comparison": means,
        "tests": tests,
        "ari": comparison.ari_by_dataset(lines),
        "controls": comparison.controls(lines),
        "validity": validity,
        "validity_summary": validity_summary(validity),
    }


def _joined(paths: list[str]) -> pd.DataFrame:
    frames = [pd.read_parquet(path) for path in paths]
    return pd.concat([frame for frame in frames if len(frame)] or frames[:1], ignore_index=True)

"""Makes the next run of a study repeat what failed, and nothing else."""

from pathlib import Path

import pandas as pd

from habos_core.study.label_store import set_aside_if_failed


def mark_for_retry(results: Path) -> int:
    """Returns the number of jobs with a failed run or a failed index."""
    failed = [f for f in results.glob("scores/*/*.failures.parquet") if len(pd.read_parquet(f))]
    for path in failed:
        path.unlink()
    for path in results.glob("labels/*/[!.]*.npz"):
        set_aside_if_failed(path)
    return len(failed)

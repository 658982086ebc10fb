"""What the default study costs besides its fits."""

import tempfile
from collections.abc import Iterator
from typing import Any

import pandas as pd

from benchmarks.process import HABOS, run


def study() -> Iterator[dict[str, Any]]:
    """CPU seconds of the default study, in all its processes. It may take 2.2 times its fits."""
    with tempfile.TemporaryDirectory() as folder:
        whole = run(HABOS, "run", "--directory", folder)
        fits = pd.read_csv(f"{folder}/results/default/tables/runs.csv")["cpu_seconds"].sum()
    cpu = whole["process_cpu_seconds"]
    yield {
        "seconds": whole["seconds"],
        "cpu_seconds": cpu,
        "in_fits": fits,
        "outside_fits": cpu - fits,
        "whole_over_fits": cpu / fits,
    }

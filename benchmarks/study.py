"""What a study costs besides its fits."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from benchmarks.process import HABOS, run

DRAWN = Path("results/benchmarks/draw")  # kept, so that only the first timing waits for the fits
METHOD = """
import numpy as np

def nearest_seed(X, n_clusters, random_state, columns):
    X = X[:, :columns]
    seeds = np.random.default_rng(random_state).choice(X, n_clusters, replace=False)
    return (X[:, None] == seeds).sum(axis=2).argmax(axis=1)
"""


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


def draw() -> Iterator[dict[str, Any]]:
    """`habos draw` for twelve methods in five orders, with both k and two metrics.

    It may take a minute for 60 data sets, and no longer per data set than for 15.
    """
    DRAWN.mkdir(parents=True, exist_ok=True)
    (DRAWN / "mine.py").write_text(METHOD)
    method = {"use": "mine.py:nearest_seed", "input": "codes"}
    config = {
        "orders": 5,
        "max_clusters": 5,
        "encodings": ["zero"],
        "metric": ["ari", "nmi"],
        "methods": [
            {"name": f"first {n}", "params": {"columns": n}} | method for n in range(5, 17)
        ],
    }
    for command, size in (("run", 60), ("draw", 15), ("draw", 30), ("draw", 60)):
        tables = [{"name": f"table {n}", "planted": {"rows": 300, "seed": n}} for n in range(size)]
        (DRAWN / "config.yaml").write_text(yaml.safe_dump(config | {"datasets": tables}))
        seconds = run(HABOS, command, "--directory", DRAWN)["seconds"]
        if command == "draw":
            yield {"datasets": size, "seconds": seconds, "seconds_per_dataset": seconds / size}

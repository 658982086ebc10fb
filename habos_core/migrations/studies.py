"""A study's folder with version 1 of provenance.json."""

from typing import Any

import pandas as pd

from habos_core.study.evaluate import RUN_KEY
from habos_core.study.names import slug


def provenance(record: dict[str, Any]) -> dict[str, Any]:
    """With the keys of today's record. The study's files had fixed paths."""
    methods = record["method_source_hashes"]
    store = {
        name: {
            "data": f"data/{slug(name)}/",
            "scores": [f"scores/{slug(name)}/{slug(method)}." for method in methods],
            "fits": {method: f"labels/{slug(name)}/{slug(method)}.npz" for method in methods},
        }
        for name in (about["dataset"] for about in record["datasets"])
    }
    unknown: dict[str, Any] = {"fitted_on": [], "method_packages": {}, "scoring_keys": {}}
    return record | unknown | {"store": store}


def add_seeds(failures: pd.DataFrame, runs: pd.DataFrame) -> None:
    """A failure did not hold its run's seed."""
    of_runs, of_failures = (x[RUN_KEY].itertuples(index=False, name=None) for x in (runs, failures))
    seeds = dict(zip(of_runs, runs["seed"], strict=True))
    failures.insert(len(RUN_KEY), "seed", pd.array([*map(seeds.get, of_failures)], "Int64"))

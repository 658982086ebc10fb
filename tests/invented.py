"""A study's results from invented scores, with no clustering, so that it can be large."""

from itertools import repeat

import numpy as np
import pandas as pd
import yaml
from samples import ROOT

from habos_core.study import targets
from habos_core.study.config import load_study
from habos_core.study.stats import columns
from habos_core.study.stats.summary import summarise
from habos_core.study.summarise import study_tables
from habos_core.study.writeup.outline import outline
from habos_core.study.writeup.text import plain_text

DEFAULT = yaml.safe_load((ROOT / "config/config.yaml").read_text())
PARTITIONS = {"p": np.array([0, 1])}


def study_of(scores, **config):
    """For data sets (rows) by methods (columns)."""
    datasets = [{"name": name, "planted": {}} for name in map(str, scores.index)]
    methods = [{"name": name, "use": "math:sqrt"} for name in scores]
    fixed = {"encodings": ["zero"], "k": ["chosen"], "datasets": datasets, "methods": methods}
    return load_study(DEFAULT | fixed | config)


def runs_of(scores, **cells):
    """A run for each score, which every external index has. NaN is a failed run."""
    scores = np.array(scores, float)
    numbers = dict.fromkeys(columns.SCORES, scores) | {"true_k": 2, "n_clusters": 2, "seconds": 1.0}
    fixed = {"dataset": "d", "method": "m", "encoding": "", "params": "{}", "k_mode": "chosen"}
    status = {"status": np.where(np.isnan(scores), "error", "ok"), "order": range(len(scores))}
    return pd.DataFrame(numbers | fixed | status | {"partition": "p"} | cells)


def results_of(study, runs, candidates=None, summary=None):
    """What the figures and the report get, from a list of frames: each one job's runs."""
    methods, settings = {each.name: each for each in study.methods}, targets.report_settings(study)
    if summary is None:
        scoring = [targets.scoring_settings(study, methods[job["method"].iloc[0]]) for job in runs]
        summary = pd.concat(map(summarise, runs, repeat(PARTITIONS), scoring), ignore_index=True)
    every = pd.concat(runs, ignore_index=True)
    if candidates is None:
        candidates = every.head(0).assign(cvisfd_zero=0.0)
    sizes = dict.fromkeys(["rows", "columns", "nominal", "ordinal", "measurement", "true_k"], 2)
    abouts = pd.DataFrame(
        {"dataset": each.name, "kind": each.entry.get("kind", "nominal"), "missing": 0.125} | sizes
        for each in study.datasets
    )
    tables = {"runs": every, "summary": summary, "candidates": candidates}
    failures = every[every["status"] != "ok"].assign(
        seed=0, reason="no", index="", log="", log_file=""
    )
    tables |= {"failures": failures, "history": every.head(0).assign(iteration=1, value=0.0)}
    return study_tables(settings, abouts, tables) | settings


def results_from(scores, **config):
    """Each cell of `scores` is one run's score, or a list with one for each order."""
    scores = pd.DataFrame(scores)
    runs = [
        runs_of(np.atleast_1d(cell), dataset=str(dataset), method=method)
        for dataset, row in scores.iterrows()
        for method, cell in row.items()
    ]
    return results_of(study_of(scores, **config), runs)


def prose(results):
    """All the sentences of the write-up."""
    parts = (part for parts in outline(results, [], []).values() for part in parts)
    return plain_text(" ".join(text for part in parts for text in part.paragraphs))

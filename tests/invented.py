"""A study's results from invented scores, with no clustering, so that it can be large."""

import html
import re
from itertools import repeat

import numpy as np
import pandas as pd
import yaml
from samples import ROOT

from habos_core.study import targets
from habos_core.study.config import load_study
from habos_core.study.stats import columns
from habos_core.study.stats.summary import summarise
from habos_core.study.summarise import with_tables
from habos_core.study.writeup.page import Writeup

PROVENANCE = {
    "versions": {"habos": "1", "python": "3"},
    "method_packages": {},
    "fitted_on": [],
    "machine": {"processor": "an abacus", "cores": 1, "memory_gb": 1},
}
STYLE = {"style": {"columns": 1, "mplstyle": None, "colours": {}}}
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
    """The first experiment's results, from a list of frames: each one job's runs.

    Under `whole` and `parts` are those of the study and of all its experiments.
    """
    by_method = targets.scoring_settings(study)
    if summary is None:
        scoring = [by_method[job["method"].iloc[0]] for job in runs]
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
    whole, *parts = with_tables(targets.study_settings(study), abouts, tables)
    return parts[0] | STYLE | {"whole": whole | targets.setup_settings(study), "parts": parts}


def results_from(scores, **config):
    """Each cell of `scores` is one run's score, or a list with one for each order."""
    study = study_of(scores := pd.DataFrame(scores), **config)
    pairs = {(dataset.name, method.name) for dataset, method in study.pairs}
    runs = [
        runs_of(np.atleast_1d(cell), dataset=str(dataset), method=method)
        for dataset, row in scores.iterrows()
        for method, cell in row.items()
        if (str(dataset), method) in pairs
    ]
    return results_of(study, runs)


def writeup_of(results, pictures=None):
    return Writeup(results["whole"], results["parts"], pictures or {}, PROVENANCE)


def prose(results):
    """All the paragraphs of the report."""
    paragraphs = re.findall("<p>(.*?)</p>", writeup_of(results).page(), re.DOTALL)
    return " ".join(html.unescape(" ".join(paragraphs)).split())

"""Times one fit in a process of its own, through the interface that a study uses."""

import multiprocessing
import os
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import fastcluster
import joblib
import numpy as np
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score as ari

from benchmarks.process import megabytes
from benchmarks.tables import Labelled
from habos_core.methods.labels import cut_tree
from habos_core.study.datasets.kinds import kinds_of
from habos_core.study.methods.built_in import BUILT_IN
from habos_core.study.methods.fitting import Fitter, warm_up
from habos_core.study.methods.worker import Refusal

Lines = Iterator[dict[str, Any]]
CORES = joblib.cpu_count()
METHODS = BUILT_IN | {
    "scipy": BUILT_IN["average_linkage"],
    "fastcluster": ("benchmarks.measure:fastcluster_average", "codes"),
}
QUICK_SECONDS, QUICK_REPEATS = 3, 3  # a quick fit is repeated, and its least time counts


def fastcluster_average(X: np.ndarray, n_clusters: int = 2) -> np.ndarray:
    distances = pdist(np.ascontiguousarray(X, float), "hamming")
    tree = fastcluster.linkage(distances, "average", preserve_input=False)
    return cut_tree(tree[:, :2].astype(int), n_clusters)


def measure(
    method: str, table: Callable[[Any], Labelled], size: float, threads: int = CORES, **params: Any
) -> dict[str, Any]:
    """Peak memory is the whole process's: Python, its libraries, the table and the fit."""
    with (
        mock.patch.dict(
            os.environ, OMP_NUM_THREADS=str(threads), OPENBLAS_NUM_THREADS=str(threads)
        ),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh,
    ):
        figures = fresh.submit(_fit, method, table, size, params).result()
    return {"table": table.__name__, "size": size, "method": method, "threads": threads} | figures


def _fit(
    method: str, table: Callable[[Any], Labelled], size: float, params: dict[str, Any]
) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    params = {"init": "Cao"} | params if method == "kmodes" else params  # its quickest start
    X, groups = table(size)
    use, form = map(str, METHODS[method][:2])
    warm_up(use, form, kinds_of(X).values())
    fitter, start = Fitter(use, form, X, max_clusters=20), time.perf_counter()
    cpu = time.process_time()
    try:
        labels, record, _ = fitter.fit(params, seed=0)
    except Refusal:
        return {"seconds": time.perf_counter() - start, "peak_mb": _peak_mb(), "refused": True}
    seconds = record["seconds"]
    figures = {"cpu_seconds": time.process_time() - cpu, "peak_mb": _peak_mb()}
    for _ in range(QUICK_REPEATS - 1 if seconds < QUICK_SECONDS else 0):
        seconds = min(seconds, fitter.fit(params, seed=0)[1]["seconds"])
    figures = {"seconds": seconds} | figures | {"k": int(labels.max()) + 1}
    return figures | ({"ari": ari(groups, labels)} if groups.any() else {})


def _peak_mb() -> int:
    return megabytes(Path("/proc/self/status").read_text())

"""What is compared with what. Each part yields the lines of one table."""

from functools import partial, update_wrapper
from typing import Any

from benchmarks import tables
from benchmarks.measure import CORES, Lines, measure
from habos_core.study.methods.baselines.average_linkage import MAX_LINKAGE_ROWS

OURS = ["habos", "habos_plus", "cabosfv_c"]
RIVALS = ["scipy", "fastcluster", "kmodes", "kmeans", "stepmix"]
THREADED = {"habos", "habos_plus", "kmeans", "stepmix"}
SCALES: dict[Any, list[float]] = {
    tables.rows: [1000, 4000, 16_000, 64_000],
    tables.columns: [10, 80, 640],
    tables.density: [0.01, 0.05, 0.2],
}
CLIFFS = {
    tables.all_ties: 12_960,
    tables.duplicates: 1_000_000,
    tables.infinite_unions: 20_000,
    tables.many_categories: 50_000,
    tables.columns: 5000,
    tables.wide_sparse: 20_000,
}


def _on_one_and_all_threads(method: str, table: Any, size: float, **params: Any) -> Lines:
    for threads in sorted({1, CORES} if method in THREADED else {1}):
        yield measure(method, table, size, threads, **params)


def _against(ours: Lines, rivals: Lines) -> Lines:
    """Adds how many times as long each fit takes as ours does, on as many threads and on all."""
    by_threads = {line["threads"]: line for line in ours}
    for line in (*by_threads.values(), *rivals):
        yield line | {
            "times_ours": line["seconds"] / by_threads[line["threads"]]["seconds"],
            "times_ours_on_all": line["seconds"] / by_threads[CORES]["seconds"],
        }


def habos() -> Lines:
    """A whole fit, level choice included, against pdist and average linkage."""
    fit = partial(_on_one_and_all_threads, "habos", tables.rows, max_clusters=None)
    linkage = partial(measure, table=tables.rows, size=20_000, threads=1, n_clusters=tables.GROUPS)
    yield from _against(fit(20_000), map(linkage, ["scipy", "fastcluster"]))
    yield from fit(100_000)
    yield measure("habos", tables.rows, 300_000)  # past the limit, so it is refused


def habos_plus() -> Lines:
    """Choosing k in 2..20, against the sweeps of kmodes and k-means."""
    for case in ((tables.mushroom, 8124), (tables.rows, 50_000)):
        sweeps = (
            line for rival in ("kmeans", "kmodes") for line in _on_one_and_all_threads(rival, *case)
        )
        yield from _against(_on_one_and_all_threads("habos_plus", *case), sweeps)


def cores() -> Lines:
    """A million rows of Categoricals, with k chosen, on one thread and on all."""
    lines = list(_on_one_and_all_threads("habos_plus", tables.words, 1_000_000))
    for line in lines:
        yield line | {"times_faster": lines[0]["seconds"] / line["seconds"]}


def wide() -> Lines:
    """2,000 rows with k given, against k-means with ten starts."""
    fit = partial(_on_one_and_all_threads, n_clusters=tables.GROUPS)
    cases = [(tables.columns, 640), (tables.columns, 5000)]
    for case in (*cases, (tables.faint_columns, 640), (tables.measured_columns, 640)):
        yield from _against(*(fit(name, *case) for name in ("habos_plus", "kmeans")))


def mixed() -> Lines:
    """Choosing k in 2..20 on a mixed table, against a sweep of k-means; then a million rows."""
    fits = (
        _on_one_and_all_threads(name, tables.mixed, 50_000) for name in ("habos_plus", "kmeans")
    )
    yield from _against(*fits)
    yield measure("habos_plus", tables.mixed, 1_000_000)


def mixed_draws() -> Lines:
    """The ARI on ten draws of that table, with k chosen, against a k-means that is told k."""
    for draw in range(10):
        table = update_wrapper(partial(tables.mixed, draw=draw), tables.mixed)
        ours = measure("habos_plus", table, 50_000)
        rival = measure("kmeans", table, 50_000, n_clusters=tables.GROUPS)
        yield {"draw": draw, "k": ours["k"], "ari": ours["ari"], "kmeans_ari": rival["ari"]}


def mixed_stepmix() -> Lines:
    """The same against StepMix with three starts: up to three k past its best BIC, and all k."""
    ours = measure("habos_plus", tables.mixed, 50_000, 1)
    # A loose tolerance favours it in time, and is enough to find these groups.
    sweep = partial(measure, "stepmix", tables.mixed, 50_000, 1, n_init=3, abs_tol=1e-4)
    for line in (ours, sweep(patience=3), sweep()):
        yield line | {
            "times_ours": line["seconds"] / ours["seconds"],
            "times_our_cpu": line["cpu_seconds"] / ours["cpu_seconds"],
        }


def cabosfv_c() -> Lines:
    """A million rows in few clusters."""
    for size in (100_000, 1_000_000):
        yield measure("cabosfv_c", tables.clean, size, 1)


def scaling() -> Lines:
    """Every method over rows, columns and density, with k given where it takes one."""
    for table, sizes in SCALES.items():
        for size in sizes:
            for method in OURS + RIVALS:
                if method in ("scipy", "fastcluster") and size > MAX_LINKAGE_ROWS:
                    continue
                given = {} if method == "cabosfv_c" else {"n_clusters": tables.GROUPS}
                yield from _on_one_and_all_threads(method, table, size, **given)


def cliffs() -> Lines:
    """Awkward tables, and how the cost grows from a tenth of their size."""
    for table, size in CLIFFS.items():
        for method in OURS:
            small, large = (measure(method, table, each) for each in (size // 10, size))
            yield large | {
                "time_growth": large["seconds"] / small["seconds"],
                "memory_growth": large["peak_mb"] / small["peak_mb"],
            }

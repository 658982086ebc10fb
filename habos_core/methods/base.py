"""Checks on the number of clusters, which the methods share."""

from habos_core.errors import InputError
from habos_core.methods.encoding.inputs import check_count


def check_cluster_counts(n_clusters: int | None, max_clusters: int | None) -> None:
    if n_clusters is not None:
        check_count("n_clusters", n_clusters, 1)
    if max_clusters is not None:
        check_count("max_clusters", max_clusters, 2)


def check_k(k: int, distinct_rows: int) -> None:
    check_count("k", k, 1)
    if k > distinct_rows:
        raise InputError(
            f"cannot form {k} clusters: the table has only {distinct_rows} distinct "
            f"row{'s' if distinct_rows > 1 else ''}"
        )

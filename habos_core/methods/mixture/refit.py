"""The search alone, for the refits that measure stability. It refines nothing and does not warn."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from habos_core.methods.encoding.inputs import Table
from habos_core.methods.labels import LEFT_OUT
from habos_core.methods.mixture.design.prepare import prepare
from habos_core.methods.mixture.model_selection import score_each_k
from habos_core.methods.mixture.refinement import carried_to, on_sample
from habos_core.methods.mixture.search import Search
from habos_core.methods.runtime.threads import one_blas_thread


def refit(
    X: Table,
    sample_weight: Any,
    candidates: Iterable[int],
    max_clusters: int,
    kinds: str | Mapping[Any, str] | None = None,
    response_style: str = "keep",
) -> tuple[int, dict[int, np.ndarray]]:
    """The best k of 1 and the `candidates` that the table identifies, and the labels at each.

    As in a fit, a k above `max_clusters` is fitted on its own, and not scored.
    """
    top = min(max(ks := sorted({1, *candidates})), max_clusters)
    with one_blas_thread():
        table, position, _, sample, *_ = prepare(
            X, sample_weight, kinds, response_style == "remove", max(ks)
        )
        search = Search(sample, top)
        best = score_each_k(search, [k for k in ks if k <= search.top]).idxmin()
        found = {k: on_sample(search, k)[0] for k in ks if k <= len(sample.rows)}
        labels = {k: carried_to(table, search.sample.held, found[k]).winners()[0] for k in found}
    return int(best), {k: np.append(labels[k], LEFT_OUT)[position] for k in labels}

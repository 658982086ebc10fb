"""k-prototypes: k-means on the numbers and k-modes on the nominal columns, in one cost."""

from typing import Any

import numpy as np
from kmodes.kprototypes import KPrototypes

from habos_core.methods.encoding.inputs import Table
from habos_core.study.methods.baselines.kmeans import kmeans
from habos_core.study.methods.baselines.kmodes import kmodes
from habos_core.study.methods.inputs import codes_and_scores


def kprototypes(
    X: Table, n_clusters: int, random_state: int = 0, n_init: int = 10, gamma: float | None = None
) -> Any:
    """Each start has Cao's modes, which are not random, beside random means.

    So a table without numbers gets one start.
    """
    codes, scores = codes_and_scores(X)
    if not scores.size:
        return kmodes(codes, n_clusters, random_state, init="Cao")
    if not codes.size:
        return kmeans(scores, n_clusters, random_state, n_init)
    both, nominal = np.hstack([codes, scores]), list(range(codes.shape[1]))
    generator = np.random.RandomState(random_state)

    def one_start() -> KPrototypes:
        model = KPrototypes(n_clusters, n_init=1, gamma=gamma, random_state=generator)
        try:
            return model.fit(both, categorical=nominal)
        except ValueError:
            # Its random centres often leave a cluster empty, and it gives up. Rows cannot.
            distinct = np.unique(both, axis=0, return_index=True)[1]
            rows = generator.permutation(distinct)[:n_clusters]
            model.set_params(n_clusters=len(rows), init=[scores[rows], codes[rows]])
            return model.fit(both, categorical=nominal)

    best = min((one_start() for _ in range(n_init)), key=lambda model: model.cost_)
    return best.predict(both, categorical=nominal)

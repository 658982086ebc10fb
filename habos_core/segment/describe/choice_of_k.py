"""What an analyst weighs in choosing k: each one's fit, clarity, smallest cluster and origin."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import entr

from habos_core.methods.runtime import progress
from habos_core.segment.describe.sample import Sample

RIVALS = 3
COLUMNS = [
    *("k", "score", "chosen", "log_likelihood", "parameters", "aic", "bic", "rows_scored"),
    *("entropy", "smallest_share", "stability", "splits"),
]


class EachK(NamedTuple):
    table: pd.DataFrame  # levels.csv, indexed by k too
    partitions: dict[int, np.ndarray]  # the sample's labels at each k
    flows: dict[int, sparse.coo_array]  # the share of rows from each cluster of k - 1 to each of k

    def rivals(self) -> list[int]:
        """The best-scoring k besides the chosen one, which the report can switch to."""
        return _rivals(self.table)


def describe_each_k(estimator: Any, scores: pd.Series, sample: Sample) -> EachK:
    chosen, shares = estimator.n_clusters_, sample.weights / sample.weights.sum()
    ks = sorted({*scores.index, chosen})
    table = pd.DataFrame({"k": ks, "score": scores.reindex(ks)}, index=ks).reindex(columns=COLUMNS)
    table["chosen"] = table["k"] == chosen
    rivals = _rivals(table)
    partitions, entropies = dict[int, np.ndarray](), dict[int, float]()
    cells = estimator._posterior.read(sample.features) if hasattr(estimator, "_posterior") else None
    for k in ks:
        progress.advance("Describing each k", len(partitions) / len(ks))
        if cells is not None:
            found = estimator._posterior_on_sample(k, converged=k in rivals).assign(cells)
            partitions[k], entropy = found.labels, shares @ entr(found.probabilities).sum(axis=1)
            entropies[k] = 1 - entropy / np.log(k) if k > 1 else np.nan
        else:
            partitions[k] = (estimator.labels_ if k == chosen else estimator.cut(k))[sample.rows]
    above = {1: np.zeros(len(shares), int)} | partitions
    flows = {
        k: sparse.csr_array((shares, (above[k - 1], partitions[k])), shape=(k - 1, k)).tocoo()
        for k in ks
        if k - 1 in above
    }
    smallest = {k: np.bincount(labels, shares, k).min() for k, labels in partitions.items()}
    table = table.assign(
        entropy=pd.Series(entropies, dtype=float),
        smallest_share=pd.Series(smallest),
        splits=pd.Series({k: _splits(flow) for k, flow in flows.items()}, dtype="str"),
    )
    if cells is not None:
        fit = estimator._fit_table().rename(columns={"rows": "rows_scored"})
        table = table.assign(**fit.astype({"parameters": "Int64"}))
    return EachK(table, partitions, flows)


def _rivals(table: pd.DataFrame) -> list[int]:
    others = table[~table["chosen"] & (table["k"] > 1)]
    return others["score"].replace(np.inf, np.nan).dropna().nsmallest(RIVALS).index.tolist()


def _splits(flow: sparse.coo_array) -> str:
    """Such as "0 into 1 + 2". A cluster descends from the one that gave it most of its rows."""
    largest_last = np.lexsort((-flow.row, flow.data, flow.col))
    parents = dict(zip(flow.col[largest_last], flow.row[largest_last], strict=True))
    families: dict[int, list[int]] = {}
    for child, parent in parents.items():
        families.setdefault(parent, []).append(child)
    return "; ".join(
        f"{parent} into {' + '.join(map(str, children))}"
        for parent, children in sorted(families.items())
        if len(children) > 1
    )

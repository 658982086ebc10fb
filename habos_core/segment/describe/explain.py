"""Everything that is worked out about a fitted partition."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from habos_core.methods.runtime import progress
from habos_core.segment.describe.choice_of_k import describe_each_k
from habos_core.segment.describe.comparisons import compare
from habos_core.segment.describe.key_questions import key_questions
from habos_core.segment.describe.profiles import profiles, scale_points
from habos_core.segment.describe.sample import Sample
from habos_core.segment.describe.stability import subsample_stability
from habos_core.segment.output.folder import PAGE_VERSION
from habos_core.segment.predict.baseline import Baseline
from habos_core.segment.report.charts import score_curve, split_diagram
from habos_core.segment.report.view import records, view
from habos_core.segment.settings import ClusterSettings
from habos_core.segment.weights import Weights
from habos_core.tables.schema.prepare import Prepared

MAX_K_IN_DIAGRAM = 12


class Explanation(NamedTuple):
    profiles: pd.DataFrame
    levels: pd.DataFrame
    summary: dict[str, Any]  # its part of summary.json
    page: dict[str, Any]  # report.json: what the page shows, so that names can change later
    baseline: Baseline | None  # for the model


def explain(
    estimator: Any, prepared: Prepared, weights: Weights, settings: ClusterSettings
) -> Explanation:
    labels, k, evidence = estimator.labels_, estimator.n_clusters_, weights.evidence
    kept_out = settings.kept_out(prepared)
    sample = Sample.of(replace(prepared, kept_out=kept_out), evidence)
    posterior = estimator._posterior if settings.has_model else None
    found = describe_each_k(estimator, _scores(estimator, prepared, evidence), sample)
    rivals = found.rivals() if k > 1 else []
    refit = settings.fitter(prepared)
    stability, by_k = subsample_stability(estimator, sample, found.partitions, rivals, refit)
    levels = found.table.assign(stability=by_k.drop(1, errors="ignore")).reset_index(drop=True)
    progress.advance("Explaining the clusters", 0)
    scales, weight = scale_points(prepared), prepared.weight
    profile = profiles(prepared, labels, weights.values, weights.are_counts)
    shares = _shares(labels, weights.values, k)
    levels.loc[levels["chosen"], "smallest_share"] = min(shares)  # the sample may miss a tiny one
    levels = levels.round({name: 6 for name in levels if name != "score"})
    views = {k: view(profile[profile["column"] != weight], shares, scales)}
    for rival in rivals:
        rows: Sample | None
        rows, partition, sizes = sample, found.partitions[rival], sample.weights
        if len(np.unique(partition)) < rival:  # the sample has missed a tiny cluster
            rows, partition, sizes = None, estimator.cut(rival), weights.values
        lines = profiles(prepared, partition, sizes, weights.are_counts, rows)
        views[rival] = view(
            lines[lines["column"] != weight], _shares(partition, sizes, rival), scales
        )
    questions = key_questions(sample, prepared.schema, found.partitions[k], posterior)
    summary = {
        "sizes": np.bincount(labels + 1, minlength=k + 1)[1:].tolist(),
        "shares": shares,
        "firmness": stability,
        "comparisons": compare(kept_out, labels, weights.values, weights.are_counts),
        "key_questions": questions,
    }
    page = {
        "version": PAGE_VERSION,
        "views": [views[each] for each in sorted(views)],
        "sampled_rows": len(sample.rows) if len(sample.rows) < sum(summary["sizes"]) else None,
        "levels": records(levels),
        "curve": score_curve(levels),
        "splits": split_diagram(found.flows, min(max(views) + 1, MAX_K_IN_DIAGRAM) * (k > 1)),
    }
    baseline = posterior and Baseline.of(
        prepared.schema, posterior, labels, weights, sample, questions
    )
    return Explanation(profile, levels, summary, page, baseline)


def _scores(estimator: Any, prepared: Prepared, weights: np.ndarray) -> pd.Series:
    """CABOSFV_C has one k only."""
    if hasattr(estimator, "scores_"):
        return estimator.scores_
    if (k := estimator.n_clusters_) == 1:
        return pd.Series(dtype=float)
    from habos_core.methods.validity.dissimilarity import cvisfd

    table, labels = prepared.features, estimator.labels_
    return pd.Series({k: cvisfd(table, labels, absent=estimator.absent, sample_weight=weights)})


def _shares(labels: np.ndarray, weights: np.ndarray, k: int) -> list[float]:
    sizes = np.bincount(labels + 1, None if weights.dtype == bool else weights, k + 1)[1:]
    return list((sizes / sizes.sum()).round(12).tolist())

"""`habos cluster`: from a user's file to a folder of results."""

import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from habos_core import __version__
from habos_core.cluster.habos_plus import HABOSPlus
from habos_core.io import files
from habos_core.io.options import Reading
from habos_core.io.read import read_source
from habos_core.io.source import Source
from habos_core.report.segment_page import closing_lines, segment_page
from habos_core.runtime import progress
from habos_core.runtime.validation import validated
from habos_core.schema.roles import Prepared, prepare
from habos_core.segment.console import say
from habos_core.segment.labels_file import labels_table
from habos_core.segment.model import SavedModel
from habos_core.segment.profiles import profiles
from habos_core.segment.score import agreement
from habos_core.segment.settings import ClusterSettings
from habos_core.segment.stability import firmness
from habos_core.validity.dissimilarity import cvisfd

SUMMARY_VERSION = 1
OUTPUTS = ["labels.csv", "profiles.csv", "levels.csv", "model.json", "report.html", "summary.json"]
HEAVY_MEAN_WEIGHT = 1.5


def cluster_file(file: Path, out: Path, options: dict[str, Any]) -> None:
    settings = validated(ClusterSettings, options, "wrong options")
    files.check_not_input([out / name for name in OUTPUTS], [file])
    with files.folder_lock(out):
        source = read_source(file, settings)
        prepared = prepare(source, settings, settings.weight_columns(source))
        model, weights = settings.estimator(prepared.features), settings.weights(source)
        say(*source.notes, *prepared.notes)
        summary = {
            "version": SUMMARY_VERSION,
            "written_by": f"habos {__version__}",
            "file": file.name,
            "sha256": files.sha256_of(file),
            "settings": settings.model_dump(mode="json"),
            "decisions": [*source.notes, *prepared.notes],
            "column_kinds": prepared.kinds,
            "bin_edges": prepared.edges,
        } | _fit(model, prepared, weights, settings)
        progress.advance("Writing the results", 0)
        profile, levels = (
            profiles(prepared, model.labels_, weights),
            _levels(model, prepared, weights),
        )
        texts = _labels_and_model(model, source, prepared, settings) | {
            "profiles.csv": files.csv_text(profile.round(6)),
            "levels.csv": files.csv_text(levels),
            "report.html": segment_page(summary, profile, levels),
        }
        summary["files"] = [name for name in OUTPUTS if name in {*texts, "summary.json"}]
        _replace_result(out, texts | {"summary.json": files.json_text(summary)})
    say("", *closing_lines(summary, profile), "", f"Report: {out / 'report.html'}")


def _fit(
    model: Any, prepared: Prepared, weights: np.ndarray, settings: ClusterSettings
) -> dict[str, Any]:
    """Fits the model, and returns what the summary says about it."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        labels = model.fit_predict(prepared.features, sample_weight=weights)
    cautions = [f"{each.message}." for each in caught if each.category is UserWarning]
    with warnings.catch_warnings(action="ignore"):
        firm = firmness(model, prepared.features, weights)
    if isinstance(model, HABOSPlus):
        if model.n_clusters_ > 1 and model.scores_.idxmin() == 1:
            cautions.append(
                "The data show no clusters. These exist only because --k asked for them."
            )
        if not settings.k and 1 < model.n_clusters_ == model.scores_.index[-1] < len(labels):
            cautions.append("This is the highest k that was tried. --max-clusters allows more.")
    if (mean := weights[weights > 0].mean()) > HEAVY_MEAN_WEIGHT:
        cautions.append(
            f"The mean weight is {mean:,.1f}, and a row counts as that many. If these are survey "
            "weights, use --scale-weights, or too many clusters may be found."
        )
    return {
        "rows": len(labels),
        "clustered_columns": len(prepared.names),
        "n_clusters": model.n_clusters_,
        "sizes": np.bincount(labels[labels >= 0]).tolist(),
        "shares": (np.bincount(labels + 1, weights)[1:] / weights.sum()).tolist(),
        "firmness": firm,
        "agreement_with_label": agreement(prepared.classes, labels),
        "warnings": cautions,
    }


def _levels(model: Any, prepared: Prepared, weights: np.ndarray) -> pd.DataFrame:
    """CABOSFV_C has one level only."""
    k = model.n_clusters_
    if hasattr(model, "scores_"):
        scores = model.scores_
    elif k > 1:
        table, absent = prepared.features, model.absent
        scores = pd.Series({k: cvisfd(table, model.labels_, absent=absent, sample_weight=weights)})
    else:
        scores = pd.Series(dtype=float)
    scores = scores.reindex(sorted({*scores.index, k}))
    return pd.DataFrame(
        {"k": scores.index, "score": scores.to_numpy(), "chosen": scores.index == k}
    )


def _labels_and_model(
    model: Any, source: Source, prepared: Prepared, settings: ClusterSettings
) -> dict[str, str]:
    texts, probabilities = {}, None
    if isinstance(model, HABOSPlus):
        probabilities = model._posterior.assign(prepared.features).probabilities
        # What gives cells their meaning carries over to new files; how a file was saved does not.
        kept = settings.model_dump(include={"missing", "keep_case", "decimal"})
        reading = Reading(header=source.has_header, **kept)
        saved = SavedModel.of(model._posterior, prepared, reading, source.matrix is not None)
        texts["model.json"] = files.json_text(saved.model_dump(exclude_defaults=True), indent=None)
    table = labels_table(source, prepared.of_kind("identifier"), model.labels_, probabilities)
    return texts | {"labels.csv": files.csv_text(table)}


def _replace_result(out: Path, texts: dict[str, str]) -> None:
    """An earlier result's model goes with it, as it would not match the new labels."""
    had_model = False
    with suppress(OSError, ValueError, LookupError, TypeError):
        had_model = "model.json" in files.read_json(out / "summary.json")["files"]
    files.write_texts({out / name: text for name, text in texts.items()})
    if had_model and "model.json" not in texts:
        (out / "model.json").unlink(missing_ok=True)

"""From a user's table to explained clusters."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from warnings import catch_warnings

import pandas as pd

from habos_core import __version__
from habos_core.notices import Notice, notice_of, printed, warn
from habos_core.segment.clustering import Clustering
from habos_core.segment.describe.comparisons import agreement
from habos_core.segment.describe.explain import explain
from habos_core.segment.model import Model
from habos_core.segment.model_json import ModelFile, StoredPosterior
from habos_core.segment.output.folder import MAX_PROFILE_LINES_IN_WORKBOOK, reserved, result_files
from habos_core.segment.output.labels import assigned_blocks, index_of_rows, plain_blocks
from habos_core.segment.output.original_rows import original_rows, rows_left_out
from habos_core.segment.output.ownership import SUMMARY, is_of_a_result
from habos_core.segment.settings import SUMMARY_VERSION, ClusterSettings
from habos_core.tables.files.parquet import parquet_files
from habos_core.tables.files.read import Input
from habos_core.tables.files.writing import as_input_error, sha256_of


@dataclass(frozen=True)
class BetterK(Notice):
    k: int

    def __str__(self) -> str:
        return f"The best score is that of k = {self.k}."


class OnlyAsAsked(Notice):
    is_warning = True

    def __str__(self) -> str:
        return "The data show no clusters. These exist only because --k asked for them."


class ProfilesLeftOut(Notice):
    def __str__(self) -> str:
        return "segments.xlsx shows the most telling columns only. profiles.csv has all."


def cluster_table(source: Input, **options: Any) -> Clustering:
    """Read a table, cluster its rows and explain the clusters, as `habos cluster` does.

    Parameters
    ----------
    source : path or DataFrame
    **options
        Those of `habos cluster`, spelt as under `settings` in summary.json: `k=3`,
        `ignore=["age"]`, `weight="w"`, `method="habos"`, `codebook="codebook.csv"` and so on.
        `options="file.yaml"` takes the rest from a file.

    Returns
    -------
    Clustering

    Examples
    --------
    >>> import pandas as pd
    >>> from habos_core import cluster_table
    >>> says, eats = ["woof"] * 30 + ["meow"] * 10, ["bones"] * 30 + ["fish"] * 10
    >>> result = cluster_table(pd.DataFrame({"says": says, "eats": eats}))
    >>> result.summary["sizes"]
    [30, 10]
    >>> result.profiles.query("cluster == 1 and share == 1").value.tolist()
    ['meow', 'fish']
    """
    result, warnings = read_and_cluster(source, ClusterSettings.of(options))
    for warning in warnings:
        warn(warning)
    return result


def cluster_into_folder(
    file: Path, folder: Path, options: dict[str, Any], force: bool, tell: Callable[..., None]
) -> Clustering:
    """Whatever is in the way is refused before any work. `tell` gets the notices."""
    settings, inputs = ClusterSettings.of(options), [file]
    inputs += [Path(settings.codebook)] if settings.codebook else []
    # A run may be repeated in place from its own summary.json, which keeps the options.
    path = options.get("options")
    if path and not (Path(path).name == SUMMARY and is_of_a_result(Path(path))):
        inputs.append(Path(path))
    with reserved(folder, result_files(settings.has_model), force, inputs):
        result, _ = read_and_cluster(file, settings, tell)
        tell(*result._write(folder))
    return result


def read_and_cluster(
    source: Input, settings: ClusterSettings, on_read: Callable[..., None] | None = None
) -> tuple[Clustering, list[Notice]]:
    """The result, and its warnings. `on_read` gets the decisions before the fit."""
    prepared = settings.prepare(source)
    if settings.codebook:  # it may name these two, and the summary is read for them
        settings = settings.model_copy(update={"label": prepared.label, "weight": prepared.weight})
    fit, weights = settings.fitter(prepared), settings.weights(prepared)
    unanswered = int((~settings.answered(prepared)).sum())
    decisions = settings.decisions(prepared, weights)
    if on_read:
        on_read(*decisions)
    is_frame = isinstance(source, pd.DataFrame)
    origin = index_of_rows(source, prepared.rows) if is_frame else Path(source).absolute()
    with (
        ThreadPoolExecutor(1) as meanwhile,
        catch_warnings(record=True, action="always", category=UserWarning) as caught,
    ):
        sha256 = None if is_frame else meanwhile.submit(_sha256, origin)
        is_plain = prepared.weights is None and not unanswered
        estimator = fit(prepared.features, None if is_plain else weights.evidence)
        found = explain(estimator, prepared, weights, settings)
    warned = filter(None, map(notice_of, caught))
    warnings = [*prepared.warnings, *{str(each): each for each in warned}.values()]
    notices: list[Notice] = []
    if (
        settings.has_model
        and settings.k
        and (best := int(estimator.scores_.idxmin())) != settings.k
    ):
        if best == 1:
            warnings.append(OnlyAsAsked())
        # Where the highest k that was scored is the best, one above it may be better still.
        if best > 1 and not best == estimator.scores_.index[-1] < settings.k:
            notices.append(BetterK(best))
    if no_rows := rows_left_out(prepared, settings.workbook_rows):
        notices.append(no_rows)
    if len(found.profiles) > MAX_PROFILE_LINES_IN_WORKBOOK:
        notices.append(ProfilesLeftOut())
    model, blocks = None, partial(plain_blocks, prepared, estimator.labels_)
    if settings.has_model:
        stored = StoredPosterior.of(estimator._posterior, len(prepared.names))
        model = Model(ModelFile.of(prepared.schema, stored, found.baseline))
        blocks = partial(
            assigned_blocks, prepared, model._posterior, weights.values > 0, settings.probabilities
        )
    summary = {
        "version": SUMMARY_VERSION,
        "written_by": f"habos {__version__}",
        "file": None if is_frame else origin.name,
        "sha256": sha256.result() if sha256 else None,
        "settings": settings.model_dump(mode="json"),
        "decisions": [*map(printed, decisions)],
        "column_kinds": prepared.schema.column_kinds,
        "bin_edges": prepared.schema.bin_edges,
        "questions": prepared.schema.questions,
        "rows": len(prepared.rows),
        "rows_without_answers": unanswered,
        "weights": weights.summary(),
        "clustered_columns": len(prepared.names),
        "n_clusters": estimator.n_clusters_,
        "structure": getattr(estimator, "structure_", None),
        "names": None,
        **found.summary,
        "agreement_with_label": agreement(prepared.classes, estimator.labels_),
        "warnings": [f"{str(warning).rstrip('.')}." for warning in warnings],
        "notices": [*map(str, notices)],
        "files": result_files(settings.has_model),
    }
    rows = None if no_rows else partial(original_rows, prepared)
    result = Clustering(
        found.profiles, found.levels, summary, model, found.page, blocks, rows, origin
    )
    return result, [each for each in decisions if each.is_warning] + warnings


def _sha256(path: Path) -> str:
    """Of a folder, the hash of its files' hashes."""
    with as_input_error("read", path):
        if not path.is_dir():
            return sha256_of(path)
        return hashlib.sha256("".join(map(sha256_of, parquet_files(path))).encode()).hexdigest()

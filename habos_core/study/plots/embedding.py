"""A t-SNE map of a data set, with a panel for its classes and one for each method's clusters."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.manifold import TSNE
from sklearn.metrics import pairwise_distances

from habos_core.study.cluster import RUN_KEY, run_key
from habos_core.study.jobs.label_store import Labels
from habos_core.study.jobs.table_store import load_table
from habos_core.study.methods.inputs import as_input, in_order
from habos_core.study.plots import parts, style
from habos_core.study.results import Results, at_first_k
from habos_core.study.writeup.tables import number

MAX_ROWS = 1000
PERPLEXITY = 30
MAX_COLOURED = 30  # the smaller clusters past so many are grey


def embedding_table(results: Results) -> pd.DataFrame:
    """A line for each panel and row. `colour` is the class that the row's cluster is matched to."""
    data = f"{results['root']}/{results['store'][results['dataset']]['data']}"
    table, classes = load_table(f"{data}table.npz"), np.load(f"{data}classes.npy")
    rows = np.sort(np.random.default_rng(0).permutation(len(classes))[:MAX_ROWS])
    X = as_input(in_order(table, rows), "numeric")
    distances = pairwise_distances(X.astype(float) if sparse.issparse(X) else X)
    perplexity = min(PERPLEXITY, (len(rows) - 1) / 3)
    tsne = TSNE(perplexity=perplexity, metric="precomputed", init="random", random_state=0)
    x, y = tsne.fit_transform(distances).astype(float).round(4).T
    points = pd.DataFrame({"dataset": results["dataset"], "row": rows, "x": x, "y": y})
    partitions = [("", "Classes", classes)] * bool(classes.max() >= 0) + [*_first_runs(results)]
    panels = [
        points.assign(
            method=method,
            panel=title,
            label=labels[rows],
            colour=_matched(labels, partitions[0][2])[rows],
        )
        for method, title, labels in partitions
    ]
    return pd.concat(panels or [points.head(0)], ignore_index=True)


def _first_runs(results: Results) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each method's first run that finished, at the setting that it is ranked with."""
    dataset, metric = results["dataset"], results["metric"]
    lines, runs = (x[x["dataset"] == dataset] for x in (at_first_k(results), results["runs"]))
    setting = ["method", "encoding", "params", "k_mode"]
    runs = lines[[*setting, "short_title"]].merge(runs[runs["status"] == "ok"])
    for run in runs.drop_duplicates("method").to_dict("records"):
        path = f"{results['root']}/{results['store'][dataset]['fits'][run['method']]}"
        stored = {run_key(x): labels for x, labels in Labels.load(path).without_levels()}
        score = f": {results['metric_title']} {number(run[metric], 2)}" * pd.notna(run[metric])
        yield run["method"], run["short_title"] + score, stored[tuple(run[x] for x in RUN_KEY)]


def _matched(labels: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Numbers the clusters after the classes that they overlap most. Others follow, by size."""
    overlap = pd.crosstab(labels, classes).drop(index=-1, columns=-1, errors="ignore")
    clusters, matches = linear_sum_assignment(overlap, maximize=True)
    numbers = dict(zip(overlap.index[clusters], overlap.columns[matches], strict=True)) | {-1: -1}
    others = [each for each in pd.Series(labels).value_counts().index if each not in numbers]
    numbers |= {each: place for place, each in enumerate(others, int(classes.max()) + 1)}
    return np.asarray(pd.Series(labels).map(numbers))


def draw_embedding(table: pd.DataFrame, results: Results) -> Figure:
    figure, panels = parts.panels(table, "panel", results, 1.45, 1.25)
    size = float(np.interp(table["row"].nunique(), [100, MAX_ROWS], [3.2, 1.6]))
    for ax, part in panels:
        colours = part["colour"].where(part["colour"] < MAX_COLOURED, -1)
        for colour, points in part.groupby(colours):
            marks: Any = style.marks_at(colour) if colour >= 0 else {"color": "0.8", "marker": "."}
            parts.line(ax, points, "x", "y", linestyle="", ms=size, mew=0, **marks)
        ax.set(xticks=[], yticks=[])
    return parts.finish(figure, table["dataset"].iloc[0])

"""The numbers behind the two figures that fit a small table of their own."""

import warnings
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform
from sklearn.decomposition import PCA
from sklearn.manifold import smacof

from habos_core.methods.encoding.absent import encode
from habos_core.methods.habos import HABOS
from habos_core.methods.validity.dissimilarity import compactness, cvisfd, cvisfd_parts, sfd
from habos_core.study.datasets.catalogue import bundled_file
from habos_core.study.jobs.table_store import load_table
from habos_core.study.methods.inputs import as_input, in_order

MAX_LEAVES = 150

# Rows of zoo. The two panels differ in cluster 1 alone.
FISH = ["bass", "carp", "dogfish", "haddock", "stingray"]
CRAWLERS = ["frog.1", "newt", "toad", "tuatara", "slowworm"]
PANELS = {
    "a": [["aardvark", "antelope", "fruitbat", "gorilla", "platypus"], FISH, CRAWLERS],
    "b": [["aardvark", "antelope", "boar", "hare", "mole"], FISH, CRAWLERS],
}


def dendrogram_table(results: dict[str, Any]) -> pd.DataFrame:
    """The nodes of HABOS's tree of the smallest data set, or of a sample of it."""
    about = results["datasets"].sort_values("rows", kind="stable").iloc[0]
    data = f"{results['root']}/{results['store'][about['dataset']]['data']}"
    table = as_input(load_table(f"{data}table.npz"), "categories")
    rows = np.random.default_rng(0).permutation(about["rows"])[:MAX_LEAVES]
    absent = results["encodings"][0] if isinstance(table, pd.DataFrame) else "zero"
    with warnings.catch_warnings(action="ignore"):
        model = HABOS(max_clusters=results["max_clusters"], absent=absent).fit(
            in_order(table, rows)
        )
    leaves, clusters = [[leaf] for leaf in range(len(rows))], list(model.labels_)
    for left, right in model.children_:
        leaves.append(leaves[left] + leaves[right])
        clusters.append(clusters[left] if clusters[left] == clusters[right] else None)
    position = list(np.argsort(leaves[-1]).astype(float))
    for left, right in model.children_:
        position.append((position[left] + position[right]) / 2)
    nodes = pd.DataFrame(model.children_, range(len(rows), len(leaves)), ["left", "right"], "Int64")
    known = pd.Series(np.load(f"{data}classes.npy")[rows], dtype=float)
    nodes = nodes.reindex(range(len(leaves))).assign(
        dataset=about["dataset"],
        sfd=np.r_[np.zeros(len(rows)), model.distances_],
        position=position,
        cluster=pd.array(clusters, "Int64"),
        **{"class": known.where(known >= 0)},
        rows=about["rows"],
    )
    return nodes.rename_axis("node").reset_index()


def after_figure_1_table(_results: dict[str, Any]) -> pd.DataFrame:
    """Each animal's place on the page, and the parts of CVISFD for its cluster."""
    zoo = pd.read_csv(bundled_file("zoo"), index_col="animal").drop(columns="class")
    animals = np.unique(list(PANELS.values()))
    apart = [sfd(np.array(pair)) for pair in combinations(zoo.loc[animals].to_numpy(int), 2)]
    distances = pd.DataFrame(squareform(apart), animals, animals)
    # Metric scaling, of both panels at once so that shared animals stay in place.
    places = smacof(distances, init=PCA(2).fit_transform(distances), n_init=1, eps=1e-6)[0]
    page, panels = pd.DataFrame(places, animals, ["x", "y"]).round(6), []
    for panel, clusters in PANELS.items():
        names, labels = np.ravel(clusters), np.repeat([0, 1, 2], 5)
        table = zoo.loc[names]
        items, weights = encode(table, "zero", drop_constant=False)
        _, sfds, sizes, seps = cvisfd_parts(items, labels, weights)
        pairs = product(names[labels == 1], names[labels != 1])
        closest = min(pairs, key=lambda pair: distances.loc[pair])
        points = pd.DataFrame({"panel": panel, "animal": names, "cluster": labels + 1})
        panels.append(
            points.join(page, "animal").assign(
                sfd=sfds[labels],
                com=compactness(sfds / sizes)[labels],
                sep=seps[labels],
                in_sep_2=np.isin(names, closest),
                cvisfd=cvisfd(table, labels, drop_constant=False),
            )
        )
    return pd.concat(panels, ignore_index=True)

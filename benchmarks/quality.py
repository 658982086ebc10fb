"""How well HABOS+ finds known clusters.

python -m benchmarks.quality [tables] [surveys] [structure] [noise]

The public tables come from the catalogue, so `HABOS_MIRROR` may name a folder that holds them.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as ari

from habos_core import HABOSPlus
from habos_core.study.datasets.catalogue import catalogue
from habos_core.study.datasets.dataset import load
from habos_core.study.datasets.kinds import KINDS, kinds_of
from habos_core.study.datasets.planted import Planted
from habos_core.study.writeup.tables import markdown

FIRST = [
    *("soybean-small", "soybean-large", "zoo", "votes"),
    *("breast-cancer-wisconsin", "mushroom", "dermatology", "splice"),
]
SEEDS = range(5)
SIZES = [(300, 12), (900, 20), (3000, 30)]


def halves() -> dict[str, list[str]]:
    """The eight first tables, and the later ones split by name, in turn, within each kind."""
    later = [
        name
        for name, entry in sorted(catalogue().items())
        if "url" in entry and not (entry.get("battery") or entry.get("control"))
    ]
    by_kind = [[name for name in later if catalogue()[name]["kind"] == kind] for kind in KINDS]
    return {
        "first": FIRST,
        "tuning": [name for names in by_kind for name in names[::2]],
        "held out": [name for names in by_kind for name in names[1::2]],
    }


@cache
def labelled(name: str) -> tuple[pd.DataFrame, np.ndarray]:
    table = load(name)
    return table.drop(columns="class"), pd.factorize(table["class"])[0]


def table_scores(name: str) -> dict[str, float]:
    table, classes = labelled(name)
    model = HABOSPlus(kinds=kinds_of(table)).fit(table)
    given = model.cut(classes.max() + 1)
    return {"k given": ari(classes, given), "k chosen": ari(classes, model.labels_)}


def tables() -> pd.DataFrame:
    """Mean ARI on public tables, told each column's kind."""
    lines = pd.DataFrame(
        {"half": half, "kind": catalogue()[name]["kind"]} | table_scores(name)
        for half, names in halves().items()
        for name in names
    )
    later = lines[lines["half"] != "first"]
    groups = [*lines.groupby("half"), *later.groupby("kind"), ("both halves", later)]
    return pd.DataFrame(
        {"tables": name, "count": len(own), **own[["k given", "k chosen"]].mean()}
        for name, own in groups
    )


def surveys() -> pd.DataFrame:
    """Mean ARI with k chosen, beside a k-means that is told k; on `halo`, with centred rows."""
    lines = []
    for survey, (rows, items), seed in product(("plain", "styles", "halo", "camps"), SIZES, SEEDS):
        recipe = Planted.model_validate(
            {"survey": survey, "rows": rows, "columns": items, "seed": seed}
        )
        table, groups = recipe.draw()
        answers, is_halo = table.to_numpy(float), survey == "halo"
        answers = answers - is_halo * answers.mean(axis=1, keepdims=True)
        model = HABOSPlus(response_style="remove" if is_halo else "keep").fit(table)
        rival = KMeans(recipe.k, n_init=10, random_state=0).fit_predict(answers)
        scores = {"HABOS+": ari(groups, model.labels_), "k-means": ari(groups, rival)}
        lines.append({"survey": survey, "rows": rows, "items": items} | scores)
    means = pd.DataFrame(lines).groupby(["survey", "rows", "items"], sort=False).mean()
    return means.assign(ratio=means["HABOS+"] / means["k-means"]).reset_index()


def structure() -> pd.DataFrame:
    """The share of planted tables that get each verdict."""
    measured = {"columns": 0, "measurements": 6}
    recipes: dict[str, dict[str, Any]] = {
        "survey of one trait": {"survey": "continuum"},
        "survey of two traits": {"survey": "continuum", "traits": 2},
        "measurements of one trait": measured | {"k": 1, "correlation": 0.7},
        "nominal columns of one trait": {"columns": 6, "k": 1, "noise": 1, "correlation": 0.7},
        "camps": {"survey": "camps"},
        "groups in a survey": {"survey": "plain", "noise": 0.5},
        "groups in nominal columns": {"noise": 0.5},
        "groups in measurements": measured,
        "groups in correlated measurements": measured | {"correlation": 0.7},
    }
    lines = [
        (name, _fit({"rows": rows, "columns": items, "seed": seed} | recipe).structure_)
        for (name, recipe), (rows, items), seed in product(recipes.items(), SIZES, SEEDS)
    ]
    planted, verdict = zip(*lines, strict=True)
    shares = pd.crosstab(pd.Series(planted, name="planted"), np.array(verdict), normalize="index")
    return shares.loc[list(recipes)].reset_index()


def _fit(recipe: dict[str, Any]) -> HABOSPlus:
    return HABOSPlus().fit(Planted(**recipe).typed().drop(columns="class"))


NOISES: dict[str, Callable[[np.random.Generator, tuple[int, int]], tuple[np.ndarray, str]]] = {
    "nominal": lambda rng, shape: (rng.integers(4, size=shape), "nominal"),
    "ordinal": lambda rng, shape: (rng.binomial(4, 0.4, shape), "ordinal"),
    "normal": lambda rng, shape: (rng.normal(size=shape), "measurement"),
    "uniform": lambda rng, shape: (rng.random(shape), "measurement"),
    "skewed": lambda rng, shape: (rng.lognormal(size=shape), "measurement"),
    "heavy-tailed": lambda rng, shape: (rng.standard_t(2, shape), "measurement"),
    "counts": lambda rng, shape: (rng.poisson(1.5, shape), "measurement"),
}


def noise() -> pd.DataFrame:
    """The share of tables of independent columns that come back as one cluster."""

    def verdicts(name: str) -> Iterator[bool]:
        for shape, seed in product([(30, 100), (60, 4), (200, 30), (2000, 2), (1000, 8)], SEEDS):
            table, kind = NOISES[name](np.random.default_rng(seed), shape)
            yield HABOSPlus(kinds=kind).fit(table).n_clusters_ == 1

    return pd.DataFrame({"columns": name, "k = 1": np.mean([*verdicts(name)])} for name in NOISES)


PARTS = {part.__name__: part for part in (tables, surveys, structure, noise)}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for part in sys.argv[1:] or PARTS:
        print(f"{PARTS[part].__doc__}\n\n{markdown(PARTS[part]())}\n", flush=True)

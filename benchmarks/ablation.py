"""What each part of HABOS+ contributes: the mean ARI on public tables, with that part taken out.

python -m benchmarks.ablation [all]

`all` adds the parts that every table must be fitted again for, which takes about ten times as long.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score as ari

from benchmarks.quality import halves, labelled
from habos_core import HABOSPlus
from habos_core.methods.mixture import model_selection, search
from habos_core.methods.mixture.design import encode, prepare, scaling, standardise
from habos_core.methods.mixture.emissions import nominal
from habos_core.study.datasets.kinds import kinds_of
from habos_core.study.writeup.tables import markdown


def _uncorrelated(*arguments: Any) -> Any:
    numbers = standardise.to_numbers(*arguments)
    return numbers._replace(is_correlated=np.zeros(numbers.width, bool))


def _random_points(table: Any) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((len(table), 24))


def _has_ratings(fit: HABOSPlus, _: pd.DataFrame) -> bool:
    return bool(fit._posterior.standardiser and fit._posterior.standardiser.ratings)


def _left_a_column_out(fit: HABOSPlus, table: pd.DataFrame) -> bool:
    return fit._table.width < (table.nunique() > 1).sum()


OF_THE_CHOICE: dict[str, Any] = {
    "HABOS+": patch.dict({}),
    "no penalty of k": patch.object(model_selection, "POWER_OF_K", 0),
    "no penalty of entropy": patch.object(model_selection, "WEIGHT_OF_ENTROPY", 0),
    "always the evidence alone": patch.object(model_selection, "_model_fits", lambda *_: True),
    "always the penalties": patch.object(model_selection, "_model_fits", lambda *_: False),
}
# With each, whether it can change a table's fit.
OF_SOME_TABLES: dict[str, tuple[Any, Callable[[HABOSPlus, pd.DataFrame], bool]]] = {
    "tied columns all count": (
        patch.object(prepare, "tied_families", lambda *_: []),
        _left_a_column_out,
    ),
    "batteries stay ordinal": (patch.object(prepare, "fit_ratings", lambda *_: None), _has_ratings),
}
OF_ALL_TABLES = {
    "no common factors": patch.object(encode, "to_numbers", _uncorrelated),
    "no logarithm of skewed columns": patch.object(scaling, "MAX_SKEWNESS", np.inf),
    "no shrinkage of nominal columns": patch.object(nominal, "CONCENTRATIONS", np.ones(1)),
    "a random start, not the tree": patch.object(search, "principal_components", _random_points),
    "no floor from tied values": patch.object(standardise, "_variance_in_ties", lambda *_: 0.0),
    "factors even where they leave no gain": patch.object(
        search.Search, "fit_at", search.Search._fit_at
    ),
    "outliers may be a cluster": patch.object(search, "FEW_ROWS", 1),
    "no further trees": patch.object(search, "other_views", lambda _: []),
    "no merging from above": patch.object(search.Search, "_or_merged_from_above", lambda _, f: f),
}


def _scores(name: str, variants: dict[str, Any]) -> Iterator[tuple[str, float, float]]:
    """Each variant's ARI with k given and chosen."""
    table, classes = labelled(name)
    fit, k = HABOSPlus(kinds=kinds_of(table)).fit(table), int(classes.max()) + 1
    at = cache(lambda k: ari(classes, fit.cut(k)))
    for variant, change in OF_THE_CHOICE.items():
        with change:
            best = int(
                model_selection.score_each_k(fit._searched(), list(fit.scores_.index)).idxmin()
            )
        yield variant, at(k), at(best)
    for variant, (change, can_matter) in variants.items():
        with change:
            again = HABOSPlus(kinds=kinds_of(table)).fit(table) if can_matter(fit, table) else fit
            given = at(k) if again is fit else ari(classes, again.cut(k))
        yield variant, given, ari(classes, again.labels_)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    slow = {name: (change, lambda *_: True) for name, change in OF_ALL_TABLES.items()}
    wanted = OF_SOME_TABLES | (slow if "all" in sys.argv else {})
    lines = pd.DataFrame(
        [
            (half, *line)
            for half, names in halves().items()
            for n in names
            for line in _scores(n, wanted)
        ],
        columns=["half", "variant", "given", "chosen"],
    )
    means = lines.groupby(["variant", "half"], sort=False).mean().map("{:.3f}".format)
    cells = (means["given"] + " / " + means["chosen"]).unstack(sort=False)
    print(markdown(cells.reset_index()))

"""The columns of runs.csv, and the indices among them."""

from math import inf
from typing import Any

from habos_core.methods.encoding.names import ENCODINGS
from habos_core.methods.validity.external import TITLES
from habos_core.methods.validity.internal import INDICES

RUN = ["dataset", "encoding", "method", "params", "k_mode", "order", "seed", "status", "reason"]
_FIRST = ["true_k", "n_clusters", *list(TITLES)[:5], "cvisfd", "seconds"]
SCORES = list(dict.fromkeys([*_FIRST, *TITLES, *INDICES, "cpu_seconds", "peak_mb"]))
RESERVED = {*RUN, *SCORES, "partition", "is_level", *(f"cvisfd_{name}" for name in ENCODINGS)}
# These would clash in the names of tables, and in the column `selection`.
RESERVED |= {"chosen", "given", "grid", "hindsight", "fewest_clusters"}
SPELLINGS = {"db_star": "DB*", "kmodes_cost": "k-modes cost"}
SPELLINGS |= {name: name.upper() for name in ("cvisfd", "cubage", "bic", "icl")}


def built_in_indices(external: bool) -> dict[str, str]:
    """Each with the way that is better."""
    if external:
        return dict.fromkeys(TITLES, "higher")
    return {"cvisfd": "lower"} | {name: index.direction for name, index in INDICES.items()}


def limits(metric: str) -> tuple[float, float]:
    """The least and the greatest value of an external index. Those of a user's are unknown."""
    if metric not in TITLES:
        return -inf, inf
    return {"ari": -0.5, "ami": -inf}.get(metric, 0.0), 1.0


def built_in_titles() -> dict[str, str]:
    return {name: name.replace("_", " ") for name in INDICES} | SPELLINGS | TITLES


def signs(indices: list[dict[str, Any]]) -> dict[str, int]:
    """For every index, with the user's: the factor that makes higher better."""
    users = {index["name"]: index["direction"] for index in indices}
    directions = built_in_indices(True) | built_in_indices(False) | users
    return {name: 1 if way == "higher" else -1 for name, way in directions.items()}

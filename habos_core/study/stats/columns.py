"""The columns of runs.csv."""

from habos_core.encoding.names import ENCODINGS
from habos_core.validity.external import TITLES
from habos_core.validity.internal import INDICES

RUN = ["dataset", "encoding", "method", "params", "k_mode", "order", "seed", "status", "reason"]
_FIRST = ["true_k", "n_clusters", *list(TITLES)[:5], "cvisfd", "seconds"]
SCORES = list(dict.fromkeys([*_FIRST, *TITLES, *INDICES]))
RESERVED = {*RUN, *SCORES, "partition", "is_level", *(f"cvisfd_{name}" for name in ENCODINGS)}

"""Under which of its parameters a method is told the number of clusters, k."""

import re
from collections.abc import Collection
from typing import Any

from habos_core.errors import InputError

PLACEHOLDER = "{n_clusters}"  # as a value in `params`, it hands k over under that name
ANY_KEYWORD = "**"  # stands for **kwargs among the names of a method's parameters
# Compared in lower case and without underscores.
USUAL_NAME = re.compile(
    r"k|clusters|centers|clusters?(num|number|count)"
    r"|(n|nb|no|num|number)(of)?(clust|clusters?|components?|class|classes|groups|centers|centroids)"
)


def aliases(params: dict[str, Any]) -> list[str]:
    """The parameters that the config fills with k."""
    return [name for name, value in params.items() if value == PLACEHOLDER]


def receivers(takes: Collection[str], params: dict[str, Any]) -> list[str]:
    """All parameters that get k. `takes` names those of the method's signature."""
    return aliases(params) + (["n_clusters"] if "n_clusters" in takes else [])


def has_usual_name(parameter: str) -> bool:
    return bool(USUAL_NAME.fullmatch(parameter.lower().replace("_", "")))


def check_gets_k(method: str, takes: Collection[str], params: dict[str, Any]) -> None:
    """A method that ran at its own default k would be reported as having chosen it."""
    if receivers(takes, params) or any(has_usual_name(x) and params[x] for x in params):
        return
    if unset := [name for name in takes if has_usual_name(name) and name not in params]:
        name, cause = unset[0], f"its parameter {unset[0]} is not set"
    elif ANY_KEYWORD in takes:
        name, cause = "n_clusters", "it takes **kwargs, which do not show what it calls k"
    else:
        return
    raise InputError(
        f"method {method!r} would not be told the number of clusters, as {cause}. "
        f"To tell it, add this line to its entry, with the name that it has for k:\n"
        f'    params: {{{name}: "{PLACEHOLDER}"}}\n'
        "If it chooses the number of clusters itself, add this line instead:\n"
        "    k: chosen"
    )

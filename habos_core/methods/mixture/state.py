"""A fitted HABOSPlus as plain state for pickles: arrays, lists and dicts, and no class of ours."""

from dataclasses import fields, is_dataclass
from typing import Any

import pandas as pd

from habos_core.errors import is_older
from habos_core.methods.encoding.items import Items
from habos_core.methods.mixture.design.matrix import DesignMatrix, Numbers
from habos_core.methods.mixture.design.ratings import Ratings
from habos_core.methods.mixture.design.scaling import Scaling
from habos_core.methods.mixture.normal import Normal, Standardiser
from habos_core.methods.mixture.posterior import Posterior

PICKLE_VERSION = 4
State = dict[str, Any]


def stored(state: State) -> State:
    if "_table" in state:
        state = state | {name: plain(state[name]) for name in ("_table", "_posterior", "_scores")}
        state |= {"_search": None, "_answers": None}
    return state | {"_format_version": PICKLE_VERSION}


def restored(state: State) -> State:
    if is_older(version := state.pop("_format_version", 1), PICKLE_VERSION, "HABOSPlus"):
        from habos_core.migrations.estimators import habos_plus_state

        state = habos_plus_state(state, version)
    if "_table" not in state:
        return state
    scores = state["_scores"] and pd.Series(state["_scores"], name="score").rename_axis("k")
    table, posterior = design_matrix(state["_table"]), _posterior(state["_posterior"])
    return state | {"_table": table, "_posterior": posterior, "_scores": scores}


def plain(value: Any) -> Any:
    """A dataclass becomes a dict of its fields, and a named tuple a list of them."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, dict | pd.Series):
        return {key: plain(each) for key, each in value.items()}
    return [*map(plain, value)] if isinstance(value, tuple) else value


def design_matrix(state: State) -> DesignMatrix:
    parts: State = {"items": Items(**state["items"]), "numbers": Numbers(*state["numbers"])}
    return DesignMatrix(**state | parts)


def _posterior(state: State) -> Posterior:
    if not state.get("normal"):
        return Posterior(**state)
    scalings, ratings = state["standardiser"]
    measurements = {column: Scaling(*each) for column, each in scalings.items()}
    standardiser = Standardiser(measurements, ratings and Ratings(*ratings))
    parts: State = {"standardiser": standardiser, "normal": Normal(*state["normal"])}
    return Posterior(**state | parts)

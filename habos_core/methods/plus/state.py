"""A fit as plain state for pickles: arrays, lists and dicts, and no class of ours."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.encoding.items import Items
from habos_core.methods.labels import with_left_out_rows
from habos_core.methods.plus.fit import Fit
from habos_core.methods.plus.normal import Normal, Standardiser
from habos_core.methods.plus.posterior import Posterior
from habos_core.methods.plus.ratings import Ratings
from habos_core.methods.plus.scaling import Scaling
from habos_core.methods.plus.table import EncodedTable, Numbers

PICKLE_VERSION = 3  # version 1 did not state its number
MADE_ANEW = ("sample", "search", "standardiser", "_answers")
State = dict[str, Any]


def stored(state: State) -> State:
    """An estimator's attributes, with its fit made plain."""
    if fit := state.get("_fit"):
        kept = {name: value for name, value in vars(fit).items() if name not in MADE_ANEW}
        state = state | {"_fit": _plain(kept)}
    return state | {"_format_version": PICKLE_VERSION}


def restored(state: State) -> State:
    if (version := state.pop("_format_version", 1)) > PICKLE_VERSION:
        raise InputError(f"this HABOSPlus was pickled by a newer habos, in format {version}")
    if version == 1:
        state = _version_2_from_1(state)
    if version <= 2:
        state = _version_3_from_2(state)
    return state | {"_fit": _fit(state["_fit"])} if "_fit" in state else state


def _plain(value: Any) -> Any:
    """A dataclass becomes a dict of its fields, and a named tuple a list of them."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, dict | pd.Series):
        return {key: _plain(each) for key, each in value.items()}
    return [*map(_plain, value)] if isinstance(value, tuple) else value


def _fit(state: State) -> Fit:
    fit = object.__new__(Fit)
    vars(fit).update(state, table=_table(state["table"]), posterior=_posterior(state["posterior"]))
    fit.standardiser = fit.posterior.standardiser
    if "scores_" in state:
        fit.scores_ = pd.Series(state["scores_"], name="score").rename_axis("k")
        # Earlier fits added a small, distinct cluster without a score for it.
        if vars(fit).pop("is_k_chosen", False) and fit.n_clusters_ > fit.scores_.idxmin():
            vars(fit).setdefault("structure_", "groups")
    if state.get("stored_fits"):
        table, held, memberships = state["stored_fits"]
        fit.stored_fits = _table(table), held, memberships
    return fit


def _table(state: State) -> EncodedTable:
    parts: State = {"items": Items(**state["items"]), "numbers": Numbers(*state["numbers"])}
    return EncodedTable(**state | parts)


def _posterior(state: State) -> Posterior:
    if not state.get("normal"):
        return Posterior(**state)
    scalings, ratings = state["standardiser"]
    measurements = {column: Scaling(*each) for column, each in scalings.items()}
    standardiser = Standardiser(measurements, ratings and Ratings(*ratings))
    parts: State = {"standardiser": standardiser, "normal": Normal(*state["normal"])}
    return Posterior(**state | parts)


def _version_2_from_1(state: State) -> State:
    """It had nominal columns only, and other names for the same things."""
    state |= {"kinds": None, "response_style": "keep"}
    if search := state.pop("_levels", None):
        for cells in (state["_cells"], search.sample):
            items, matrix = cells.items, cells.items.matrix
            items.indptr, items.ids = matrix.indptr, matrix.indices.astype(np.uint32)
            cells.numbers, cells.scales = Numbers.none(matrix.shape[0]), {}
        search.sample, search._found = (search.sample, None, search.sampled_items), search.found
        state["_position"] = with_left_out_rows(state["_position"], state.pop("_weights"))
        state |= {"_table": state["_cells"], "_search": search, "_posterior": state["_classifier"]}
    return state


def _version_3_from_2(state: State) -> State:
    """Its private objects arrive as bare attributes, or bare tuples."""
    public = {name: state[name] for name in state if name[0] != "_" or name == "_sklearn_version"}
    if "_table" not in state:
        return public
    fit = {name: public.pop(name) for name in ("scores_", "structure_") if name in public} | {
        "is_k_chosen": not state["n_clusters"],
        "max_clusters": state.get("_top") or len(state["scores_"]),
        "table": _old_table(state["_table"]),
        "position": state["_position"],
        "posterior": _attributes(state["_posterior"], Posterior),
        "labels_": state["labels_"],
        "n_clusters_": state["n_clusters_"],
    }
    if search := state.get("_search"):
        table, _, held = search.sample
        memberships = {k: found for k, (found, _, gain) in search._found.items() if gain > 0}
        fit["stored_fits"] = _old_table(table), held, memberships
    return public | {"_fit": _plain(fit)}


def _old_table(old: Any) -> State:
    return _attributes(old, EncodedTable) | {"items": _attributes(old.items, Items)}


def _attributes(old: Any, now: Any) -> State:
    return {field.name: vars(old)[field.name] for field in fields(now) if field.name in vars(old)}

"""The pickles of the estimators. Version 1 did not state its number."""

from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np

from habos_core.methods.encoding.items import Items
from habos_core.methods.labels import with_left_out_rows
from habos_core.methods.mixture import refinement
from habos_core.methods.mixture.design.matrix import DesignMatrix, Numbers
from habos_core.methods.mixture.design.prepare import search_sample
from habos_core.methods.mixture.em import m_step
from habos_core.methods.mixture.parameters import Parameters
from habos_core.methods.mixture.posterior import Posterior
from habos_core.methods.mixture.search import Search
from habos_core.methods.mixture.state import State, design_matrix, plain
from habos_core.methods.runtime.threads import one_blas_thread


def sfd_state(state: State) -> State:
    """Version 1 of HABOS held its scores as a Series."""
    if "scores_" in state:
        state["_scores"] = state.pop("scores_").to_numpy()
    return state


def habos_plus_state(state: State, version: int) -> State:
    for step in (_version_2_from_1, _version_3_from_2, _version_4_from_3)[version - 1 :]:
        state = step(state)
    return state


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
    return public | {"_fit": plain(fit)}


def _version_4_from_3(state: State) -> State:
    """All that was fitted lay in one dict, `_fit`."""
    if (fit := state.pop("_fit", None)) is None:
        return state
    scores, structure = fit.get("scores_"), fit.get("structure_")
    # Earlier fits added a small, distinct cluster without a score for it.
    if scores and fit.get("is_k_chosen") and fit["n_clusters_"] > min(scores, key=scores.get):
        structure = structure or "groups"
    return state | {
        **{f"_{name}": fit[name] for name in ("table", "position", "posterior")},
        "_top": fit["max_clusters"],
        "_scores": scores,
        "_structure": structure,
        "_cuts": _cuts(fit) if fit.get("stored_fits") else {},
        "_search": None,
        "_answers": None,
    }


def _cuts(fit: State) -> dict[int, np.ndarray]:
    """Versions 1 and 2 held their sample's memberships at each k, which `cut` went by."""
    table, top = design_matrix(fit["table"]), fit["max_clusters"]
    stored_sample, held, memberships = fit["stored_fits"]
    sample = design_matrix(stored_sample)
    search = cache(lambda: Search(search_sample(table, top), top))

    def parameters_at(k: int) -> Parameters:
        if k not in memberships:
            return refinement.on_all_rows(table, search(), k)
        found = refinement.carried_to(table, held, m_step(sample, memberships[k]).parameters())
        return refinement.refined(found) if len(sample) < len(table) else found

    with one_blas_thread():
        partitions = ((k, refinement.partition_at(k, parameters_at)) for k in memberships)
        return {k: refinement.to_posterior(each, None)[1] for k, each in partitions}


def _old_table(old: Any) -> State:
    return _attributes(old, DesignMatrix) | {"items": _attributes(old.items, Items)}


def _attributes(old: Any, now: Any) -> State:
    return {field.name: vars(old)[field.name] for field in fields(now) if field.name in vars(old)}

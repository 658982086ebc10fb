"""The one list of the methods that a config can name."""

from typing import Literal, NamedTuple

from habos_core.methods.registry import METHODS

Input = Literal["table", "categories", "codes", "onehot", "numeric"]


class BuiltIn(NamedTuple):
    reference: str
    input: Input
    title: str
    cite: str  # keys of references.bib
    extra: tuple[str, str] | None = None  # the package it needs, and the extra that brings it


def _ours(name: str, form: Input, cite: str) -> dict[str, BuiltIn]:
    title, module, estimator = METHODS[name]
    return {name: BuiltIn(f"{module}:{estimator}", form, title, cite)}


def _baseline(
    name: str, form: Input, title: str, cite: str, extra: tuple[str, str] | None = None
) -> dict[str, BuiltIn]:
    reference = f"habos_core.study.methods.baselines.{name}:{name}"
    return {name: BuiltIn(reference, form, title, cite, extra)}


BUILT_IN = {
    **_ours("habos_plus", "table", "habos"),
    **_ours("habos", "categories", "wu2016 habos"),
    **_ours("cabosfv_c", "categories", "cabosfv_c habos"),
    **_baseline("kmodes", "codes", "k-modes", "huang1998 cao2009"),
    **_baseline("kprototypes", "table", "k-prototypes", "huang1998 cao2009"),
    **_baseline("kmeans", "numeric", "k-means", "pedregosa2011"),
    **_baseline("famd_kmeans", "table", "FAMD + k-means", "prince", ("prince", "famd")),
    **_baseline("average_linkage", "codes", "average linkage", "virtanen2020"),
    **_baseline("stepmix", "table", "StepMix", "morin2025", ("stepmix", "stepmix")),
}

"""Clustering of categorical data with sparse feature vectors."""

from importlib import import_module
from typing import TYPE_CHECKING

from habos_core.migrations import old_modules  # noqa: F401 - for the pickles that name them

if TYPE_CHECKING:
    from habos_core.errors import InputError
    from habos_core.methods.cabosfv_c import CABOSFVC
    from habos_core.methods.habos import HABOS
    from habos_core.methods.habos_plus import HABOSPlus
    from habos_core.methods.validity.dissimilarity import cvisfd, sfd
    from habos_core.segment.cluster import cluster_table
    from habos_core.segment.clustering import Clustering
    from habos_core.segment.model import Model, load_model
    from habos_core.study.packaged import SNAKEFILE
    from habos_core.study.stored import load_results
    from habos_core.tables.schema.table import read_table

__version__ = "0.3.0"
__all__ = [
    "CABOSFVC",
    "HABOS",
    "SNAKEFILE",
    "Clustering",
    "HABOSPlus",
    "InputError",
    "Model",
    "cluster_table",
    "cvisfd",
    "load_model",
    "load_results",
    "read_table",
    "sfd",
]

# Names load on first use, so that importing the package costs no numba or pandas.
_MODULES = {
    "CABOSFVC": "methods.cabosfv_c",
    "Clustering": "segment.clustering",
    "HABOS": "methods.habos",
    "HABOSPlus": "methods.habos_plus",
    "InputError": "errors",
    "Model": "segment.model",
    "SNAKEFILE": "study.packaged",
    "cluster_table": "segment.cluster",
    "cvisfd": "methods.validity.dissimilarity",
    "load_model": "segment.model",
    "load_results": "study.stored",
    "read_table": "tables.schema.table",
    "sfd": "methods.validity.dissimilarity",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'habos_core' has no attribute {name!r}")
    return getattr(import_module(f"habos_core.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""Clustering of categorical data with sparse feature vectors."""

from importlib import import_module
from typing import TYPE_CHECKING

from habos_core import moved  # noqa: F401 - old pickles name modules that it provides

if TYPE_CHECKING:
    from habos_core.cluster.cabosfv_c import CABOSFVC
    from habos_core.cluster.habos import HABOS
    from habos_core.cluster.habos_plus import HABOSPlus
    from habos_core.errors import InputError
    from habos_core.schema.table import read_table
    from habos_core.segment.cluster import cluster_table
    from habos_core.segment.clustering import Clustering
    from habos_core.segment.model import Model, load_model
    from habos_core.validity.dissimilarity import cvisfd, sfd

__version__ = "0.1.0"
__all__ = [
    "CABOSFVC",
    "HABOS",
    "Clustering",
    "HABOSPlus",
    "InputError",
    "Model",
    "cluster_table",
    "cvisfd",
    "load_model",
    "read_table",
    "sfd",
]

# Names load on first use, so that importing the package costs no numba or pandas.
_MODULES = {
    "CABOSFVC": "cluster.cabosfv_c",
    "Clustering": "segment.clustering",
    "HABOS": "cluster.habos",
    "HABOSPlus": "cluster.habos_plus",
    "InputError": "errors",
    "Model": "segment.model",
    "cluster_table": "segment.cluster",
    "cvisfd": "validity.dissimilarity",
    "load_model": "segment.model",
    "read_table": "schema.table",
    "sfd": "validity.dissimilarity",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'habos_core' has no attribute {name!r}")
    return getattr(import_module(f"habos_core.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

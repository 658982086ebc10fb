"""Keeps the module paths of earlier releases importable, for pickles and configs that name them."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Old module: {old name: "module:name" now}, both within habos_core.
MOVED = {
    "cluster.plus.cells": {"Cells": "moved:Retired"},
    "cluster.plus.classifier": {"Classifier": "cluster.plus.posterior:Posterior"},
    "cluster.plus.levels": {"Level": "moved:Retired", "Levels": "moved:Retired"},
    "cluster.plus.reassign": {"Mixture": "moved:Retired"},
    "data.datasets": {
        "Dataset": "datasets.dataset:Dataset",
        **{name: f"datasets.catalogue:{name}" for name in ("catalogue", "bundled_file")},
    },
    "data.download": {"download": "datasets.download:download"},
    "data.planted": {"Planted": "datasets.planted:Planted"},
    "data.read": {"read_table": "schema.table:read_table"},
    "study.baselines": {
        name: f"study.methods.baselines.{name}:{name}"
        for name in ("kmodes", "kmeans", "average_linkage", "stepmix")
    },
    "study.label_store": {"Labels": "study.jobs.label_store:Labels"},
    "study.runs": {"order_seed": "study.cluster:order_seed"},
    "study.sweep": {name: f"study.methods.sweep:{name}" for name in ("Sweep", "by_silhouette")},
    "study.table_store": {
        "load_table": "study.jobs.table_store:load_table",
        "as_input": "study.methods.inputs:as_input",
    },
}


class Retired:
    """Holds the pickled attributes of a class that is gone, for its owner to convert."""

    def __new__(cls, *_fields: object) -> "Retired":
        return super().__new__(cls)


class _Importer:
    """Asked last, so it never hides a module that exists."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_moved = name.startswith("habos_core.") and name.removeprefix("habos_core.") in MOVED
        return ModuleSpec(name, self) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for old, place in MOVED[module.__name__.removeprefix("habos_core.")].items():
            home, name = place.split(":")
            setattr(module, old, getattr(import_module(f"habos_core.{home}"), name))


sys.meta_path.append(_Importer())

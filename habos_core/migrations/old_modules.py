"""Opens the pickles of 0.1.0, which name classes by paths that are gone.

Stand-ins take the place of the private classes. The other migrations turn what they hold into
today's state.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Old module: the names in it that a pickle may hold.
PUBLIC = {
    "cluster.cabosfv_c": "CABOSFVC",
    "cluster.habos": "HABOS",
    "cluster.habos_plus": "HABOSPlus",
}
OBJECTS = {
    "cluster.plus.cells": "Cells",
    "cluster.plus.classifier": "Classifier",
    "cluster.plus.levels": "Levels",
    "cluster.plus.measurement": "Measurements",
    "cluster.plus.nominal": "Nominal",
    "cluster.plus.ordinal": "Ordinal Tilts",
    "cluster.plus.posterior": "Posterior",
    "cluster.plus.reassign": "Mixture",
    "cluster.plus.search": "Search",
    "cluster.plus.table": "EncodedTable",
    "encoding.items": "Items",
    "io.cells": "Cells",
    "io.source": "Source",
    "schema.prepare": "Prepared",
    "schema.schema": "Column Schema",
    "schema.spelling": "Spelling",
    "segment.labels_file": "assigned_blocks plain_blocks",
    "segment.model_file": "ModelFile",
    "segment.stored_posterior": (
        "StoredMeasurement StoredPosterior StoredRating StoredRatings StoredScaling"
    ),
}
NAMED_TUPLES = {
    "cluster.plus.em": "Mixture",
    "cluster.plus.levels": "Level",
    "cluster.plus.nominal": "Prior",
    "cluster.plus.normal": "Normal Standardiser",
    "cluster.plus.ratings": "Ratings",
    "cluster.plus.scaling": "Scaling",
    "cluster.plus.search": "FitAtK",
    "cluster.plus.sums": "Columns",
    "cluster.plus.table": "Levels Numbers Sample",
}
MODULES = {
    f"habos_core.{name.rsplit('.', depth)[0]}"
    for name in PUBLIC | OBJECTS | NAMED_TUPLES
    for depth in (0, 1, 2)
}


class Retired:
    """Holds the pickled attributes of a class that is gone."""

    def __new__(cls, *_fields: object) -> "Retired":
        return super().__new__(cls)


class Fields(tuple[object, ...]):
    """Holds the pickled fields of a named tuple that is gone."""

    def __new__(cls, *fields: object) -> "Fields":
        return super().__new__(cls, fields)


class _Importer:
    """Asked last, so it never hides a module that exists."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix("habos_core.")
        vars(module).update(dict.fromkeys(OBJECTS.get(old, "").split(), Retired))
        vars(module).update(dict.fromkeys(NAMED_TUPLES.get(old, "").split(), Fields))
        if name := PUBLIC.get(old):
            setattr(module, name, getattr(import_module("habos_core"), name))


sys.meta_path.append(_Importer())

"""Our methods, by the names that flags and configs use. A method is imported when it is needed."""

from importlib import import_module
from typing import Any, NamedTuple


class Method(NamedTuple):
    title: str
    module: str
    estimator: str

    def load(self) -> Any:
        return getattr(import_module(self.module), self.estimator)


METHODS = {
    "habos_plus": Method("HABOS+", "habos_core.cluster.habos_plus", "HABOSPlus"),
    "habos": Method("HABOS", "habos_core.cluster.habos", "HABOS"),
    "cabosfv_c": Method("CABOSFV_C", "habos_core.cluster.cabosfv_c", "CABOSFVC"),
}

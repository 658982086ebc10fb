"""Our methods, by the names that flags and configs use. A method is imported when it is needed."""

from importlib import import_module
from typing import Any, NamedTuple


class Method(NamedTuple):
    title: str
    module: str
    estimator: str

    def parameters(self) -> list[str]:
        """The names of the estimator's arguments."""
        return [*self._estimator_class()().get_params()]

    def fit(self, X: Any, sample_weight: Any = None, **params: Any) -> Any:
        return self._estimator_class()(**params).fit(X, sample_weight=sample_weight)

    def _estimator_class(self) -> Any:
        return getattr(import_module(self.module), self.estimator)


METHODS = {
    "habos_plus": Method("HABOS+", "habos_core.methods.habos_plus", "HABOSPlus"),
    "habos": Method("HABOS", "habos_core.methods.habos", "HABOS"),
    "cabosfv_c": Method("CABOSFV_C", "habos_core.methods.cabosfv_c", "CABOSFVC"),
}

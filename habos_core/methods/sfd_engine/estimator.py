"""What the two estimators that rest on SFD share."""

from typing import Any

from habos_core.errors import is_older
from habos_core.methods.scikit_learn import CategoricalClusterer

PICKLE_VERSION = 2


class SFDClusterer(CategoricalClusterer):
    """Its attributes are numbers, texts and arrays, so a pickle names no other class of ours."""

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_format_version": PICKLE_VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if is_older(state.pop("_format_version", 1), PICKLE_VERSION, type(self).__name__):
            from habos_core.migrations.estimators import sfd_state

            state = sfd_state(state)
        super().__setstate__(state)

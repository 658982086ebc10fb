"""The distribution of each kind of column inside a cluster. A new kind joins `EMISSIONS`."""

from habos_core.methods.mixture.emissions.base import Emission
from habos_core.methods.mixture.emissions.gaussian import Gaussian
from habos_core.methods.mixture.emissions.nominal import Nominal
from habos_core.methods.mixture.emissions.ordinal import Ordinal

EMISSIONS: list[type[Emission]] = [Nominal, Ordinal, Gaussian]

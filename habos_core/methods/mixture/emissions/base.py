"""What EM and the search ask of each kind of column."""

import math
from abc import ABC, abstractmethod
from enum import Enum, auto
from typing import Any

import numpy as np

from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.parameters import Parameters


class Priors(Enum):
    """How an M-step sets the priors that shrink the clusters towards the whole table."""

    ESTIMATED = auto()  # by empirical Bayes
    KEPT = auto()  # those of the previous step
    WEAK = auto()  # for categories, one imagined row that keeps every answer possible
    NONE = auto()  # maximum likelihood, with all columns independent inside a cluster


class Emission(ABC):
    """The fitted distribution of all columns of one kind, in every cluster."""

    @classmethod
    @abstractmethod
    def has_columns(cls, table: DesignMatrix) -> bool:
        """Whether the table holds any column of this kind."""

    @classmethod
    @abstractmethod
    def m_step(
        cls, table: DesignMatrix, memberships: np.ndarray, priors: Priors, previous: Any = None
    ) -> "Emission":
        """Fits the columns to `memberships`, rows by clusters. `previous` is the last step's."""

    @abstractmethod
    def log_likelihood(self, piece: slice, left_out: np.ndarray) -> np.ndarray:
        """Of these rows under each cluster, whose fit first loses the row's share `left_out`."""

    @property
    def tolerance_at_rest(self) -> float:
        """Once no row moves, EM ends when a step changes the log-likelihood a row by at most this.

        It is finite where the M-step is itself iterative.
        """
        return math.inf

    @abstractmethod
    def log_evidence(self, memberships: np.ndarray) -> float:
        """The log marginal likelihood of the columns, given the memberships."""

    @abstractmethod
    def chance_terms(self) -> tuple[float, float]:
        """What these columns add to a and to d in the allowance for chance (docs/method.md)."""

    @abstractmethod
    def centres(self, sizes: np.ndarray) -> np.ndarray:
        """A column for each cluster. Distances between them approximate Hellinger's."""

    @abstractmethod
    def write_to(self, parameters: Parameters) -> None:
        """Fills in the part of the model that labels rows by these columns."""

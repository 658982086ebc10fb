"""A mixture's parameters in the form that labels rows."""

from dataclasses import dataclass

import numpy as np

from habos_core.methods.mixture.design.matrix import DesignMatrix
from habos_core.methods.mixture.design.products import sum_by_row
from habos_core.methods.mixture.memberships import empty_memberships, softmax
from habos_core.methods.mixture.normal import Normal
from habos_core.methods.mixture.posterior import rounded
from habos_core.methods.runtime.cached import cached_property
from habos_core.methods.runtime.threads import map_in_threads


@dataclass
class Parameters:
    """The log-probabilities of a table's items and of the components, rounded as in `Posterior`."""

    table: DesignMatrix
    items: np.ndarray  # items by components
    bias: np.ndarray
    normal: Normal | None = None

    def log_joint(self, piece: slice) -> np.ndarray:
        """Rows by components: log p(row, component)."""
        constant, differences = self._relative_to_implied
        joint = sum_by_row(self.table.items.rows(piece), differences, constant + self.bias)
        if self.normal:
            joint += rounded(self.normal.log_density(self.table.numbers.values[piece]))
        return joint

    def winners(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's most probable component, and `log_joint` there."""
        components = np.empty(len(self.table), np.min_scalar_type(-len(self.bias)))
        best = np.empty(len(self.table))

        def work(piece: slice) -> None:
            joint = self.log_joint(piece)
            components[piece] = winner = joint.argmax(axis=1)
            best[piece] = joint[np.arange(len(winner)), winner]

        map_in_threads(work, self.table.pieces, "Labelling the rows")
        return components, best

    def memberships(self, seed_rows: np.ndarray | None = None) -> np.ndarray:
        """Rows by components. The `seed_rows` make up one more."""
        table, k = self.table, len(self.bias)
        memberships = empty_memberships(len(table), k + (seed_rows is not None))

        def work(piece: slice) -> None:
            members, weights = self.log_joint(piece), table.weights[piece]
            nothing, wins = np.zeros_like(members), np.zeros(k, bool)
            softmax(members, np.ones(k), nothing, np.array([k]), weights, wins)
            if seed_rows is not None:
                is_seed = np.isin(np.arange(piece.start, piece.stop), seed_rows)[:, None]
                members = np.hstack([members * ~is_seed, is_seed])
            memberships[piece] = members

        map_in_threads(work, table.pieces, "Refining")
        return memberships

    def alone(self, component: int) -> "Parameters":
        normal, one = self.normal, [component]
        if normal:
            means, sds, heights = (part[:, one] for part in normal[:-1])
            normal = Normal(means, sds, heights, normal.loadings)
        return Parameters(self.table, self.items[:, one], self.bias[one], normal)

    @cached_property
    def _relative_to_implied(self) -> tuple[np.ndarray, np.ndarray]:
        return self.table.relative_to_implied(self.items)

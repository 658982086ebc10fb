"""What a fit tells its user besides the clusters. Columns go by name, or by position if unnamed."""

from collections.abc import Hashable
from dataclasses import dataclass

from habos_core.notices import Notice, counted, listed


class _Warning(Notice):
    is_warning = True


@dataclass(frozen=True)
class TiedColumns(_Warning):
    families: tuple[tuple[Hashable, ...], ...]  # in each, the first stands for the others

    def __str__(self) -> str:
        ties = (f"{kept!r} stands for {listed(rest)}" for kept, *rest in self.families)
        return (
            f"Columns that repeat one another count once: {'; '.join(ties)}. "
            "To keep another in its place, leave the first out (--ignore)"
        )


@dataclass(frozen=True)
class NumbersAsCategories(_Warning):
    columns: tuple[Hashable, ...]

    def __str__(self) -> str:
        return (
            f"Each of the numbers in {listed(self.columns)} counts as a category of its "
            f"own. For a measurement, pass kinds={{{self.columns[0]!r}: 'measurement'}}; "
            "for codes, 'nominal'"
        )


@dataclass(frozen=True)
class HighestKChosen(_Warning):
    k: int

    def __str__(self) -> str:
        return (
            f"The best k, {self.k}, is the highest k that was tried, so there may be more "
            "clusters. max_clusters (--max-clusters) allows more"
        )


@dataclass(frozen=True)
class ClustersOfResponseStyle(_Warning):
    def __str__(self) -> str:
        return (
            "The clusters differ mainly in how people use the scale: high, low or towards its "
            "ends, whatever the question. Unless that is what you measure, set it aside with "
            "response_style='remove' (--response-style remove)"
        )


@dataclass(frozen=True)
class ExtremeResponding(_Warning):
    def __str__(self) -> str:
        return (
            "People differ in how they use the scale: some avoid its ends, whatever the question. "
            "That response style was evened out for the clustering, but shows in the answers. "
            "response_style='remove' (--response-style remove) also sets aside how high they tick"
        )


@dataclass(frozen=True)
class NoStyleToRemove(_Warning):
    def __str__(self) -> str:
        return (
            "response_style='remove' (--response-style) did nothing: it needs three ordinal "
            "columns on one scale. kinds (--ordinal) marks them"
        )


@dataclass(frozen=True)
class UnseenCategories(_Warning):
    cells: int

    def __str__(self) -> str:
        return f"A category never seen in fit counts as missing: {counted(self.cells, 'cell')}"

"""Finds measurements whose new numbers cannot be in the unit of the fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat

from habos_core.methods.mixture.design.scaling import Scaling
from habos_core.notices import Notice

LEAST_FACTOR = 1.8  # populations drift by less, and units differ by more: a kilogram is 2.2 pounds
TAIL, PART = 0.01, 0.1
# Where the fit's numbers reach down to 0, no range can show a smaller unit. This factor does.
FACTOR_TO_THE_MEDIAN = 50
MANY_ROWS, FEW_ROWS = 20, 5  # fewer may be outliers, and stop nothing
# A slice of the fit's range, such as the top spenders, is narrow. Another unit is as wide as ever.
LEAST_SPREAD, FACTOR_IF_NARROW, FACTOR_IF_FEW = 0.5, 3, 10


class Magnitudes(BaseModel):
    """Of a measurement's absolute values but 0, which is the same in every unit."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    low: PositiveFloat
    median: PositiveFloat
    high: PositiveFloat
    spread: NonNegativeFloat = 0  # the interquartile range of the logarithms

    @classmethod
    def by_column(cls, numbers: pd.DataFrame, labels: np.ndarray) -> dict[str, Self]:
        """A range covers every cluster's, however small. Two digits give no row's value away."""
        sizes = pd.DataFrame(np.abs(numbers.to_numpy(float)), columns=numbers.columns)
        if (sizes := sizes.where(sizes > 0).dropna(axis=1, how="all")).empty:
            return {}
        quantiles = (
            sizes.groupby(labels).quantile(np.array([TAIL, 0.25, 1 - TAIL])).groupby(level=1)
        )
        lowest, highest, median = quantiles.min(), quantiles.max(), sizes.median()
        low = np.maximum(lowest.loc[TAIL], median / FACTOR_TO_THE_MEDIAN)
        quartiles = np.log(sizes).quantile([0.25, 0.75])
        found = {
            "low": np.minimum(low, lowest.loc[0.25]),
            "median": median,
            "high": highest.loc[1 - TAIL],
            "spread": quartiles.loc[0.75] - quartiles.loc[0.25],
        }
        rounded = pd.DataFrame(found).clip(upper=1e300).map(lambda value: float(f"{value:.2g}"))
        return {name: cls(**fields) for name, fields in rounded.to_dict("index").items()}

    @classmethod
    def of_edges(cls, edges: list[float]) -> Self | None:
        """A rough range, for a measurement that was cut into quantile bins."""
        if not len(sizes := np.abs([edge for edge in edges if edge])):
            return None
        return cls(
            low=sizes.min() / FACTOR_IF_FEW,
            median=np.median(sizes),
            high=sizes.max() * FACTOR_IF_FEW,
        )

    @classmethod
    def of_scaling(cls, scaling: Scaling) -> Self:
        """A rough range, for a model with no baseline, from the median and the outliers' bounds."""
        bounds = np.clip([scaling.low, scaling.high], -100, 100)
        if scaling.is_logarithmic:
            bounds = np.copysign(np.expm1(np.abs(bounds)), bounds)
        ends = scaling.origin + scaling.unit * bounds
        median = abs(scaling.origin + scaling.unit * scaling.is_logarithmic) or abs(scaling.unit)
        nearest_to_0 = np.abs(ends).min() if ends.prod() > 0 else 0
        low = max(nearest_to_0, median / FACTOR_TO_THE_MEDIAN)
        return cls(low=low, median=median, high=np.abs(ends).max())


@dataclass(frozen=True)
class OtherUnit(Notice):
    is_warning = True

    column: str
    median: float
    median_of_the_fit: float
    is_sure: bool  # there are too many such numbers for outliers

    def __str__(self) -> str:
        now, then = (f"{float(f'{x:.2g}'):,.10g}" for x in (self.median, self.median_of_the_fit))
        return (
            f"Numbers in {self.column!r} lie far outside the range of the fit, as if in "
            f"another unit: they are about {now}, and were about {then}."
        )


def other_unit(column: str, numbers: np.ndarray, fit: Magnitudes) -> OtherUnit | None:
    """If most numbers are past the same end of the fit's range, by more the fewer they are."""
    if not len(sizes := np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])):
        return None
    factor = FACTOR_IF_FEW
    if len(sizes) >= MANY_ROWS:
        factor = 1 if _spread(sizes) >= LEAST_SPREAD * fit.spread else FACTOR_IF_NARROW
    low, high = min(fit.low, fit.median / LEAST_FACTOR), max(fit.high, fit.median * LEAST_FACTOR)
    if not low / factor <= (median := float(np.median(sizes))) <= high * factor:
        return OtherUnit(column, median, fit.median, len(sizes) >= FEW_ROWS)
    # Part of a file may be in another unit, as when two waves were joined.
    far = sizes[(sizes < low / FACTOR_IF_FEW) | (sizes > high * FACTOR_IF_FEW)]
    if len(far) < PART * len(sizes):
        return None
    return OtherUnit(column, float(np.median(far)), fit.median, len(far) >= MANY_ROWS)


def _spread(sizes: np.ndarray) -> float:
    return float(np.ptp(np.quantile(np.log(sizes), [0.25, 0.75])))

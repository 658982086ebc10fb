"""Checks that new rows mean what the fit's did: in the same units, on scales of one direction."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from habos_core.errors import InputError
from habos_core.methods.mixture.posterior import Posterior
from habos_core.notices import Notice, listed
from habos_core.segment.model_json import ModelFile
from habos_core.segment.predict.reversal import Reversed, reversed_scales
from habos_core.segment.predict.units import Magnitudes, OtherUnit, other_unit
from habos_core.tables.schema.apply import Batch
from habos_core.tables.schema.names import places_of

CHECKED_ROWS = 1000
MANY_FAR = 0.25  # of a measurement's numbers, past the bounds that the fit set on outliers


@dataclass(frozen=True)
class FarNumbers(Notice):
    is_warning = True

    columns: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"Many numbers in {listed(self.columns)} lie far outside the range of the fit. "
            "Are they in another unit, or codes for no answer? (--missing)"
        )


class RowChecks:
    """Keeps rows at even steps through the source, as the start of a sorted file is no sample."""

    def __init__(self, stored: ModelFile, posterior: Posterior) -> None:
        self._stored, self._posterior = stored, posterior
        self._binned = [column for column in stored.table.in_role("clustered") if column.edges]
        self._features, self._numbers = pd.DataFrame(), pd.DataFrame()
        self._rows, self._step = 0, 1

    def add(self, batch: Batch) -> None:
        if not isinstance(batch.features, pd.DataFrame):
            return
        while self._rows + len(batch.rows) > self._step * CHECKED_ROWS:
            self._features, self._numbers = self._features[::2], self._numbers[::2]
            self._step *= 2
        rows = np.arange(-self._rows % self._step, len(batch.rows), self._step)
        self._rows += len(batch.rows)
        features = batch.features.take(rows)
        numbers, written = features.select_dtypes(float), batch.source.columns
        places = places_of([column.name for column in self._binned], list(written))
        for column, place in zip(self._binned, places, strict=True):
            if place >= 0:
                cells = list(written.values())[place][rows].compact()
                numbers[column.name] = cells.spread(column.numbers(cells), np.nan)
        self._features = pd.concat([self._features, features], ignore_index=True)
        self._numbers = pd.concat([self._numbers, numbers], ignore_index=True)

    def notices(self, force: bool) -> list[Notice]:
        """Unless forced, a finding that is sure is an error."""
        units = list(self._other_units())
        sure: list[Notice] = [each for each in units if each.is_sure]
        if not sure and (columns := reversed_scales(self._features, self._posterior)):
            sure.append(Reversed(tuple(columns)))
        if sure and not force:
            raise InputError(
                f"{' '.join(map(str, sure))} Mend the file, or label its rows as they are with "
                "--force (force=True)"
            )
        named = {each.column for each in units}
        notices = sure + [each for each in units if not each.is_sure]
        if far := tuple(name for name in self._far_columns() if name not in named):
            notices.append(FarNumbers(far))
        return notices

    def _other_units(self) -> Iterator[OtherUnit]:
        stored = self._stored
        ranges = {column.name: Magnitudes.of_edges(column.edges or []) for column in self._binned}
        if stored.baseline:
            ranges |= stored.baseline.magnitudes
        elif standardiser := self._posterior.standardiser:
            for place, scaling in standardiser.measurements.items():
                ranges[stored.table.features[place]] = Magnitudes.of_scaling(scaling)
        for name, numbers in self._numbers.items():
            if (fit := ranges.get(name)) and (found := other_unit(name, numbers.to_numpy(), fit)):
                yield found

    def _far_columns(self) -> Iterator[str]:
        standardiser = self._posterior.standardiser if len(self._features) else None
        for place, scaling in standardiser.measurements.items() if standardiser else ():
            cells = self._features.iloc[:, place].dropna()
            if np.count_nonzero(scaling.apply(cells.to_numpy())[1]) > MANY_FAR * len(cells):
                yield cells.name

"""One pass of a model over new rows, a block at a time, which keeps count of what it met."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from habos_core.methods.mixture.posterior import Posterior
from habos_core.methods.runtime import progress
from habos_core.notices import Notice, counted, listed
from habos_core.segment.describe.key_questions import question_of_each_feature
from habos_core.segment.model_json import ModelFile
from habos_core.segment.output.labels import assigned_blocks, is_answered
from habos_core.segment.output.names import with_names
from habos_core.segment.predict.baseline import Expectation, expectation
from habos_core.segment.predict.row_checks import RowChecks
from habos_core.segment.predict.shares import Tally, compare_shares
from habos_core.segment.report.words import RowsWithoutAnswers, percent, short_title
from habos_core.segment.weights import is_frequency_table
from habos_core.tables.files.options import Reading
from habos_core.tables.files.read import Input
from habos_core.tables.schema.apply import Batch, read_batches
from habos_core.tables.schema.prepare import read_weights

MUCH_UNKNOWN = 0.1  # of the cells that hold something


@dataclass(frozen=True)
class FewerColumns(Notice):
    is_warning = True

    absent: tuple[str, ...]
    present: int
    accuracy: float
    is_measured: bool

    def __str__(self) -> str:
        estimated = "estimated from the model (real rows may do somewhat worse)"
        how = "measured on rows of the fit" if self.is_measured else estimated
        return (
            f"The file has {self.present:,} of the model's {self.present + len(self.absent):,} "
            f"columns. Those alone give the full model's cluster for {percent(self.accuracy)} of "
            f"rows, as {how}. It lacks {listed(self.absent)}."
        )


@dataclass(frozen=True)
class UnknownAnswers(Notice):
    is_warning = True

    columns: tuple[str, ...]
    cells: int
    share: float

    def __str__(self) -> str:
        text = (
            f"Took as missing {counted(self.cells, 'cell')} of {listed(self.columns)} with a "
            "category never seen in the fit, or seen only once."
        )
        return text + (self.share >= MUCH_UNKNOWN) * (
            f" {self.share:.0%} of the answers are unknown to the model, so the labels are not to "
            "be trusted. Are the answers worded or coded as they were in the fit?"
        )


class EstimatedShares(Notice):
    def __str__(self) -> str:
        return "The fit's shares are estimated, as the model does not record them for such a file."


class UnweightedShares(Notice):
    def __str__(self) -> str:
        return "The fit's shares are weighted, and the new ones are not. (--weight)"


class Prediction:
    """`notices` and `shares` are whole once `blocks` has ended, which it does with the checks."""

    def __init__(
        self,
        stored: ModelFile,
        posterior: Posterior,
        source: Input,
        reading: Reading,
        weight: str | None,
    ) -> None:
        self._stored, self._posterior = stored, posterior
        self._source, self._reading, self._weight = source, reading, weight
        self._tally, self._is_weighted, self._are_counts = Tally(len(posterior.label)), False, True
        self._absent: list[str] = []
        self.rows, self.notices = 0, list[Notice]()

    def blocks(self, probabilities: bool, force: bool) -> Iterator[pd.DataFrame]:
        checks, unknown = RowChecks(self._stored, self._posterior), Counter[str]()
        answers = unanswered = 0
        for batch in read_batches(self._source, self._stored.table, self._reading):
            is_used, weights, labels = is_answered(batch), self._weights(batch), []
            posterior = self._posterior
            if (items := self._stored.table.items) and batch.absent:  # which a matrix holds as 0
                posterior = _restricted(posterior, ~pd.Index(items).isin(batch.absent))
            for block in assigned_blocks(batch, posterior, is_used, probabilities):
                labels.append(block["cluster"].to_numpy())
                yield with_names(block, self._stored.names)
            self._tally.add(np.concatenate(labels), weights)
            checks.add(batch)
            self.notices += [note for note in batch.notes if note not in self.notices]
            self._absent = batch.absent
            self.rows += len(batch.rows)
            unknown += Counter(batch.unknown)
            answers += int(batch.answers.sum())
            unanswered += int((~is_used).sum())
            progress.advance("Labelling", batch.share_done)
        self.notices += checks.notices(force)
        if unanswered:
            self.notices.append(RowsWithoutAnswers(unanswered))
        if self._absent and self.rows:
            present = len({*question_of_each_feature(self._stored.table)}) - len(self._absent)
            _, accuracy, is_measured = self._expected
            self.notices.append(FewerColumns(tuple(self._absent), present, accuracy, is_measured))
        if cells := unknown.total():
            questions = self._stored.table.questions
            titles = tuple(short_title(name, questions, 60) for name, _ in unknown.most_common())
            self.notices.append(UnknownAnswers(titles, cells, cells / (cells + answers)))

    def shares(self) -> tuple[pd.DataFrame, list[Notice]]:
        """The comparison with the fit, which is empty if no row counts, and what qualifies it."""
        if not self._tally.totals.any():
            return pd.DataFrame(), []
        notices: list[Notice] = [] if self._expected.is_measured else [EstimatedShares()]
        baseline, allowance = self._stored.baseline, np.zeros(1)
        if baseline and baseline.unweighted_shares and not self._is_weighted:
            notices.append(UnweightedShares())
            allowance = np.abs(np.subtract(baseline.full_form.shares, baseline.unweighted_shares))
        new = self._tally.shares(self._are_counts)
        table = compare_shares(self._expected.shares, new, allowance)
        return with_names(table, self._stored.names), notices

    @cached_property
    def _expected(self) -> Expectation:
        return expectation(self._stored.baseline, self._stored.table, self._posterior, self._absent)

    def _weights(self, batch: Batch) -> np.ndarray | None:
        if (weights := read_weights(batch.source, self._weight, self._reading)) is not None:
            self._is_weighted = True
            self._are_counts = self._are_counts and is_frequency_table(weights, batch.features)
        return weights


def _restricted(posterior: Posterior, is_asked: np.ndarray) -> Posterior:
    """Without the scores of the other features."""
    kept = is_asked[posterior.column]
    items = {part: getattr(posterior, part)[kept] for part in ("column", "name", "item_scores")}
    return replace(posterior, **items)

"""A model's scores as formulas: the sheet behind the typing sheet.

It follows `Posterior`. A cluster's score is its prior, plus the scores of the answers that count,
less half the Mahalanobis distance of the numbers that are given.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from habos_core.methods.mixture.design.ratings import Ratings, positions
from habos_core.methods.mixture.design.scaling import Scaling
from habos_core.methods.mixture.normal import Normal, Standardiser
from habos_core.methods.mixture.posterior import Posterior
from habos_core.segment.report.cells import Formula, Row, header

TYPING, TYPING_MODEL = "Typing", "Typing model"
NAME_ROW, NUMBER_ROW, SCORE_ROW, PROBABILITY_ROW, PRIOR_ROW = range(1, 6)
LABELS = ("Question", "Answer", "Given", "Counts")  # columns A to D; the clusters follow


def constant(number: float) -> str:
    return f"({float(number)!r})"


class ScoreSheet:
    """Lines are added for each feature. Rows count from 1, as in formulas."""

    def __init__(self, posterior: Posterior, names: list[str]) -> None:
        self._posterior, self._names = posterior, names
        self._standardiser = posterior.standardiser or Standardiser({})
        self._letters = [xl_col_to_name(len(LABELS) + c) for c in range(len(names))]
        self._lines: list[Row] = [["Prior", None, None, 1, *posterior.bias.tolist()]]
        self._numbers: dict[int, tuple[str, int, str]] = {}  # by feature: title, row and formula

    @property
    def next_row(self) -> int:
        return PRIOR_ROW + len(self._lines)

    def across_clusters(self, row: int) -> str:
        return f"${self._letters[0]}${row}:${self._letters[-1]}${row}"

    def cell_of(self, cluster: int, row: int) -> str:
        """The clusters stand in the model's order, in which the first wins a tie."""
        return f"{self._letters[self._posterior.label.tolist().index(cluster)]}{row}"

    def categories(self, feature: int) -> list[str]:
        return list(self._posterior.name[self._posterior.column == feature])

    def add_feature(
        self, feature: int, title: str, given: str, number: str, levels: list[str]
    ) -> None:
        """`given` is 1 if it has an answer, `number` is a measurement, and the `levels` follow."""
        row, (scalings, ratings) = self.next_row, self._standardiser
        if feature in scalings:
            self._numbers[feature] = title, row, _unbounded(number, scalings[feature])
        elif ratings and feature in ratings.scales:
            points = np.nan_to_num(positions(levels, ratings.scales[feature]))
            terms = (f"D{row + n}*{constant(point)}" for n, point in enumerate(points, 1))
            self._numbers[feature] = title, row, "+".join(terms)
        line: list[Any] = [title, None, Formula(given)]
        if feature in self._numbers and (normal := self._posterior.normal):
            heights = normal.log_heights[self._standardiser.columns.index(feature)]
            line += [Formula(f"C{row}"), *heights.tolist()]
        self._lines.append(line)

    def add_level(self, feature: int, level: str, texts: Row, given: str, counts: str) -> None:
        posterior = self._posterior
        scores = posterior.item_scores[(posterior.column == feature) & (posterior.name == level)]
        self._lines.append([*texts, Formula(given), Formula(counts), *scores.sum(axis=0).tolist()])

    def rows(self) -> Iterator[Row]:
        labels, last = self._posterior.label.tolist(), self.next_row - 1
        first_number, scores = last + 3, self.across_clusters(SCORE_ROW)
        sums = [
            f"SUMPRODUCT(D{PRIOR_ROW}:D{last},{c}{PRIOR_ROW}:{c}{last})"
            + (f"-{self._distance(c, first_number)}/2" if self._numbers else "")
            for c in self._letters
        ]
        odds = [
            f"EXP({c}{SCORE_ROW}-MAX({scores}))/SUMPRODUCT(EXP({scores}-MAX({scores})))"
            for c in self._letters
        ]
        yield header(*LABELS, *(self._names[label] for label in labels))
        yield ["Cluster", None, None, None, *labels]
        yield ["Score", None, None, None, *(Formula(f"ROUND({text},9)") for text in sums)]
        yield ["Probability", None, None, None, *map(Formula, odds)]
        yield from self._lines
        if self._numbers and (normal := self._posterior.normal):
            yield []
            gaps = [f"From {self._names[label]}" for label in labels]
            yield header("Number", "Scaled", "Centred", "Standard", *gaps, "Covariance")
            yield from self._number_rows(normal, first_number)

    def _distance(self, letter: str, first: int) -> str:
        count, start = len(self._numbers), len(LABELS) + len(self._letters)
        last = first + count - 1
        gaps = f"{letter}{first}:{letter}{last}"
        covariance = f"{xl_col_to_name(start)}{first}:{xl_col_to_name(start + count - 1)}{last}"
        return f"SUMPRODUCT(MMULT(MINVERSE({covariance}),{gaps}),{gaps})"

    def _number_rows(self, normal: Normal, first: int) -> Iterator[Row]:
        """A number that is not given has a gap of 0, and no covariance with the others."""
        (scalings, ratings), columns = self._standardiser, self._standardiser.columns
        features = sorted(self._numbers, key=columns.index)  # measurements, and then ratings
        given = {feature: f"C{self._numbers[feature][1]}" for feature in features}
        rated = {row: given[f] for row, f in enumerate(features, first) if f not in scalings}
        for row, feature in enumerate(features, first):
            (title, _, scaled), place = self._numbers[feature], columns.index(feature)
            if ratings and row in rated:
                steps = _rating_steps(row, rated, ratings, place - len(scalings))
            else:
                steps = _measurement_steps(row, scalings[feature])
            gaps = [
                f"{given[feature]}*(D{row}-{constant(mean)})/{constant(sd)}"
                for mean, sd in zip(normal.means[place], normal.sds[place], strict=True)
            ]
            shared = normal.loadings[[*map(columns.index, features)]] @ normal.loadings[place]
            covariances = [
                f"{int(other == feature)}+{given[feature]}*{given[other]}*{constant(covariance)}"
                for other, covariance in zip(features, shared, strict=True)
            ]
            formulas = [f"IF({given[feature]}=1,{scaled},0)", *steps, *gaps, *covariances]
            yield [title, *map(Formula, formulas)]


def _unbounded(number: str, scaling: Scaling) -> str:
    y = f"({number}-{constant(scaling.origin)})/{constant(scaling.unit)}"
    return f"SIGN({y})*LN(1+ABS({y}))" if scaling.is_logarithmic else y


def _measurement_steps(row: int, scaling: Scaling) -> tuple[str, str]:
    within = f"MEDIAN({constant(scaling.low)},B{row},{constant(scaling.high)})"
    return f"{within}-{constant(scaling.mean)}", f"C{row}/{constant(scaling.sd)}"


def _rating_steps(row: int, given: dict[int, str], ratings: Ratings, place: int) -> tuple[str, str]:
    """`given` tells, by row, whether each rating has an answer. Those show the person's style."""
    count, first, last = f"({'+'.join(given.values())})", min(given), max(given)
    centre = f"SUM(B{first}:B{last})/MAX({count},1)" if ratings.is_centred else "0"
    spread = f"SQRT((SUMSQ(C{first}:C{last})+{constant(ratings.usual_square)})/(1+{count}))"
    standard = f"(C{row}/{spread}-{constant(ratings.means[place])})/{constant(ratings.sds[place])}"
    return f"{given[row]}*(B{row}-{centre})", standard

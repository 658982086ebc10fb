"""How often each cluster holds each value, and its mean where values are in order."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.methods.encoding.items import to_items
from habos_core.methods.mixture.design.ratings import whole_scales
from habos_core.segment.describe.design_variance import standard_error
from habos_core.segment.describe.sample import Sample
from habos_core.segment.report.traits import Scales
from habos_core.segment.report.view import MEASURED
from habos_core.tables.schema.prepare import Prepared

# Past this many lines, values that a cluster never holds are left out.
MAX_LINES_WITH_ZEROS = 1_000_000
# A difference is marked when it is large enough to matter, and hard to get by chance.
MIN_SHARE_GAP, MIN_MEAN_GAP, MIN_STANDARD_ERRORS = 0.05, 0.2, 2  # a mean's, in standard deviations
ROWS_PER_PIECE = 65_536
MOMENTS = ("mean", "sd", "overall_mean", "overall_sd")

Lines = dict[str, Any]  # a column of the profiles for each key


def profiles(
    prepared: Prepared,
    labels: np.ndarray,
    weights: np.ndarray,
    are_counts: bool,
    sample: Sample | None = None,
) -> pd.DataFrame:
    """A line for each cluster and value, of all rows or of a sample's.

    Missing cells are a value with no name, and all numbers of a measurement are one value.
    """
    members = _Members(labels, weights)
    table = members.sums(prepared, sample)
    size, share, overall = table["size"], table["count"] / table["size"], table["overall_share"]
    mean_gap = ((table["mean"] - table["overall_mean"]) / table["overall_sd"]).round(9)
    if are_counts:
        share_error = np.sqrt((overall * (1 - overall)).clip(0) / size)
        mean_error = 1 / np.sqrt(table["known"])
    else:
        squares = _Members(labels, weights**2).sums(prepared, sample)
        share_error, mean_error = _share_error(table, squares), _mean_error(table, squares)
    profile = table[["cluster"]].assign(
        size=size,
        **table[["column", "value", "clustered", "count"]],
        share=share,
        overall_share=overall,
        lift=share / overall,
        question=table["column"].map(prepared.schema.questions).astype("str"),
        **table[list(MOMENTS)],
        share_differs=_marks((share - overall).round(9), MIN_SHARE_GAP, share_error),
        mean_differs=_marks(mean_gap, MIN_MEAN_GAP, mean_error),
    )
    profile = profile.round(dict.fromkeys(["size", "count", "share", "overall_share", "lift"], 6))
    return profile.astype({"size": int, "count": int}) if members.are_whole else profile


def _share_error(sums: pd.DataFrame, squares: pd.DataFrame) -> pd.Series:
    """`squares` holds the same sums as `sums`, but of the squared survey weights."""
    overall = sums["overall_share"]

    def scatter(held: pd.Series, size: pd.Series) -> pd.Series:
        return (held * (1 - overall) ** 2 + (size - held) * overall**2) / sums["all_size"] ** 2

    return standard_error(
        in_cluster=scatter(squares["count"], squares["size"]),
        in_all=scatter(squares["total"], squares["all_size"]),
        share=sums["size"] / sums["all_size"],
        share_of_squares=squares["size"] / squares["all_size"],
    )


def _mean_error(sums: pd.DataFrame, squares: pd.DataFrame) -> pd.Series:
    """In standard deviations of all rows."""
    centre, unit = sums["overall_mean"], sums["overall_sd"]

    def scatter(known: pd.Series, mean: pd.Series, sd: pd.Series) -> pd.Series:
        return known * ((sd / unit) ** 2 + ((mean - centre) / unit) ** 2) / sums["all_known"] ** 2

    return standard_error(
        in_cluster=scatter(squares["known"], squares["mean"], squares["sd"]),
        in_all=scatter(squares["all_known"], squares["overall_mean"], squares["overall_sd"]),
        share=sums["known"] / sums["all_known"],
        share_of_squares=squares["known"] / squares["all_known"],
    )


def _marks(gap: pd.Series, least: float, error: pd.Series) -> pd.Series:
    is_marked = gap.abs() >= np.maximum(least, MIN_STANDARD_ERRORS * error)
    return np.sign(gap).where(is_marked).map({1: "higher", -1: "lower"}).astype("str")


def scale_points(prepared: Prepared) -> Scales:
    """A level's point is its number, or else its place from 1 on the scale of its battery."""
    frames = [each for each in (prepared.features, prepared.kept_out) if hasattr(each, "dtypes")]
    kinds = {name: kind for frame in frames for name, kind in frame.dtypes.items()}
    own = {name: [*kind.categories] for name, kind in kinds.items() if getattr(kind, "ordered", 0)}
    scales = {}
    for name, whole in whole_scales(own).items():
        points = np.asarray(pd.to_numeric(own[name], errors="coerce"), float).tolist()
        if not np.isfinite(points).all():
            places = {level: float(place) for place, level in enumerate(whole, 1)}
            points = [places[level] for level in own[name]]
        scales[name] = list(zip(points, own[name], strict=True))
    return scales


class _Members:
    """Sums over each cluster's rows, one column at a time."""

    def __init__(self, labels: np.ndarray, weights: np.ndarray) -> None:
        self.k = int(labels.max()) + 1
        # Rows that were left out go to group 0, which is dropped.
        self.group = labels.astype(np.min_scalar_type(-2 * self.k)) + 1
        self.weights = None if weights.dtype == bool or (weights == 1).all() else weights
        self.sizes = np.bincount(self.group, self.weights, self.k + 1)[1:].astype(float)
        is_countable = self.sizes.sum() < 2**53
        self.are_whole = self.weights is None or (is_countable and not (weights % 1).any())

    def sums(self, prepared: Prepared, sample: Sample | None) -> pd.DataFrame:
        """A line for each cluster and value. `known` sums over the rows with a number."""
        features, kept_out = (sample or prepared).features, (sample or prepared).kept_out
        parts = [
            lines | {"clustered": np.full(len(lines["count"]), table is features)}
            for table in (features, kept_out)
            for lines in self._lines(table, prepared)
        ]
        sums = pd.DataFrame({key: np.concatenate([x[key] for x in parts]) for key in parts[0]})
        sums = sums.sort_values("cluster", kind="stable", ignore_index=True)
        whole = self.sizes.sum()
        return sums.assign(
            size=self.sizes[sums["cluster"]], all_size=whole, overall_share=sums["total"] / whole
        )

    def _lines(self, table: Any, prepared: Prepared) -> Iterator[Lines]:
        if not isinstance(table, pd.DataFrame):
            yield self._sparse(table, prepared.names)
            return
        values = sum(len(getattr(kind, "categories", "1")) for kind in table.dtypes)
        with_zeros, binned = self.k * values <= MAX_LINES_WITH_ZEROS, prepared.schema.bin_edges
        scales = scale_points(prepared)
        for name, column in table.items():
            if column.dtype == "category":
                codes, levels = column.array.codes, column.array.categories
                lines = self._tally(codes, np.array([*levels, None], object), with_zeros)
                is_scale = column.array.ordered and name not in binned
                moments = self._scale_moments(lines, scales[name]) if is_scale else None
            else:
                numbers = column.to_numpy()
                codes = -np.isnan(numbers).view(np.int8)
                lines = self._tally(codes, np.array([MEASURED, None], object), with_zeros)
                weights = (codes + 1) * (1.0 if self.weights is None else self.weights)
                moments = _moments(self.group, numbers, weights * (self.group > 0), self.k)
            yield self._completed(lines, np.full(len(lines["count"]), name, object), moments)

    def _tally(self, codes: np.ndarray, values: np.ndarray, with_zeros: bool) -> Lines:
        """The last of `values` is that of code -1."""
        width = len(values)
        if with_zeros:
            size = (self.k + 1) * width
            keys, count = np.arange(size), np.zeros(size)
            for start in range(0, len(codes), step := max(ROWS_PER_PIECE, size)):
                rows = slice(start, start + step)
                weights = None if self.weights is None else self.weights[rows]
                count += np.bincount(_keys(self.group[rows], codes[rows], width), weights, size)
        else:
            keys, places = np.unique(_keys(self.group, codes, width), return_inverse=True)
            count = np.bincount(places, self.weights).astype(float)
        (group, code), count = np.divmod(keys[keys >= width], width), count[keys >= width]
        total = np.bincount(code, count, width)[code]
        lines = {"cluster": group - 1, "code": code, "value": values[code], "count": count}
        return {key: each[total > 0] for key, each in (lines | {"total": total}).items()}

    def _scale_moments(self, lines: Lines, scale: list[tuple[float, str]]) -> Lines:
        points = np.array([*(point for point, _ in scale), np.nan])[lines["code"]]
        return _moments(lines["cluster"] + 1, points, lines["count"] * ~np.isnan(points), self.k)

    def _sparse(self, table: sparse.csr_array, names: list[str]) -> Lines:
        items, rows = to_items(table), np.flatnonzero(self.group)
        weights = np.ones(len(rows)) if self.weights is None else self.weights[rows]
        shape = (self.k, len(self.group))
        held = sparse.csr_array((weights, (self.group[rows] - 1, rows)), shape) @ items.matrix
        total = held.sum(axis=0)
        if np.prod(held.shape) <= MAX_LINES_WITH_ZEROS:
            cluster, item = np.nonzero(np.broadcast_to(total > 0, held.shape))
            count = held.toarray()[cluster, item]
        else:
            held.sort_indices()
            (cluster, item), count = held.tocoo().coords, held.data
        lines = {"cluster": cluster, "value": items.name[item], "count": count}
        columns = np.array(names, object)[items.column[item]]
        return self._completed(lines | {"total": total[item]}, columns, None)

    def _completed(self, lines: Lines, columns: np.ndarray, moments: Lines | None) -> Lines:
        moments = moments or dict.fromkeys(
            (*MOMENTS, "known", "all_known"), np.full(self.k, np.nan)
        )
        lines.pop("code", None)
        return lines | {"column": columns} | {n: by[lines["cluster"]] for n, by in moments.items()}


def _keys(group: np.ndarray, codes: np.ndarray, width: int) -> np.ndarray:
    return group * np.intp(width) + np.where(codes < 0, np.int32(width - 1), codes)


def _moments(group: np.ndarray, numbers: np.ndarray, weights: np.ndarray, k: int) -> Lines:
    """Each cluster's weighted mean and standard deviation, and the same of all clusters."""
    numbers = np.where(weights > 0, numbers, 0)
    unit = np.ldexp(1.0, np.frexp(np.abs(numbers).max())[1] - 1)  # so that no square overflows
    numbers /= unit
    known = np.bincount(group, weights, k + 1)
    with np.errstate(invalid="ignore"):
        mean = np.bincount(group, weights * numbers, k + 1) / known
        squares = weights * (numbers - np.nan_to_num(mean)[group]) ** 2
        variance = np.bincount(group, squares, k + 1) / known
        overall = np.nansum(known * mean) / known.sum()
        spread = np.nansum(known * (variance + (mean - overall) ** 2)) / known.sum()
    found = (mean[1:], np.sqrt(variance[1:]), np.full(k, overall), np.full(k, np.sqrt(spread)))
    # Ten digits hide the rounding of sums, which follows the order of the rows.
    rounded = (np.array([float(f"{x:.10g}") for x in each * unit]) for each in found)
    sizes = {"known": known[1:], "all_known": np.full(k, known.sum())}
    return dict(zip(MOMENTS, rounded, strict=True)) | sizes

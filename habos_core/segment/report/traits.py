"""What sets each cluster apart: a value or a stretch of a scale with its share, or a mean."""

from itertools import groupby

import numpy as np
import pandas as pd

from habos_core.segment.report.words import shortened
from habos_core.tables.schema.schema import TICKS

TRAITS, KEPT_OUT_TRAITS = 5, 2
MIN_STRENGTH = 0.16  # against the other rows: a fifth of a standard deviation in means
MAX_LEVELS, LEVEL_LETTERS = 30, 60  # a longer scale is described by its mean
NOT_TICKED, TICKED = TICKS
KEYS = ["column", "value", "clustered", "share", "overall_share", "mean", "overall_mean"]

Scales = dict[str, list[tuple[float, str]]]  # by ordinal column, each level's point and wording


def share_strength(share: np.ndarray, overall: np.ndarray) -> np.ndarray:
    """The gap in standard deviations, which counts for less if it is true of few members."""
    return np.asarray((share - overall) * np.sqrt(share / (overall * (1 - overall)).clip(1e-9)))


def mean_strength(lines: pd.DataFrame) -> pd.Series:
    """As of a share that is true of about two members in three."""
    return 0.8 * (lines["mean"] - lines["overall_mean"]).abs() / lines["overall_sd"]


def strongest_traits(lines: pd.DataFrame, shares: list[float], scales: Scales) -> pd.DataFrame:
    """From lines of the profiles: a line for a column, each cluster's strongest first."""
    is_marked = lines["share_differs"].notna() | lines["mean_differs"].notna()
    lines = lines.assign(
        is_marked=is_marked.groupby([lines["cluster"], lines["column"]]).transform("any"),
        is_missing=lines["value"].isna(),
    )
    is_mean = lines["overall_mean"].notna() & ~lines["is_missing"]
    short_scales = [name for name, levels in scales.items() if len(levels) <= MAX_LEVELS]
    is_scale = is_mean & lines["column"].isin(short_scales)
    values = pd.concat([lines[~is_mean], _best_stretches(lines[is_scale])]).assign(mean=np.nan)
    # "Not ticked: 83%" would suggest that 17% ticked, though they may have skipped the question.
    values = values[values["value"] != NOT_TICKED]
    share, overall = values["share"], values["overall_share"]
    is_seldom_ticked = (values["value"] == TICKED) & (share < overall)
    values["strength"] = share_strength(
        share.mask(is_seldom_ticked, 1 - share), overall.mask(is_seldom_ticked, 1 - overall)
    )
    means = lines[is_mean & ~is_scale]
    found = pd.concat([values, means.assign(strength=mean_strength(means))])
    # A cluster of most rows is much like the whole table, so strength counts against the rest.
    rest = 1 - np.take(shares, found["cluster"])
    is_sure = found["is_marked"] | (found["clustered"] & (rest < 0.5))
    found = found[is_sure & (found["strength"] > MIN_STRENGTH * rest.clip(1e-4))]
    # That a cell is missing is said only where little else can be.
    order = ["clustered", "is_missing", "strength"]
    found = found.sort_values(order, ascending=[False, True, False], kind="stable")
    found = found.drop_duplicates(["cluster", "column"])
    rank = found.groupby(["cluster", "clustered"]).cumcount()
    return found[rank < np.where(found["clustered"], TRAITS, KEPT_OUT_TRAITS)]


def _best_stretches(lines: pd.DataFrame) -> pd.DataFrame:
    """For each cluster and scale, the run of neighbouring levels that most sets it apart."""
    shares = np.array([lines["count"] / lines["size"], lines["overall_share"]])
    values = lines["value"].to_numpy()
    blocks = lines.groupby(["cluster", "column"], sort=False).indices.values()
    found = [lines[:0]]
    for _, of_one_length in groupby(sorted(blocks, key=len), len):
        places = np.array(list(of_one_length))  # blocks by levels
        below = np.pad(shares[:, places].cumsum(axis=2), [(0, 0), (0, 0), (1, 0)])
        starts, stops = np.triu_indices(below.shape[2], 1)
        within = (below[..., stops] - below[..., starts]).round(6).clip(0, 1)
        best = share_strength(*within).argmax(axis=1)
        share, overall = within[:, np.arange(len(best)), best]
        runs = zip(values[places], starts[best], stops[best], strict=True)
        texts = [_stretch_text(levels[start:stop]) for levels, start, stop in runs]
        found += [lines.iloc[places[:, 0]].assign(value=texts, share=share, overall_share=overall)]
    return pd.concat(found)


def _stretch_text(levels: np.ndarray) -> str:
    first, last = (shortened(levels[end], LEVEL_LETTERS) for end in (0, -1))
    return first if len(levels) == 1 else f"{first} {'or' if len(levels) == 2 else 'to'} {last}"

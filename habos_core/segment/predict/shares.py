"""The clusters' shares among new rows, with their intervals, beside those of the fit."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field
from scipy.special import ndtri

from habos_core.segment.output.names import NAME_COLUMN

ERROR_RATE = 0.05  # of an interval, and of marking any cluster as changed when none is
Share = Annotated[float, Field(ge=0, le=1)]


class Shares(BaseModel):
    """For each cluster, its share, and the size of a simple random sample that is as exact."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    shares: list[Share]
    effective_rows: list[Annotated[float, Field(gt=0)]]


class Tally:
    """Sums over labelled rows, a block at a time. Those labelled -1 count in no share."""

    def __init__(self, k: int) -> None:
        self.totals, self._squares = np.zeros(k), np.zeros(k)

    def add(self, labels: np.ndarray, weights: np.ndarray | None = None) -> "Tally":
        groups, size = labels.astype(np.intp) + 1, len(self.totals) + 1
        totals = np.bincount(groups, weights, size)[1:]
        self.totals += totals
        self._squares += totals if weights is None else np.bincount(groups, weights**2, size)[1:]
        return self

    def shares(self, are_counts: bool = True) -> Shares:
        """Survey weights are worth Kish's size, or less where the heavy rows gather in a cluster.

        The latter is p (1 - p) over the linearised variance, sum(w² (member - p)²) / sum(w)².
        """
        total, squares = self.totals.sum(), self._squares
        shares = self.totals / total
        rows = np.full(len(shares), total)
        if not are_counts:
            variance = squares * (1 - shares) ** 2 + (squares.sum() - squares) * shares**2
            with np.errstate(invalid="ignore", divide="ignore"):
                rows = total**2 * np.fmin(1 / squares.sum(), shares * (1 - shares) / variance)
        return Shares(shares=shares.round(6), effective_rows=np.maximum(rows, 1).round(1))


def compare_shares(fit: Shares, new: Shares, allowance: np.ndarray | float) -> pd.DataFrame:
    """Wilson's intervals, and two-sample z tests with Yates's and Bonferroni's corrections.

    A difference counts only by how far it exceeds `allowance`.
    """
    before, m = np.array(fit.shares), np.array(fit.effective_rows)
    now, n = np.array(new.shares), np.array(new.effective_rows)
    z = ndtri(1 - ERROR_RATE / 2)
    centre = (now + z**2 / (2 * n)) / (1 + z**2 / n)
    margin = z * np.sqrt(now * (1 - now) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    pooled, inverse = (before * m + now * n) / (m + n), 1 / m + 1 / n
    tests = len(now) if len(now) > 2 else 1
    least = ndtri(1 - ERROR_RATE / 2 / tests) * np.sqrt(pooled * (1 - pooled) * inverse)
    is_real = np.abs(now - before) > least + inverse / 2 + allowance
    change = pd.Series(np.where(now > before, "up", "down")).where(is_real)
    low, high = np.clip([centre - margin, centre + margin], 0, 1).round(6)
    columns = {"fit_share": before, "share": now, "low": low, "high": high, "change": change}
    return pd.DataFrame(columns).rename_axis("cluster").reset_index()


def share_lines(table: pd.DataFrame) -> list[str]:
    """For the terminal."""
    names = table.get(NAME_COLUMN, [""] * len(table))
    width = max(map(len, names))
    lines = [f"{'cluster':{width + 7}}     fit     new   95% interval"]
    for name, row in zip(names, table.itertuples(), strict=True):
        shares = f"{row.fit_share:6.1%}  {row.share:6.1%}  {row.low:5.1%} to {row.high:5.1%}"
        mark = f"  {row.change}: a real change" if pd.notna(row.change) else ""
        lines.append(f"{row.cluster:5}: {name:{width}}  {shares}{mark}")
    if table["change"].isna().all():
        lines.append("No share differs from the fit's by more than chance allows.")
    return lines

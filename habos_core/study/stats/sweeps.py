"""Scores and times along a parameter of planted or degraded tables."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from habos_core.study.results import Results, at_first_k, in_order_of_methods

CURVE = ["sweep", "parameter", "k", "method", "variant", "short_title"]


def along(results: Results, sweeps: list[dict[str, Any]], in_rows: bool = False) -> pd.DataFrame:
    """A line for each sweep, value and method.

    Tables that differ only in their seed are pooled: `sd` is over all their runs. With `in_rows`,
    a share of the rows is given as their number.
    """
    lines, parts = in_order_of_methods(at_first_k(results), results), []
    rows = results["datasets"].set_index("dataset")["rows"]
    names: Counter[tuple[str, str]] = Counter()
    for sweep in sweeps:
        parameter, values = sweep["parameter"], sweep["values"]
        values = rows[[*values]] if in_rows and parameter == "rows" else values
        base = results["dataset_titles"].get(sweep["base"], sweep["base"])
        fixed = (f"{key}={value}" for key, value in sweep["fixed"].items())
        is_titled = sweep["title"] and sum(x["title"] == sweep["title"] for x in sweeps) == 1
        name = sweep["title"] if is_titled else ", ".join([sweep["title"] or base, *fixed])
        names[name, parameter] += 1  # two may differ only in how they are read
        name += f" ({names[name, parameter]})" * (names[name, parameter] > 1)
        part = lines.assign(value=lines["dataset"].map(values), parameter=parameter, sweep=name)
        parts.append(part.dropna(subset="value").sort_values("value", kind="stable"))
    keys = [*CURVE[:2], "value", *CURVE[2:]]
    groups = pd.concat(parts).groupby(keys, sort=False)
    records = [dict(zip(keys, key, strict=True)) | _pooled(tables) for key, tables in groups]
    return pd.DataFrame(records, columns=[*keys, "score", "sd", "seconds", "failed"])


def timings(results: Results, sweeps: list[dict[str, Any]]) -> pd.DataFrame:
    """Each size's time, with the least-squares line of log time on log size.

    A size at which a run failed is left out, as the slowest runs are those that time out.
    """
    points = along(results, sweeps, in_rows=True).query("failed == 0 and seconds > 0")
    points = points.assign(slope=np.nan, fitted=np.nan)
    for _, curve in points.groupby(CURVE):
        if len(curve) > 1:
            x, y = np.log(curve[["value", "seconds"]].to_numpy(float).T)
            slope, intercept = np.polyfit(x, y, 1)
            points.loc[curve.index, "slope"] = slope
            points.loc[curve.index, "fitted"] = np.exp(intercept + slope * x)
    return points.drop(columns=["score", "sd", "failed"])


def slopes(results: Results, sweeps: list[dict[str, Any]]) -> pd.DataFrame:
    """A line for each sweep and method."""
    curves = timings(results, sweeps).groupby(CURVE, sort=False, as_index=False)
    return curves.agg(
        slope=("slope", "first"),
        sizes=("value", "size"),
        smallest=("value", "first"),
        largest=("value", "last"),
        seconds_smallest=("seconds", "first"),
        seconds_largest=("seconds", "last"),
    )


def _pooled(tables: pd.DataFrame) -> dict[str, Any]:
    runs, means, sds = tables[["runs", "score", "score_sd"]].to_numpy(float).T
    mean = np.nan if tables["crashed"].all() else np.average(means, weights=runs)
    squares = np.nansum((runs - 1) * sds**2) + runs @ (means - mean) ** 2
    sd = np.sqrt(squares / max(runs.sum() - 1, 1))
    seconds, failed = tables["seconds_mean"].mean(), tables["failed"].sum()
    return {"score": mean, "sd": sd, "seconds": seconds, "failed": failed}

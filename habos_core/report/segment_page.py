"""Explains a user's clusters: as one page, and in a few lines for the terminal."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd

from habos_core.cluster.methods import METHODS
from habos_core.report.pages import render

MAX_CLUSTERS, MAX_CLUSTERS_IN_TERMINAL, MAX_HEAT_ROWS = 30, 10, 40
TRAITS, KEPT_OUT_TRAITS = 5, 2
MIN_LIFT, MIN_GAP, MIN_STANDARD_ERRORS = 1.1, 0.05, 2


def _traits(summary: dict[str, Any], profiles: pd.DataFrame) -> pd.DataFrame:
    """Values that a cluster holds clearly more often than the table, the most telling first."""
    lines = profiles[profiles["cluster"] < MAX_CLUSTERS]
    gap, overall = lines["share"] - lines["overall_share"], lines["overall_share"]
    rows = np.array(summary["sizes"])[lines["cluster"]]
    chance = MIN_STANDARD_ERRORS * np.sqrt(overall * (1 - overall).clip(0) / rows)
    lines = lines[(lines["lift"] >= MIN_LIFT) & (gap >= np.maximum(MIN_GAP, chance))]
    lines = lines.assign(
        weight=(lines["share"] - lines["overall_share"])
        * lines["share"].where(lines["value"].notna(), 0),
        value=lines["value"].fillna("(missing)"),
    )
    lines = lines.sort_values("weight", ascending=False, kind="stable")
    lines = lines.drop_duplicates(["cluster", "column"])
    lines["rank"] = lines.groupby(["cluster", "clustered"]).cumcount()
    return lines[lines["rank"] < np.where(lines["clustered"], TRAITS, KEPT_OUT_TRAITS)]


def _headline(summary: dict[str, Any]) -> str:
    table = f"{summary['rows']:,} rows and {summary['clustered_columns']:,} columns"
    method, k = METHODS[summary["settings"]["method"]].title, summary["n_clusters"]
    if summary["settings"]["k"]:
        return f"{method} divided {table} into {k:,} cluster{'s' * (k > 1)}, as asked."
    if k == 1:
        return f"There are no clusters: {method} found no distinct groups in {table}."
    return f"{method} found {k:,} clusters in {table}."


def _stability(summary: dict[str, Any]) -> str:
    if not (found := summary["firmness"]):
        return "There are too few rows to tell how stable the answer is."
    same_k = "" if summary["settings"]["k"] else f", and {found['same_k']} found the same k"
    verdict = found["verdict"].replace("firm", "stable")
    return (
        f"The answer is {verdict}: {found['refits']} refits on {found['rows_per_refit']:,} "
        f"of the rows agree with it at a mean ARI of {found['mean_ari']:z.2f}{same_k}."
    )


def closing_lines(summary: dict[str, Any], profiles: pd.DataFrame) -> list[str]:
    k, traits = summary["n_clusters"], _traits(summary, profiles)
    lines = [_headline(summary)]
    for cluster in range(min(k, MAX_CLUSTERS_IN_TERMINAL) if k > 1 else 0):
        own = traits[(traits["cluster"] == cluster) & traits["clustered"]].head(3)
        words = ", ".join(f"{t.column:.40} = {t.value:.30}" for t in own.itertuples())
        size, share = summary["sizes"][cluster], summary["shares"][cluster]
        lines.append(f"{cluster:3}: {size:7,} rows {share:4.0%}  {words or 'no value stands out'}")
    if k > MAX_CLUSTERS_IN_TERMINAL:
        lines.append(f"     and {k - MAX_CLUSTERS_IN_TERMINAL:,} more")
    lines.append(_stability(summary))
    if agreement := summary["agreement_with_label"]:
        lines.append(f"Agreement with {summary['settings']['label']}: ARI {agreement['ari']:z.3f}.")
    return lines + [f"Warning: {warning}" for warning in summary["warnings"]]


def notebook_view(summary: dict[str, Any], profiles: pd.DataFrame) -> str:
    return "<pre>" + escape("\n".join(closing_lines(summary, profiles))) + "</pre>"


def segment_page(summary: dict[str, Any], profiles: pd.DataFrame, levels: pd.DataFrame) -> str:
    traits, shown = _traits(summary, profiles), min(summary["n_clusters"], MAX_CLUSTERS)
    return render(
        "segments.html",
        title=f"Clusters in {summary['file'] or 'a table'}",
        summary=summary,
        headline=_headline(summary),
        stability=_stability(summary),
        traits=[traits[traits["cluster"] == c].to_dict("records") for c in range(shown)],
        heat=_heat_rows(traits, profiles, shown),
        levels=levels,
        curve=_curve(levels),
    )


def _heat_rows(traits: pd.DataFrame, profiles: pd.DataFrame, clusters: int) -> list[dict[str, Any]]:
    key = ["column", "value"]
    rows = traits.sort_values("rank", kind="stable").drop_duplicates(key).head(MAX_HEAT_ROWS)
    rows = rows.sort_values(["clustered", "cluster", "rank"], ascending=[False, True, True])
    lines = profiles[profiles["cluster"] < clusters].fillna({"value": "(missing)"}).merge(rows[key])
    shares = lines.groupby([*key, "cluster"])["share"].sum().to_dict()
    return [
        row | {"shares": [shares.get((row["column"], row["value"], c), 0) for c in range(clusters)]}
        for row in rows.to_dict("records")
    ]


def _curve(levels: pd.DataFrame) -> dict[str, Any] | None:
    """The scores as places in a unit square, with infinite ones just above it."""
    levels = levels.dropna()
    finite = levels["score"][np.isfinite(levels["score"])]
    if len(levels) < 2 or finite.empty:
        return None
    low, high = finite.min(), finite.max()
    points = levels.assign(
        x=(levels["k"] - levels["k"].min()) / np.ptp(levels["k"]),
        y=((high - levels["score"]) / (high - low or 1)).clip(lower=-0.12),
        finite=np.isfinite(levels["score"]),
    )
    return {"points": points.to_dict("records"), "low": f"{low:z.3g}", "high": f"{high:z.3g}"}

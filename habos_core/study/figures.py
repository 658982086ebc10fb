"""The figures stage: pairs each figure with the table that it is drawn from."""

from typing import Any

import pandas as pd

from habos_core.report.figures import examples, indices, methods
from habos_core.report.figures.style import save_figure
from habos_core.study import illustrations


def draw_figures(stems: dict[str, str], inputs: Any, encoding: str, max_clusters: int) -> None:
    """`stems` gives the path, less its suffix, of each figure that is wanted."""

    def frame(name: str) -> pd.DataFrame:
        return pd.read_parquet(inputs[name])

    data = (inputs["tables"], inputs["classes"], inputs["abouts"])
    recipes: dict[str, Any] = {
        "orders": (lambda: methods.orders_table(frame("variants"), encoding), methods.draw_orders),
        "critical_difference": (
            lambda: methods.critical_difference_table(frame("comparison"), frame("tests")),
            methods.draw_critical_difference,
        ),
        "thresholds": (lambda: methods.thresholds_table(frame("summary")), methods.draw_thresholds),
        "encodings": (lambda: methods.encodings_table(frame("variants")), methods.draw_encodings),
        "levels": (
            lambda: indices.levels_table(frame("candidates"), encoding),
            indices.draw_levels,
        ),
        "validity": (lambda: indices.validity_table(frame("validity")), indices.draw_validity),
        "dendrogram": (
            lambda: illustrations.dendrogram_table(*data, encoding, max_clusters),
            examples.draw_dendrogram,
        ),
        "after_figure_1": (illustrations.after_figure_1_table, examples.draw_after_figure_1),
    }
    for name, stem in stems.items():
        table, draw = recipes[name]
        save_figure(stem, table(), draw)

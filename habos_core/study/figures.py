"""The figures rule, and the one list of figures."""

from pkgutil import resolve_name
from typing import Any

EXAMPLES = "habos_core.report.figures.examples"
INDICES = "habos_core.report.figures.indices"
METHODS = "habos_core.report.figures.methods"
# The module that holds NAME_table and draw_NAME, and the studies that the figure suits.
FIGURES = {
    "orders": (METHODS, lambda study: True),
    "critical_difference": (METHODS, lambda study: True),
    "thresholds": (METHODS, lambda study: any(method.grid for method in study.methods)),
    "encodings": (METHODS, lambda study: len(study.encodings) > 1),
    "levels": (INDICES, lambda study: True),
    "validity": (INDICES, lambda study: True),
    "dendrogram": (EXAMPLES, lambda study: any(m.built_in == "habos" for m in study.methods)),
    "after_figure_1": (EXAMPLES, lambda study: True),
}


def draw_figures(stems: dict[str, str], results: dict[str, Any]) -> None:
    """`stems` gives each figure's path, less its suffix. `results` holds frames and settings."""
    from habos_core.report.figures.style import save_figure
    from habos_core.study.stats import illustrations

    for name, stem in stems.items():
        module = resolve_name(FIGURES[name][0])
        table = getattr(module, f"{name}_table", None) or getattr(illustrations, f"{name}_table")
        save_figure(stem, table(results), getattr(module, f"draw_{name}"))

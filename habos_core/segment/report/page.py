"""A user's clusters as one offline page, and as a piece of a notebook."""

from typing import Any

from habos_core.pages import render
from habos_core.segment.report import words
from habos_core.segment.report.charts import profile_plot
from habos_core.tables.schema.names import include_flag
from habos_core.tables.schema.schema import USABLE

# Dark enough for white numerals. The numerals, not the colours, tell clusters apart.
COLOURS = [
    *("#0173b2", "#c25400", "#02805d", "#a8478f", "#6b5b00"),
    *("#4b3fa8", "#b3203a", "#00737d", "#7a4a2b", "#555d66"),
]
NAME_STEM_LETTERS = 10


def segment_page(summary: dict[str, Any], content: dict[str, Any]) -> str:
    """`content` is that of report.json."""
    set_aside = [
        (name, kind, include_flag(name))
        for name, kind in summary["column_kinds"].items()
        if kind not in (*USABLE, "empty")
    ]

    def parted_names(k: int) -> list[words.Parted]:
        names = words.cluster_names(summary, k)
        return [*map(words.parted(names, NAME_STEM_LETTERS).__getitem__, names)]

    return render(
        __package__,
        "segments.html",
        title=f"Clusters in {summary['file'] or 'a table'}",
        summary=summary,
        words=words,
        **content,
        set_aside=set_aside,
        profile_plot=profile_plot,
        colours=COLOURS,
        column_title=lambda column: words.title(column, summary["questions"]),
        short_title=words.parted_titles(summary, 160),
        parted_names=parted_names,
    )


def notebook_view(summary: dict[str, Any], traits: list[list[dict[str, Any]]]) -> str:
    return render(
        __package__, "segments_notebook.html", summary=summary, words=words, traits=traits
    )

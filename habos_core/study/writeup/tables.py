"""A table as it is shown, and its Markdown and LaTeX."""

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from habos_core.study.writeup.escapes import latex_text, markdown_text
from habos_core.study.writeup.titles import wrap

MAX_ROWS_IN_LARGER_TYPE = 40
MAX_COLUMNS_WITH_SD_BESIDE, MAX_ROWS_WITH_SD_BELOW = 8, 24
FAILED, TUNED, SIGNIFICANT, DASH = "†", "‡", "*", "\N{EN DASH}"
LATEX_RULES = "".join(
    rf"\providecommand{{\{rule}rule}}{{\hline}}" for rule in ("top", "mid", "bottom")
)
# With graphicx, a table that is wider or taller than the page shrinks to fit.
FIT_TO_PAGE = r"""\ifdefined\resizebox
\ifdim\wd\habostable>\linewidth\sbox\habostable{\resizebox{\linewidth}{!}{\usebox\habostable}}\fi
\ifdim\dimexpr\ht\habostable+\dp\habostable\relax>0.86\textheight
\sbox\habostable{\resizebox*{!}{0.86\textheight}{\usebox\habostable}}\fi
\fi"""


class Cell(NamedTuple):
    text: str
    is_number: bool = False
    is_best: bool = False
    sd: str = ""
    difference: str = ""  # follows in brackets
    mark: str = ""
    second: "Cell | None" = None  # follows after a slash


class Sheet(NamedTuple):
    header: list[str]
    blocks: list[list[list[Cell]]]  # of rows, with a rule between two blocks
    frame: pd.DataFrame  # the numbers, for the CSV file
    is_bare: bool = False  # in LaTeX, a tabular alone

    @property
    def is_right_aligned(self) -> list[bool]:
        first = self.blocks[0][0] if self.blocks else [Cell("")] * len(self.header)
        return [cell.is_number for cell in first]

    @property
    def cells(self) -> list[Cell]:
        return [cell for block in self.blocks for row in block for cell in row]

    def has_mark(self, mark: str) -> bool:
        return any(mark in cell.mark or cell.text == mark for cell in self.cells)


def number(value: Any, decimals: int = 3) -> str:
    """A large one has fewer decimals."""
    if pd.isna(value):
        return ""
    return f"{value:z,.{decimals if abs(value) < 100 else 0}f}"


def signed(value: Any, decimals: int = 3) -> str:
    text = number(value, decimals)
    return "+" * bool(text.strip("0.") and value > 0) + text


def p_value(value: float) -> str:
    """It reads as under 0.05 whenever it is."""
    return "< 0.001" if value < 0.001 else number(0.049 if 0.0495 <= value < 0.05 else value)


def seconds(value: float) -> str:
    """To two digits, or whole."""
    return (
        "" if pd.isna(value) else f"{value:,.0f}" if value >= 9.95 else f"{max(value, 1e-4):#.2g}"
    )


def best_in_bold(values: pd.Series, sign: int, text: Callable[[Any], str] = number) -> list[Cell]:
    """The best is bold, and all that tie with it."""
    is_best = np.isclose(values.astype(float), sign * (sign * values.astype(float)).max(), 1e-11, 0)
    return [
        Cell(text(value), True, bool(best)) for value, best in zip(values, is_best, strict=True)
    ]


def mean_cells(means: pd.DataFrame, decimals: int = 3) -> list[Cell]:
    """A method whose every run failed has no score to show."""
    return [
        Cell("failed" if crashed else number(mean, decimals) or DASH, True, is_best)
        for mean, crashed, is_best in means[["mean", "crashed", "is_best"]]
        .fillna({"crashed": False, "is_best": False})
        .itertuples(index=False)
    ]


def rank_cells(means: pd.DataFrame) -> list[Cell]:
    return best_in_bold(means["mean_rank"], -1, lambda rank: number(rank, 2) or DASH)


def without_empty_columns(sheet: Sheet) -> Sheet:
    rows = [row for block in sheet.blocks for row in block]
    kept = [
        place
        for place in range(len(sheet.header))
        if not rows or any(row[place].text not in ("", DASH) for row in rows)
    ]
    blocks = [[[row[place] for place in kept] for row in block] for block in sheet.blocks]
    return sheet._replace(header=[sheet.header[place] for place in kept], blocks=blocks)


def plain_sheet(frame: pd.DataFrame, header: list[str] | None = None) -> Sheet:
    """A frame as it stands."""
    names = [str(name) for name in frame.columns]
    is_numeric = [issubclass(kind.type, Real) for kind in frame.dtypes]
    rows = [
        list(map(Cell, map(_cell_text, row, names), is_numeric))
        for row in frame.itertuples(index=False)
    ]
    return Sheet(header or names, [rows] if rows else [], frame, is_bare=True)


def _cell_text(value: Any, column: str) -> str:
    if pd.isna(value):
        return ""
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if column == "p_value":
        return p_value(value)
    return f"{round(value, 1):g}" if column.startswith("n_clusters") else f"{value:z.3f}"


def markdown(table: Sheet | pd.DataFrame) -> str:
    def text(cell: Cell) -> str:
        shown = markdown_text(cell.text)
        shown = (f"**{shown}**" if cell.is_best else shown) + f" ± {cell.sd}" * bool(cell.sd)
        shown += f" ({cell.difference})" * bool(cell.difference)
        return shown + markdown_text(cell.mark) + (f" / {text(cell.second)}" if cell.second else "")

    sheet = table if isinstance(table, Sheet) else plain_sheet(table)
    rows = [
        list(map(markdown_text, sheet.header)),
        ["---:" if right else "---" for right in sheet.is_right_aligned],
        *(list(map(text, row)) for block in sheet.blocks for row in block),
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def latex(sheet: Sheet) -> str:
    """It needs no package, and uses booktabs and graphicx if they are loaded."""
    sides = ["r" if right else "l" for right in sheet.is_right_aligned]
    rows = [" & ".join(map(_latex_heading, sheet.header, sides)) + r" \\"]
    is_wide = len(sides) > MAX_COLUMNS_WITH_SD_BESIDE
    is_stacked = is_wide and sum(map(len, sheet.blocks)) <= MAX_ROWS_WITH_SD_BELOW
    for block in sheet.blocks:
        rows.append(r"\midrule")
        for row in block:
            rows.append(" & ".join(_latex_cell(cell, not is_stacked) for cell in row) + r" \\")
            if is_stacked and any(below := [*map(_latex_addition, row)]):
                rows[-1] += "[-2pt] " + " & ".join(below) + r" \\"
    lines = [rf"\begin{{tabular}}{{{''.join(sides)}}}", r"\toprule", *rows, r"\bottomrule"]
    tabular = "\n".join([*lines, r"\end{tabular}"])
    if sheet.is_bare:
        return f"{LATEX_RULES}\n{tabular}\n"
    size = "footnotesize" if len(rows) <= MAX_ROWS_IN_LARGER_TYPE else "scriptsize"
    lines = [
        LATEX_RULES + r"\ifdefined\habostable\else\newsavebox\habostable\fi",
        rf"\begingroup\{size}\setlength{{\tabcolsep}}{{{3 if is_wide else 4}pt}}%",
        rf"\begin{{lrbox}}{{\habostable}}{tabular}\end{{lrbox}}%",
        FIT_TO_PAGE,
        r"\noindent\usebox\habostable\endgroup",
    ]
    return "\n".join([*lines, ""])


def _latex_heading(title: str, side: str) -> str:
    lines = map(latex_text, wrap(title, 10, break_long_words=False, break_on_hyphens=False))
    return rf"\shortstack[{side}]{{" + r"\strut\\".join(lines) + r"\strut}"


def _latex_cell(cell: Cell, with_addition: bool = True) -> str:
    shown = rf"\textbf{{{latex_text(cell.text)}}}" if cell.is_best else latex_text(cell.text)
    shown += _latex_addition(cell) * with_addition
    shown += rf"\rlap{{\textsuperscript{{{latex_text(cell.mark)}}}}}" * bool(cell.mark)
    return shown + (f" / {_latex_cell(cell.second)}" if cell.second else "")


def _latex_addition(cell: Cell) -> str:
    if cell.difference:
        return rf"{{\scriptsize\ ({latex_text(cell.difference)})}}"
    return rf"{{\scriptsize$\pm${cell.sd}}}" * bool(cell.sd)

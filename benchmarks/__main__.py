"""Runs the parts that are named, or all, and prints and stores their tables."""

import inspect
import sys

import pandas as pd

from benchmarks import files, parts
from benchmarks.limit import limit
from benchmarks.plot import draw_scaling
from benchmarks.shapes import other_shapes, shapes
from benchmarks.study import draw, study
from habos_core.study.plots.style import save_figure
from habos_core.study.writeup.tables import markdown
from habos_core.tables.files.write import csv_text
from habos_core.tables.files.writing import write_text

OUT = "results/benchmarks"
PARTS = {
    part.__name__: part
    for part in (
        *(files.end_to_end, files.small_table, files.memory, files.start_up, study, draw),
        *(shapes, other_shapes),
        *(parts.cores, parts.wide, parts.mixed, parts.mixed_draws, parts.mixed_stepmix),
        *(parts.habos_plus, parts.habos, parts.cabosfv_c, parts.scaling, parts.cliffs, limit),
    )
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(PARTS):
        sys.exit(f"There is no part {', '.join(unknown)}. The parts are {', '.join(PARTS)}")
    for name in names or PARTS:
        print(f"## {name}\n\n{inspect.getdoc(PARTS[name])}\n", flush=True)
        table = pd.DataFrame(PARTS[name]()).convert_dtypes()
        write_text(f"{OUT}/{name}.csv", csv_text(table))
        if name == "scaling":
            page = {"style": {"columns": 2, "mplstyle": None}}
            save_figure(f"{OUT}/scaling", table, draw_scaling, page)
        print(markdown(table), flush=True)
    print(f"Tables and the scaling plot: {OUT}/")


main(sys.argv[1:])

"""Whole commands on tables of many shapes, so that none is slow unnoticed."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.measure import Lines
from benchmarks.process import HABOS, run
from habos_core.study.datasets.planted import Planted

Job = tuple[Path, dict[str, Any]]  # a file, and the options that it is clustered with
Shape = Callable[[Path, int], Job]  # writes so many rows into a folder
IN_PYTHON = """
import ast, sys, time, warnings
from habos_core import HABOSPlus, cluster_table
warnings.simplefilter("ignore")
HABOSPlus().fit([["a"], ["b"]])
start = time.perf_counter()
cluster_table(sys.argv[1], **ast.literal_eval(sys.argv[2]))
print("seconds:", time.perf_counter() - start)
"""


def _saved(folder: Path, table: pd.DataFrame, **options: Any) -> Job:
    table.to_csv(file := folder / "table.csv", index=False, float_format="%.4f")
    return file, options


def _planted(rows: int, **recipe: Any) -> pd.DataFrame:
    """With texts for categories, so that none is read as a number."""
    table, _ = Planted.model_validate({"rows": rows, "k": tables.GROUPS} | recipe).draw()
    texts = {name: cells.map("v{:.0f}".format, "ignore") for name, cells in table.items()}
    return table if recipe.get("measurements") else pd.DataFrame(texts)


def plain(folder: Path, rows: int) -> Job:
    return _saved(folder, tables.words(rows)[0])


def wide_nominal(folder: Path, rows: int) -> Job:
    return _saved(folder, _planted(rows, columns=2000))


def wide_measurements(folder: Path, rows: int) -> Job:
    return _saved(folder, _planted(rows, columns=0, measurements=2000))


def k_of_100(folder: Path, rows: int) -> Job:
    return _saved(folder, tables.words(rows)[0], k=100)


def many_categories(folder: Path, rows: int) -> Job:
    return _saved(folder, _planted(rows, categories=200))


def many_missing_cells(folder: Path, rows: int) -> Job:
    return _saved(folder, _planted(rows, columns=40, missing=0.6))


def measurements_with_gaps(folder: Path, rows: int) -> Job:
    return _saved(folder, _planted(rows, columns=0, measurements=30, missing=0.3, correlation=0.5))


def survey_weights(folder: Path, rows: int) -> Job:
    table, _ = Planted(rows=rows, columns=30, survey="plain").draw()
    weights = np.random.default_rng(0).lognormal(0, 0.5, rows)
    return _saved(folder, table.assign(weight=weights), weight="weight")


def many_kept_out_columns(folder: Path, rows: int) -> Job:
    return _saved(folder, _planted(rows, columns=320), ignore="c21:c320")


def sparse_baskets(folder: Path, rows: int) -> Job:
    """Ten of 5,000 goods a row. Each group has its own favourites."""
    rng = np.random.default_rng(0)
    goods = (rng.zipf(1.3, (rows, 10)) + 625 * rng.integers(tables.GROUPS, size=(rows, 1))) % 5000
    lines = (",".join(f"good{each}" for each in sorted({*row})) for row in goods.tolist())
    (file := folder / "table.basket").write_text("\n".join(lines), "utf-8")
    return file, {}


# With each, the most time that it should take, as a multiple of the first.
AIMS: list[tuple[Shape, int, float]] = [
    (plain, 1_000_000, 1),
    (plain, 50_000, 0.9),
    (wide_nominal, 500, 1.5),
    (wide_measurements, 500, 3),
    (k_of_100, 5000, 1.5),
]
OTHERS: list[Shape] = [
    *(many_categories, many_missing_cells, measurements_with_gaps),
    *(survey_weights, many_kept_out_columns, sparse_baskets),
]
USUAL_ROWS = 5000


def _cluster(file: Path, options: dict[str, Any], repeats: int) -> dict[str, Any]:
    flags = [each for name, value in options.items() for each in (f"--{name}", value)]
    return run(HABOS, "cluster", file, *flags, "--out", file.parent / "result", repeats=repeats)


def shapes() -> Lines:
    """`habos cluster` on long, wide and many-clustered tables, against a million rows."""
    unit = None
    for shape, rows, aim in AIMS:
        with TemporaryDirectory() as folder:
            line = _cluster(*shape(Path(folder), rows), repeats=2)
        unit = unit or line["seconds"]
        ratio = line["seconds"] / unit
        yield {"table": shape.__name__, "rows": rows, "times_the_first": ratio, "aim": aim} | line


def other_shapes() -> Lines:
    """Seconds of each command, and of `cluster_table` once imported, at two sizes."""
    for shape in OTHERS:
        for rows in (USUAL_ROWS, 10 * USUAL_ROWS):
            with TemporaryDirectory() as name:
                file, options = shape(folder := Path(name), rows)
                cluster = _cluster(file, options, repeats=2 if rows == USUAL_ROWS else 1)
                model, out = folder / "result/model.json", folder / "labels.csv"
                yield {
                    "table": shape.__name__,
                    "rows": rows,
                    "inspect": run(HABOS, "inspect", file)["seconds"],
                    "cluster": cluster["seconds"],
                    "predict": run(HABOS, "predict", model, file, "--out", out)["seconds"],
                    "cluster_table": run(IN_PYTHON, file, options)["seconds"],
                    "peak_mb": cluster["peak_mb"],
                }

"""A table's sheet, against the same cells written one by one."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from habos_core.segment.report import table_rows
from habos_core.segment.report.cells import Book, header

VALUES = [
    *("plain", " padded ", "", "two\nlines", "bell\x07", "_x0041_", "=1+1", "{0} {1}", "中文"),
    *("<r>x</r>", '</c><c r="A2"/>', "</row></sheetData>", "a & b", "long" * 9000),
    *(True, False, 1, 1.0, 0, -2.5, 1e-7, 10**15, 2**70, np.inf, np.nan, None, pd.NaT),
    *(datetime.date(2024, 2, 29), datetime.datetime(2024, 2, 29, 8), datetime.date(1850, 1, 1)),
]


def cells_of(path):
    sheet = openpyxl.load_workbook(path, read_only=True)["Rows"]
    rows = sheet.iter_rows(max_row=61, max_col=8)
    return [
        [(c.value, type(c.value) is bool, c.number_format or "General") for c in r] for r in rows
    ]


@pytest.mark.parametrize("seed", range(3))
def test_every_cell_is_what_xlsxwriter_would_write(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(table_rows, "CELLS_PER_PIECE", 50)
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "any": np.array(VALUES, object)[rng.permutation(60) % len(VALUES)],
            "text": pd.array(rng.choice(["a", "b", None], 60), "str"),
            "category": pd.Categorical(rng.choice(["a", "<b>", None], 60)),
            "whole": rng.integers(-5, 5, 60),
            "nullable": pd.array(rng.choice([1, 2, None], 60), "Int64"),
            "float": np.where(rng.random(60) < 0.2, np.nan, rng.normal(size=60).round(9)),
            "date": pd.to_datetime(rng.choice(["2020-01-01", "2021-06-30", None], 60)),
            "empty": None,
        }
    )
    fast, slow = Book(), Book()
    fast.add_table("Rows", table, [], {})
    rows = zip(*(cells.tolist() for _, cells in table.items()), strict=True)
    slow.add("Rows", [header(*table), *rows], [])
    fast.save(tmp_path / "fast.xlsx")
    slow.save(tmp_path / "slow.xlsx")
    assert cells_of(tmp_path / "fast.xlsx") == cells_of(tmp_path / "slow.xlsx")
    assert openpyxl.load_workbook(tmp_path / "fast.xlsx", read_only=True)["Rows"].max_row == 61

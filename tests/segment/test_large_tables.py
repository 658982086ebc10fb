"""Every method explains a table that is larger than the sample on which rival k are described."""

import json
from pathlib import Path

import pandas as pd
import pytest
from samples import planted

from habos_core.methods.registry import METHODS
from habos_core.segment.describe.sample import MAX_ROWS


@pytest.mark.parametrize("weight", [(), ("--weight", "w")], ids=["plain", "weighted"])
@pytest.mark.parametrize("method", METHODS)
def test_clusters_that_the_sample_misses_are_described(habos, method, weight):
    rows = 3 * MAX_ROWS
    table = planted(rows=rows, columns=8, k=3, noise=0.02)[0].astype(int)
    table.iloc[:12] = [[10 + row // 2] * 8 for row in range(12)]  # six pairs unlike all others
    table = table.map("v{}".format).assign(w=1 + table.index % 7 / 10)
    table.to_csv("in.csv", columns=table.columns[: 8 + bool(weight)], index=False)
    habos("cluster", "in.csv", "--method", method, *weight, "--out", "out")
    assert (pd.read_csv("out/labels.csv")["cluster"] >= 0).sum() == rows
    for view in json.loads(Path("out/report.json").read_bytes())["views"]:
        assert min(view["shares"]) > 0 and "w" not in [x["name"] for x in view["columns"]]
        lines = [line for column in view["columns"] for line in column["shares"]]
        assert not any(None in line["values"] for line in lines)

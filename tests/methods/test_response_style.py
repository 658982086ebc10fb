import warnings

import pandas as pd
import pytest
from samples import OUTSIDE_DATA, needs_outside_data, planted

from habos_core import HABOSPlus
from habos_core.methods.mixture.notices import ClustersOfResponseStyle, ExtremeResponding
from habos_core.notices import notice_of


def style_notices(table):
    with warnings.catch_warnings(record=True, action="always") as caught:
        HABOSPlus(max_clusters=5, kinds="ordinal").fit(table)
    return {type(notice_of(each)) for each in caught} & {ClustersOfResponseStyle, ExtremeResponding}


@pytest.mark.parametrize(
    ("survey", "items", "expected"),
    [
        ("plain", 20, set()),
        ("camps", 20, set()),
        ("halo", 20, {ClustersOfResponseStyle}),
        ("styles", 8, {ClustersOfResponseStyle}),
        ("styles", 20, {ExtremeResponding}),
    ],
)
def test_planted_styles_are_told(survey, items, expected):
    assert style_notices(planted(survey=survey, rows=800, columns=items)[0]) == expected


@needs_outside_data
@pytest.mark.parametrize(
    ("name", "expected"), [("bfi", {ExtremeResponding}), ("anes_abortion", set())]
)
def test_real_styles_are_told(name, expected):
    assert style_notices(pd.read_csv(OUTSIDE_DATA / f"wild/{name}.csv")) == expected

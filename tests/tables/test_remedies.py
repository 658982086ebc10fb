"""Each remedy that a notice offers is applied to each case file, and must have its effect."""

import re

import pytest
from reading import CASE_FILES, saved

from habos_core import InputError
from habos_core.tables.files.notices import FileDecision
from habos_core.tables.schema.notices import ColumnDecision, SpellingsMerged, ValueDecision
from habos_core.tables.schema.options import TableOptions
from habos_core.tables.schema.prepare import prepare

pytestmark = pytest.mark.usefixtures("folder")
KINDS = {"categorical": "category", "ordinal": "ordinal", "multi": "multi"}
each_file = pytest.mark.parametrize("path", CASE_FILES, ids=lambda path: path.name)


def fit(path, **options):
    return prepare(path, TableOptions(**options), private=False)


def offered(notice):
    flags = re.search(r"\((--[-, a-z]+)\)$", str(notice))
    return [flag[2:].replace("-", "_") for flag in flags[1].split(", ")] if flags else []


def check_column_flag(path, flag, notice):
    names = [*notice.columns]
    value = {"bins": 3, "keep_codes": True, "weight": names[0], "decimal": "."}.get(flag, names)
    after = fit(path, **{flag: value})
    for column in (column for column in after.schema.columns if column.name in names):
        if flag == "include":
            assert column.role == "clustered"
            assert after.features[column.features].notna().any(axis=None), column.name
        elif flag in KINDS:
            assert (column.kind, column.tick) == (KINDS[flag], None)
            assert flag != "categorical" or not (column.off_scale or column.codes)
        elif flag == "bins":
            assert len(column.edges) <= 2
        else:
            effects = {"keep_codes": not column.codes, "decimal": column.decimal == "."}
            assert (effects | {"weight": after.weights is not None})[flag]


def check_file_flag(path, flag, notice, before):
    rows = len(before.rows)
    if flag == "missing":
        first = next(iter(before.features.select_dtypes("category")))
        value = before.features[first].dropna().iloc[0]
        assert not (fit(path, missing=value).features[first] == value).any()
    elif flag == "no_header":
        assert len(fit(path, header=False).rows) > rows
    elif flag == "header_lines":
        assert len(fit(path, header_lines=1).rows) == rows + notice.facts[0] - 1
    elif flag == "encoding":
        assert notice not in fit(path, encoding="latin1").notes
    elif flag == "sheet":
        other = notice.facts[-1]
        assert FileDecision("only_sheet", (other,)) in fit(path, sheet=other).notes
    else:
        assert flag == "separator"
        with pytest.raises(InputError, match=r"The file has '[^']+'$|stray or unclosed quote"):
            fit(path, separator="~", header=True, header_lines=1, ignore="absent")


@each_file
def test_every_flag_that_is_offered_has_its_effect(path):
    before = fit(path)
    for notice in before.notes:
        for flag in offered(notice):
            if isinstance(notice, ColumnDecision | ValueDecision):
                check_column_flag(path, flag, notice)
            elif isinstance(notice, SpellingsMerged):
                assert notice not in fit(path, **{flag: True}).notes
            else:
                check_file_flag(path, flag, notice, before)


@each_file
def test_what_holds_numbers_or_dates_can_be_declared_a_measurement(path):
    before = fit(path)
    columns = before.schema.columns
    names = [c.name for c in columns if c.kind == "date" or (c.decimal and c.tick is None)]
    after = fit(path, measurement=names).features
    for name in names:
        assert after[name].dtype == float
        is_given = before.features[name].notna() if name in before.names else None
        is_given = before.written[name] != "" if is_given is None else is_given
        assert after[name].notna().equals(is_given), name


@each_file
def test_the_remedy_of_each_doubt_settles_it(path):
    remedies = {"role": "cluster", "kind": "nominal", "missing": "none"}
    for name, entry in fit(path).codebook.items():
        if entry.doubt:
            field = entry.doubt.settled_by
            codebook = saved(f'column,{field}\n"{name}",{remedies[field]}\n', "codebook.csv")
            after = fit(path, codebook=codebook)
            assert after.codebook[name].doubt is None and name in after.names

"""Decides what each column is for, and turns a source into the table that is clustered."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from habos_core.encoding.inputs import Table
from habos_core.errors import InputError
from habos_core.io.cells import fold, numbers_of
from habos_core.io.source import Source, listed
from habos_core.schema.bins import DEFAULT_BINS, cut_into_bins, quantile_edges

IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|key|no|nr|number|index|row|serial|respondent|编号)[\W_]*$"
    r"|^id[\W_]|^unnamed: \d+$)|[a-z](Id|ID)$"
)
MAX_WHOLE_CATEGORIES, MAX_FRACTIONAL_CATEGORIES = 20, 10
MIN_ROWS_TO_JUDGE = 12


class Roles(BaseModel):
    """What a user says about columns. The rest is worked out from their cells."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    label: str | None = None
    columns: list[str] = []
    ignore: list[str] = []
    identifiers: list[str] = []
    categorical: list[str] = []
    measurements: list[str] = []
    bins: int = Field(DEFAULT_BINS, ge=2, le=1000)


@dataclass(frozen=True)
class Prepared:
    features: Table
    names: list[str]
    kept_out: pd.DataFrame  # not clustered, but profiled
    classes: pd.Series | None
    kinds: dict[str, str]  # category, measurement, identifier, text or empty
    edges: dict[str, list[float]]
    notes: list[str]

    def of_kind(self, kind: str) -> list[str]:
        return [name for name, own in self.kinds.items() if own == kind]


def find_columns(wanted: Iterable[str], names: Iterable[str], option: str) -> list[str]:
    """The file's own spelling of each name."""
    wanted, names = list(wanted), list(names)
    places = places_of(wanted, names) if wanted else []
    if unknown := [name for name, place in zip(wanted, places, strict=True) if place < 0]:
        raise InputError(
            f"{option}: there is no column {listed(unknown)}. The file has {listed(names, 25)}"
        )
    return [names[place] for place in places]


def places_of(wanted: list[str], names: list[str], key: Callable[[str], str] = fold) -> list[int]:
    """Where each is among `names`, or -1. A name spelt otherwise counts if it is the only one."""
    exact, asked = {name: place for place, name in enumerate(names)}, set(wanted)
    alike: dict[str, int] = {}
    for place, name in enumerate(names):
        if name not in asked:
            alike[key(name)] = -1 if key(name) in alike else place
    return [exact.get(name, alike.get(key(name), -1)) for name in wanted]


def prepare(source: Source, roles: Roles, reserved: Iterable[str] = ()) -> Prepared:
    """`reserved` columns, such as weights, are kept out like ignored ones."""
    table, every_name = source.table, [*source.table, *source.matrix_columns]
    label = find_columns([roles.label] if roles.label is not None else [], table, "label")
    chosen = set(find_columns(roles.columns, every_name, "columns"))
    ignored = {*find_columns(roles.ignore, every_name, "ignore"), *label, *reserved}
    if both := chosen & ignored:
        raise InputError(f"columns: {listed(sorted(both))} cannot be both clustered and kept out")
    kinds = _kinds(source, roles, chosen, label)
    edges = {
        name: quantile_edges(numbers_of(table[name]), roles.bins)
        for name in table
        if kinds[name] == "measurement"
    }
    table = with_bins(table, edges)
    features: Table
    if source.matrix is None:
        usable = [name for name in table if kinds[name] in ("category", "measurement")]
    else:
        usable = source.matrix_columns
    wanted = [name not in ignored and (not chosen or name in chosen) for name in usable]
    names = [name for name, is_wanted in zip(usable, wanted, strict=True) if is_wanted]
    if not names:
        raise InputError(
            "no column is left to cluster: all are identifiers, free text, empty or kept out. "
            "Name some with --columns"
        )
    features = table[names] if source.matrix is None else source.matrix[:, np.array(wanted)]
    unprofiled = {*names, *(name for name in table if kinds[name] in ("identifier", "empty"))}
    kept_out = table[[name for name in table if name not in unprofiled]]
    classes = table[label[0]] if label else None
    return Prepared(features, names, kept_out, classes, kinds, edges, _notes(kinds, roles.bins))


def with_bins(table: pd.DataFrame, edges: dict[str, list[float]]) -> pd.DataFrame:
    """Words among the numbers, such as "refused", stay categories of their own."""
    table = table.copy(deep=False)
    for name, own_edges in edges.items():
        numbers = numbers_of(table[name])
        binned, words = cut_into_bins(numbers, own_edges), table[name][numbers.isna()].dropna()
        binned = binned.cat.add_categories(sorted(set(words) - set(binned.cat.categories)))
        binned.loc[words.index] = words.astype(object)
        table[name] = binned
    return table


def _kinds(source: Source, roles: Roles, chosen: set[str], label: list[str]) -> dict[str, str]:
    table = source.table
    told = dict.fromkeys(label, "category")
    told |= dict.fromkeys(find_columns(roles.identifiers, table, "identifiers"), "identifier")
    told |= dict.fromkeys(find_columns(roles.categorical, table, "categorical"), "category")
    for name in find_columns(roles.measurements, table, "measurements"):
        if numbers_of(table[name]).isna().all():
            raise InputError(f"measurements: column {name!r} holds no number")
        told[name] = "measurement"
    return {
        name: told.get(name)
        or _guess_kind(name, table[name], name in chosen, name in source.nominal)
        for name in map(str, table)
    }


def _guess_kind(name: str, cells: pd.Series, is_chosen: bool, is_nominal: bool) -> str:
    """Looks at sets of values only, so that the order of the rows cannot matter."""
    texts, answers = cells.cat.categories, cells.count()
    if not answers:
        return "empty"
    distinct_share = len(texts) / answers
    if not is_chosen and IDENTIFIER_NAME.search(name) and distinct_share > 0.8 and answers > 2:
        return "identifier"
    if len(texts) <= MAX_FRACTIONAL_CATEGORIES:
        return "category"
    values = numbers_of(cells).dropna().unique()
    if len(values) >= 0.75 * len(texts) and not any(re.match(r"0\d", text) for text in texts):
        is_whole = (values % 1 == 0).all()
        is_serial = np.ptp(values) < 2 * len(values) or values.min() >= 1e9
        if is_whole and is_serial and distinct_share == 1 and not is_chosen:
            return "identifier"
        most = MAX_WHOLE_CATEGORIES if is_whole else MAX_FRACTIONAL_CATEGORIES
        return "measurement" if len(values) > most and not is_nominal else "category"
    if is_chosen or answers < MIN_ROWS_TO_JUDGE:
        return "category"
    if distinct_share > 0.5 and np.mean([text.count(" ") + len(text) / 10 for text in texts]) > 4:
        return "text"
    return "identifier" if distinct_share > 0.9 else "category"


def _notes(kinds: dict[str, str], bins: int) -> list[str]:
    sentences = {
        "identifier": "Set aside as identifiers: {}. (--categorical)",
        "text": "Set aside as free text: {}. (--categorical)",
        "empty": "Set aside as empty: {}.",
        "measurement": f"Cut into at most {bins} quantile bins: {{}}. (--categorical, --bins)",
    }
    found = {kind: [name for name in kinds if kinds[name] == kind] for kind in sentences}
    return [sentences[kind].format(listed(names, 30)) for kind, names in found.items() if names]

"""A config's entries of `datasets`, and the sweeps that they form."""

from collections import defaultdict
from typing import Any

from pydantic import Field, field_validator

from habos_core.errors import InputError
from habos_core.study import batteries
from habos_core.study.datasets.dataset import Dataset
from habos_core.study.methods.entries import Name, Title
from habos_core.study.writeup.titles import with_maths


class StudyDataset(Dataset):
    name: Name
    title: Title | None = None
    control: bool = False
    source: Title | None = None
    # Filled in when an entry is expanded: what it is made from, and its value of each listed key.
    made_from: Name | None = None
    swept: dict[str, Any] = Field(default={})

    @field_validator("name")
    @classmethod
    def _is_free(cls, name: str) -> str:
        if name in ("k chosen/given", "method/variant"):
            raise InputError(f"{name!r} is already a column of the results")
        return name

    @field_validator("missing", mode="before")
    @classmethod
    def _is_no_sweep(cls, markers: Any) -> Any:
        listed = markers if isinstance(markers, list) else [markers]
        if any(isinstance(each, float) and 0 < each < 1 for each in listed):
            raise InputError(
                "it lists the texts that mean missing; put such a number in quotes. "
                f"To blank a share of the cells, write degrade: {{missing: {markers}}}"
            )
        return markers

    @property
    def is_control(self) -> bool:
        is_told = "control" in self.model_fields_set
        return self.control if is_told else self.entry.get("control") is True

    @property
    def is_ranked(self) -> bool:
        return bool(self.entry or self.planted or self.has_label) and not self.is_control

    @property
    def is_in_a_sweep(self) -> bool:
        return bool(self.swept.keys() - {"seed"})

    @property
    def shown_name(self) -> str:
        """The tables of a sweep share a title, so each adds its values."""
        values = (f"{key}={value}" for key, value in self.swept.items())
        return " ".join([with_maths(self.title), *values]) if self.title else self.name

    @property
    def unit(self) -> str:
        """What counts once in means and tests: a table with its degraded copies."""
        return self.base if self.degrade else self.name

    def table_settings(self) -> dict[str, Any]:
        """All that decides its table."""
        return self.model_dump(include=set(Dataset.model_fields), exclude_unset=True)

    @property
    def base(self) -> str:
        """The name of the data set that it is made from."""
        return self.made_from or self.use or self.name

    def lineage(self) -> dict[str, Any]:
        """For about.json: what it is made from, and how."""
        parameter = next((key for key in self.swept if key != "seed"), None)
        return {
            "base": self.base,
            "degrade": self.degrade and self.degrade.model_dump(exclude_unset=True),
            "parameter": parameter,
            "value": parameter and self.swept[parameter],
        }

    def numbers(self) -> dict[tuple[str, str], Any]:
        """Its settings under `planted` and `degrade`, but for their seeds."""
        parts = {part: getattr(self, part) for part in batteries.SWEEPS if getattr(self, part)}
        return {(part, key): value for part in parts for key, value in parts[part] if key != "seed"}


def sweeps_among(datasets: list[StudyDataset]) -> list[dict[str, Any]]:
    """Each set of planted or degraded tables that differ in one number, besides the seed.

    `fixed` holds the other settings that the config gives them, and `values` that number for
    each table, by name.
    """
    found: dict[Any, list[StudyDataset]] = defaultdict(list)
    for dataset in datasets:
        numbers = dataset.numbers()
        options = set(Dataset.model_fields) - {"name", "use", *batteries.SWEEPS}
        table = dataset.entry and (dataset.use or dataset.name)
        origin = table or None, dataset.model_dump_json(include=options)
        for key, value in numbers.items():
            if type(value) in (int, float) and key[1] in (dataset.swept or key):
                found[key, origin, *(numbers | {key: None}).items()].append(dataset)
    sweeps = (_sweep(part, key, members) for ((part, key), *_), members in found.items())
    return [sweep for sweep in sweeps if len(set(sweep["values"].values())) > 1]


def _sweep(part: str, key: str, datasets: list[StudyDataset]) -> dict[str, Any]:
    first = datasets[0]
    given = getattr(first, part).model_dump(exclude_defaults=True, exclude={key, "seed"})
    return {
        "parameter": key,
        "kind": part,
        "base": first.base,
        "title": with_maths(first.title or "") if first.swept else "",
        "fixed": given,
        "values": {each.name: each.numbers()[part, key] for each in datasets},
    }

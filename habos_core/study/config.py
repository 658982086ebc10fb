"""A study's config: checked whole, before any job."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from habos_core.errors import InputError
from habos_core.methods.encoding.names import Encoding
from habos_core.study import batteries
from habos_core.study.datasets.dataset import Dataset
from habos_core.study.methods.entries import Count, Index, Method, Name, Settings, Title
from habos_core.validation import validated

FORMAT_VERSION = 1

NamedOnly = BeforeValidator(lambda entry: {"name": entry} if isinstance(entry, str) else entry)


class StudyDataset(Dataset):
    name: Name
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
        if any(isinstance(each, float) and 0 < each < 1 for each in _as_list(markers)):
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


class Style(Settings):
    mplstyle: str | None = None
    colours: dict[str, str] = Field(default={})

    @field_validator("mplstyle")
    @classmethod
    def _is_a_style(cls, name: str | None) -> str | None:
        if name is not None and not Path(name).is_file():
            from matplotlib import style

            if name not in ("default", *style.available):
                raise InputError(
                    f"{name!r} is no file in {Path.cwd()}, and none of Matplotlib's styles: "
                    + ", ".join(style.available)
                )
        return name

    @field_validator("colours")
    @classmethod
    def _are_colours(cls, colours: dict[str, str]) -> dict[str, str]:
        from matplotlib.colors import is_color_like

        if wrong := [colour for colour in colours.values() if not is_color_like(colour)]:
            raise InputError(f"{wrong[0]!r} is no colour. Give a name, or one like '#b2182b'")
        return colours

    @property
    def files(self) -> list[str]:
        return [str(Path(x).absolute()) for x in [self.mplstyle] if x and Path(x).is_file()]


class Study(Settings):
    version: Literal[1] = FORMAT_VERSION  # type: ignore[assignment]
    name: Name
    seed: int = Field(strict=True)
    orders: Count
    max_clusters: int = Field(strict=True, ge=2)
    k: list[Literal["chosen", "given"]] = Field(min_length=1)
    timeout: float = Field(gt=0, le=1e6)
    threads: Count = 1
    datasets: list[StudyDataset] = Field(min_length=1)
    encodings: list[Encoding] = Field(min_length=1)
    methods: list[Annotated[Method, NamedOnly]] = Field(min_length=1)
    indices: list[Index] = Field(default=[])
    metric: str | list[str] = Field(default="ari", min_length=1)
    pick: str = "bic"
    focus: str | None = None
    style: Style = Style()

    @field_validator("name")
    @classmethod
    def _is_a_folder(cls, name: str) -> str:
        if set(name) & set("{}/"):
            raise InputError(f"{name!r} must not hold braces or a slash")
        return name

    @field_validator("metric", "pick")
    @classmethod
    def _is_an_index(cls, names: str | list[str], info: ValidationInfo) -> str | list[str]:
        for name in _as_list(names) if "indices" in info.data else []:
            _check_index(name, info.data["indices"], external=info.field_name == "metric")
        return names

    @field_validator("focus")
    @classmethod
    def _is_a_method(cls, name: str | None, info: ValidationInfo) -> str | None:
        names = [method.name for method in info.data.get("methods", [])]
        if name is not None and names and name not in names:
            raise InputError(f"{name!r} is not one of the methods: {', '.join(names)}")
        return name

    @model_validator(mode="after")
    def _picks_are_indices(self) -> Self:
        for method in self.methods:
            if method.pick:
                _check_index(method.pick, self.indices, False, f"methods: {method.name}: pick: ")
        return self

    @model_validator(mode="after")
    def _colours_are_of_methods(self) -> Self:
        names = [method.name for method in self.methods]
        if unknown := [name for name in self.style.colours if name not in names]:
            raise InputError(
                f"style.colours: {unknown[0]!r} is not one of the methods: {', '.join(names)}"
            )
        return self

    @model_validator(mode="after")
    def _labels_cover_the_datasets(self) -> Self:
        for method in self.methods:
            method.check_covers([dataset.name for dataset in self.datasets])
        return self

    @property
    def metrics(self) -> list[str]:
        """The first one ranks the methods."""
        return _as_list(self.metric)

    def sweeps(self) -> list[dict[str, Any]]:
        """Each set of planted or degraded tables that differ in one number, besides the seed.

        `fixed` holds the other settings that the config gives them, and `values` that number for
        each table, by name.
        """
        found: dict[Any, list[StudyDataset]] = defaultdict(list)
        for dataset in filter(lambda each: each.is_ranked, self.datasets):
            numbers = dataset.numbers()
            options = set(Dataset.model_fields) - {"name", "use", *batteries.SWEEPS}
            table = dataset.entry and (dataset.use or dataset.name)
            origin = table or None, dataset.model_dump_json(include=options)
            for key, value in numbers.items():
                if type(value) in (int, float) and key[1] in (dataset.swept or key):
                    found[key, origin, *(numbers | {key: None}).items()].append(dataset)
        sweeps = (_sweep(part, key, datasets) for ((part, key), *_), datasets in found.items())
        return [sweep for sweep in sweeps if len(set(sweep["values"].values())) > 1]

    def job(self, dataset: Dataset, method: Method) -> dict[str, Any]:
        """All that decides the runs of one method on one data set."""
        if method.labels:
            return {
                "dataset": dataset.name,
                "method": method.name,
                "sha256": method.sha256,
                "k": method.k or self.k[0],
                "cell": method.cells.index(dataset.name) if method.cells else None,
            }
        return {
            "dataset": dataset.name,
            "method": method.name,
            "reference": method.reference,
            "built_in": bool(method.built_in),
            "input": method.form,
            "settings": method.settings(),
            "orders": method.orders or self.orders,
            **self.model_dump(include={"seed", "max_clusters", "k", "encodings"}),
            **({"chooses_k": True} if method.k else {}),
        }


def _as_list(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _sweep(part: str, key: str, datasets: list[StudyDataset]) -> dict[str, Any]:
    given = getattr(datasets[0], part).model_dump(exclude_defaults=True, exclude={key, "seed"})
    return {
        "parameter": key,
        "kind": part,
        "base": datasets[0].base,
        "fixed": given,
        "values": {each.name: each.numbers()[part, key] for each in datasets},
    }


def _check_index(name: str, users: list[Index], external: bool, key: str = "") -> None:
    from habos_core.study.stats.columns import built_in_indices

    known = [*built_in_indices(external), *(i.name for i in users if i.external == external)]
    if name not in known:
        kind = "external" if external else "internal"
        raise InputError(f"{key}{name!r} is not one of the {kind} indices: {', '.join(known)}")


def load_study(config: dict[str, Any]) -> Study:
    title, entries = "the config is wrong", config.get("datasets")
    if not isinstance(entries, list):
        return validated(Study, config, title, also=_repeats(config))
    entries = batteries.with_uses(entries)
    # With one member for each entry, an error names the place that the user wrote.
    firsts = config | {"datasets": [batteries.members(entry)[0] for entry in entries]}
    validated(Study, firsts, title, also=_repeats(config))
    whole = config | {"datasets": batteries.expanded(entries)}
    study = validated(Study, whole, title, also=_repeats(whole))
    for place, entry in enumerate(entries):
        for part, key in batteries.swept_keys(entry):
            if reason := _why_idle(entry, part, key):
                raise InputError(f"{title}: datasets[{place}].{part}.{key}: {reason}")
    return study


def _why_idle(entry: dict[str, Any], part: str, key: str) -> str | None:
    """Why a list under that key would only repeat one table, if it would."""
    datasets = [StudyDataset(**each) for each in batteries.members(entry)]
    reasons = [getattr(dataset, part).idle_keys.get(key) for dataset in datasets]
    return f"a sweep over it would repeat one table, as {reasons[0]}" if all(reasons) else None


def _repeats(config: dict[str, Any]) -> list[str]:
    repeats = []
    for key in ("datasets", "methods", "indices", "encodings", "k", "metric"):
        entries = config[key] if isinstance(config.get(key), list) else []
        names = (entry.get("name") if isinstance(entry, dict) else entry for entry in entries)
        counts = Counter(str(name).casefold() for name in names if name is not None)
        repeats += [f"{key}: {name!r} is there twice" for name in counts if counts[name] > 1]
    return repeats

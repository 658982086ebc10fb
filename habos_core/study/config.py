"""A study's config: checked whole, before any job."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from habos_core.errors import InputError
from habos_core.methods.encoding.names import Encoding
from habos_core.notices import listed
from habos_core.study import batteries
from habos_core.study.datasets.dataset import Dataset
from habos_core.study.datasets.entries import StudyDataset
from habos_core.study.experiments.entry import DEFAULT_KINDS, Experiment
from habos_core.study.methods.entries import Count, Index, Method, Name, Settings
from habos_core.study.names import ONLY_DRAWN
from habos_core.study.packaged import WORKFLOW
from habos_core.study.stats.columns import built_in_indices
from habos_core.validation import validated

FORMAT_VERSION = 1
WRONG = "the config is wrong"

NamedOnly = BeforeValidator(lambda entry: {"name": entry} if isinstance(entry, str) else entry)


class Style(Settings):
    columns: Literal[1, 2] = 1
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
    experiments: list[Experiment] | None = Field(default=None, min_length=1)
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

    @property
    def metrics(self) -> list[str]:
        """The first one ranks the methods."""
        return _as_list(self.metric)

    @property
    def internal_metrics(self) -> list[str]:
        return [name for name in self.metrics if name in _indices(self.indices, external=False)]

    @property
    def scored(self) -> list[StudyDataset]:
        """The data sets on which the first metric compares methods."""
        needs_no_classes = self.metrics[0] in self.internal_metrics
        return [x for x in self.datasets if x.is_ranked or (needs_no_classes and not x.is_control)]

    @property
    def pairs(self) -> list[tuple[StudyDataset, Method]]:
        return [(x, y) for x in self.datasets for y in self.methods if y.runs_on(x.name)]

    def parts(self) -> list[tuple[Experiment, Self]]:
        """Each experiment, with the study cut to its data sets, methods, metrics and focus."""
        if self.experiments:
            return [(each, self._within(each)) for each in self.experiments]
        everything = [each.name for each in self.datasets]
        defaults = (
            Experiment(name="main", kind=kind, datasets=everything) for kind in DEFAULT_KINDS
        )
        return [(each, self._within(each)) for each in defaults]

    def needed(self) -> Self:
        """The study cut to the pairs of a data set and a method that some experiment needs."""
        pairs = {(x.name, y.name) for _, part in self.parts() for x, y in part.pairs}
        methods = [
            each.model_copy(
                update={"datasets": [x.name for x in self.datasets if (x.name, each.name) in pairs]}
            )
            for each in self.methods
        ]
        return self._cut_to(self.datasets, methods)

    def _within(self, experiment: Experiment) -> Self:
        datasets = [x for x in self.datasets if not x.is_in_a_sweep]
        part = self._cut_to(
            _picked(experiment.datasets, self.datasets) or datasets,
            _picked(experiment.methods, self.methods) or self.methods,
        )
        names, kind = [each.name for each in part.methods], experiment.module
        focus = experiment.focus or self.focus
        if experiment.kind == "ablation":
            focus = next(iter(names), None)
        metric = experiment.metric or (self.metrics if kind.EVERY_METRIC else self.metrics[0])
        return part.model_copy(
            update={"metric": metric, "focus": focus if focus in names else None}
        )

    def _cut_to(self, datasets: list[StudyDataset], methods: list[Method]) -> Self:
        """Without the data sets and the methods that are in no pair."""
        used = {
            "datasets": [x for x in datasets if any(y.runs_on(x.name) for y in methods)],
            "methods": [y for y in methods if any(y.runs_on(x.name) for x in datasets)],
        }
        return self.model_copy(update=used)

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


def _picked(names: list[str] | None, entries: list[Any]) -> list[Any]:
    by_name = {each.name: each for each in entries}
    return [by_name[name] for name in names or []]


def _indices(users: list[Index], external: bool) -> list[str]:
    return [*built_in_indices(external), *(i.name for i in users if i.external == external)]


def _check_index(name: str, users: list[Index], external: bool, key: str = "") -> None:
    if name not in (known := _indices(users, external)):
        kind = "external" if external else "internal"
        raise InputError(f"{key}{name!r} is not one of the {kind} indices: {', '.join(known)}")


def with_defaults(config: dict[str, Any]) -> dict[str, Any]:
    return dict(yaml.safe_load((WORKFLOW / "config/config.yaml").read_bytes()) | config)


def load_study(config: dict[str, Any], only_drawn: bool = False) -> Study:
    """A study that is `only_drawn` needs neither its data files nor its methods."""
    entries, context = config.get("datasets"), ONLY_DRAWN if only_drawn else None
    if not isinstance(entries, list):
        return validated(Study, config, WRONG, _repeats(config), context=context)
    entries = batteries.with_uses(entries)
    # With one member for each entry, an error names the place that the user wrote.
    firsts = config | {"datasets": [batteries.members(entry)[0] for entry in entries]}
    validated(Study, firsts, WRONG, _repeats(config), context=context)
    whole = config | {"datasets": batteries.expanded(entries)}
    study = validated(Study, whole, WRONG, _repeats(whole), context=context)
    try:
        for place, entry in enumerate(entries):
            _check_sweeps(entry, f"datasets[{place}]")
        _check_titles(study.datasets)
        _spell_out_datasets(study, entries)
        _check_experiments(study)
        for method in [] if only_drawn else study.needed().methods:
            method.check_covers(method.datasets or [])
    except InputError as error:
        raise InputError(f"{WRONG}: {error}") from None
    return study


def _check_sweeps(entry: Any, place: str) -> None:
    for part, key in batteries.swept_keys(entry):
        members = batteries.members(entry)
        datasets = (StudyDataset.model_validate(each, context=ONLY_DRAWN) for each in members)
        reasons = [getattr(dataset, part).idle_keys.get(key) for dataset in datasets]
        if all(reasons):
            raise InputError(
                f"{place}.{part}.{key}: a sweep over it would repeat one table, as {reasons[0]}"
            )


def _check_titles(datasets: list[StudyDataset]) -> None:
    seen: dict[str, StudyDataset] = {}
    for each in datasets:
        if (first := seen.setdefault(each.shown_name, each)) is not each:
            raise InputError(f"datasets: {first.name!r} and {each.name!r} have the same title")


def _spell_out_datasets(study: Study, entries: list[Any]) -> None:
    """Where a method or an experiment names a battery or a sweep, puts in its tables' names."""
    members = {
        str(entry["name"] if isinstance(entry, dict) else entry): [
            str(each["name"]) for each in batteries.members(entry)
        ]
        for entry in entries
    }
    members |= {each.name: [each.name] for each in study.datasets if each.name not in members}
    for key in ("methods", "experiments"):
        for place, each in enumerate(getattr(study, key) or []):
            if each.datasets:
                _check_names(each.datasets, [*members], f"{key}[{place}].datasets", "the data sets")
                each.datasets = [*dict.fromkeys(x for name in each.datasets for x in members[name])]


def _check_experiments(study: Study) -> None:
    methods = [each.name for each in study.methods]
    indices = [*_indices(study.indices, external=True), *_indices(study.indices, external=False)]
    for place, each in enumerate(study.experiments or []):
        key = f"experiments[{place}]"
        _check_names(each.methods or [], methods, f"{key}.methods", "the methods")
        _check_names(_as_list(each.metric or []), indices, f"{key}.metric", "the indices")
        if not (each.datasets or any(not x.is_in_a_sweep for x in study.datasets)):
            raise InputError(f"{key}.datasets: name them, as a sweep is never taken by default")
        part = study._within(each)
        running = [method.name for method in part.methods]
        if idle := [
            name for name in each.methods or methods * (not running) if name not in running
        ]:
            raise InputError(
                f"{key}.methods: {idle[0]!r} is limited to other data sets than this experiment's"
            )
        _check_names([each.focus] if each.focus else [], running, f"{key}.focus", "its methods")
        try:
            each.module.check(each, part)
        except InputError as error:
            raise InputError(f"{key}.{error}") from None


def _check_names(names: list[str], known: list[str], key: str, what: str) -> None:
    for name, count in Counter(names).items():
        if name not in known:
            raise InputError(f"{key}: {name!r} is not one of {what}: {listed(known, 30)}")
        if count > 1:
            raise InputError(f"{key}: {name!r} is there twice")


def _repeats(config: dict[str, Any]) -> list[str]:
    repeats = []
    for key in ("datasets", "methods", "indices", "experiments", "encodings", "k", "metric"):
        entries = config[key] if isinstance(config.get(key), list) else []
        names = (entry.get("name") if isinstance(entry, dict) else entry for entry in entries)
        counts = Counter(str(name).casefold() for name in names if name is not None)
        repeats += [f"{key}: {name!r} is there twice" for name in counts if counts[name] > 1]
    return repeats

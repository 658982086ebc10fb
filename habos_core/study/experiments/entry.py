"""A config's entry of `experiments`, and the plans of its tables and figures."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from habos_core.errors import InputError
from habos_core.study.methods.entries import Name, Settings, Title
from habos_core.study.names import slug

if TYPE_CHECKING:
    from habos_core.study.config import Study

Kind = Literal[
    "comparison", "ablation", "sensitivity", "scalability", "robustness", "embedding", "validity"
]
# What a config without `experiments` gets, on all its data sets and methods.
DEFAULT_KINDS: list[Kind] = ["comparison", "robustness", "sensitivity", "validity"]
# By file name. A plan says how a table or a figure is made, and its other keys are settings.
Plans = dict[str, dict[str, Any]]


class Experiment(Settings):
    name: Name
    kind: Kind
    title: Title | None = None
    datasets: list[str] | None = Field(default=None, min_length=1)
    methods: list[str] | None = Field(default=None, min_length=1)
    metric: str | list[str] | None = Field(default=None, min_length=1)
    focus: str | None = None

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.kind}")


def check_is_scored(study: "Study") -> None:
    if not study.scored:
        raise InputError(
            f"datasets: {study.metrics[0]} needs one that has classes and is no control"
        )


def plain_tables(*names: str) -> Plans:
    return {name: {"table": name} for name in names}


def table_by_k(name: str, study: "Study", metric: str | None = None) -> Plans:
    """One for each k. The file's name leaves out the first k, and a metric that is not given."""
    stem = f"{name}_{slug(metric)}" if metric else name
    return {
        stem + f"_{k}" * (k != study.k[0]): {"table": name, "k": k, "metric": metric}
        for k in study.k
    }


def results_tables(study: "Study") -> Plans:
    """The scores on each data set, for each k and metric."""
    every = (table_by_k("results", study, metric) for metric in (None, *study.metrics))
    return {name: plan for plans in every for name, plan in plans.items()}


def figure(name: str, module: str, part: str = "", **settings: Any) -> Plans:
    """The module of `plots` holds NAME_table and draw_NAME. `part` ends the file's name.

    A figure with `if_any=True` is written only if its table has a line.
    """
    plan = {"figure": name, "module": f"habos_core.study.plots.{module}", **settings}
    return {f"{name}_{slug(part)}" if part else name: plan}


def for_each_metric(study: "Study", plans: Plans) -> Plans:
    """The files' names leave out the first metric."""
    return {
        name + f"_{slug(metric)}" * bool(place): plan | {"metric": metric}
        for place, metric in enumerate(study.metrics)
        for name, plan in plans.items()
    }

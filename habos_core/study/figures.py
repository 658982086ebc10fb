"""The figures rule, and the one list of figures."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from habos_core.study.jobs.job import Job
from habos_core.study.names import slug
from habos_core.study.results import MIN_DATASETS, Results, for_metric, with_frames

if TYPE_CHECKING:
    from habos_core.study.config import Study, StudyDataset

MAX_COLUMNS = 14  # of a heat map; past this, each k has its own
PLOTS = "habos_core.study.plots"
Plan = dict[str, Any]
# Whether a user's estimator has a `history_` shows only when it has run.
CONVERGENCE: Plan = {"figure": "convergence", "module": f"{PLOTS}.curves"}


def unit_of(dataset: "StudyDataset") -> str:
    """What counts once in means and tests: a table with its degraded copies."""
    return dataset.base if dataset.degrade else dataset.name


def all_figures(study: "Study") -> dict[str, tuple[Plan, Any]]:
    """By file name: how it is drawn, and whether the study has anything to show in it.

    A plan's `module` holds FIGURE_table and draw_FIGURE, and its other keys reach them as settings.
    """
    ranked = [dataset for dataset in study.datasets if dataset.is_ranked]
    ours = {method.built_in for method in study.methods}
    grids = {len(method.varied) for method in study.methods if method.grid}
    # What kind a user's table is shows only when it is read.
    kinds = {
        dataset.entry.get("kind", unit_of(dataset)) for dataset in ranked if not dataset.planted
    }
    kinds |= {dataset.planted.kind for dataset in ranked if dataset.planted}
    repeated = {m.built_in for m in study.methods if m.labels or (m.orders or study.orders) > 1}
    can_test = (
        len({unit_of(dataset) for dataset in ranked}) >= MIN_DATASETS and len(study.methods) > 1
    )
    is_wide = len(study.methods) * len(study.k) > MAX_COLUMNS
    rivals, figures = {"habos", "cabosfv_c"}, {}

    def add(figure: str, module: str, suits: Any, part: str = "", **settings: Any) -> None:
        plan = {"figure": figure, "module": f"{PLOTS}.{module}", **settings}
        figures[f"{figure}_{slug(part)}" if part else figure] = plan, suits

    for place, metric in enumerate(study.metrics):
        add("critical_difference", "methods", can_test, metric * bool(place), metric=metric)
    add("scores", "overview", len(ranked) > 1, shown_k=study.k[:1] if is_wide else study.k)
    for k in ("chosen", "given"):
        add("scores", "overview", len(ranked) > 1 and is_wide and k in study.k[1:], k, shown_k=[k])
    add("kinds", "overview", len(kinds) > 1)
    add("runtime", "overview", ranked and not all(method.labels for method in study.methods))
    for sweep in study.sweeps():
        add("sweeps", "curves", True, sweep["parameter"], parameter=sweep["parameter"])
    add("orders", "methods", repeated or len(ranked) < 2)
    add("convergence", "curves", "habos_plus" in ours)
    add("thresholds", "grids", 1 in grids)
    add("grid", "grids", grids - {1})
    add("validity", "indices", ranked)
    add("habos_accuracy", "methods", ranked and rivals <= ours)
    add("habos_stability", "methods", ranked and rivals <= repeated)
    add("encodings", "methods", len(study.encodings) > 1 and ours & rivals)
    add("levels", "indices", "habos" in ours and "chosen" in study.k)
    add("dendrogram", "examples", "habos" in ours)
    add("after_figure_1", "examples", "habos" in ours)
    return figures


def planned_figures(study: "Study") -> dict[str, Plan]:
    return {name: plan for name, (plan, suits) in all_figures(study).items() if suits}


def drawn_figures(results: Results) -> dict[str, Plan]:
    """Those planned, and the convergence of a user's estimator."""
    return dict(results["figures"]) | (
        {"convergence": CONVERGENCE} if len(results["history"]) else {}
    )


def figures_job(job: Job) -> list[str]:
    """Returns the files that it wrote, which may be more than were planned."""
    from habos_core.study.plots.style import save_figure

    results, folder = with_frames(job.settings, job.inputs), Path(job.output("png")).parent
    figures = drawn_figures(results)
    for name, plan in figures.items():
        module, figure = resolve_name(plan["module"]), plan["figure"]
        shown = for_metric(results, plan.get("metric")) | plan
        table = getattr(module, f"{figure}_table")(shown)
        save_figure(f"{folder}/{name}", table, getattr(module, f"draw_{figure}"), shown)
    return [f"{folder}/{name}.{kind}" for name in figures for kind in ("png", "pdf", "csv")]

"""The figures rule: draws what each experiment plans."""

from pkgutil import resolve_name

from habos_core.study.jobs.job import Job
from habos_core.study.plots.style import save_figure
from habos_core.study.results import for_metric, with_frames


def figures_job(job: Job) -> list[str]:
    """Returns those of its optional outputs that it wrote."""
    folder, written = job.settings["folder"], []
    shared = {"root": folder} | {name: job.settings[name] for name in ("style", "store")}
    for results in with_frames(job.settings, folder)[1]:
        for name, plan in results["figures"].items():
            module, figure = resolve_name(plan["module"]), plan["figure"]
            shown = for_metric(results, plan.get("metric")) | shared | plan
            table = getattr(module, f"{figure}_table")(shown)
            if len(table) or not plan.get("if_any"):
                stem = f"{folder}/figures/{results['folder']}{name}"
                written += save_figure(stem, table, getattr(module, f"draw_{figure}"), shown)
    return [path for path in job.optional_outputs if path in written]

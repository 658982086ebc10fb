"""The jobs that write the tables, figures and reports. They need nothing but stored results."""

from dataclasses import replace
from typing import Any

from habos_core.study import targets
from habos_core.study.config import Study
from habos_core.study.jobs.job import Files, Job, key_of
from habos_core.study.jobs.sources import source_hash
from habos_core.study.packaged import PACKAGE, WORKFLOW
from habos_core.study.results import LONG_TABLES, frames_by_folder, planned_figures

FIGURE_FORMATS = ["pdf", "csv", "png"]


def presenting(
    study: Study, folder: str, store: dict[str, Any], scores: Files, provenance: list[str]
) -> tuple[Job, Job, Job]:
    """`store` is as in provenance.json, and `provenance` lists what the report waits for."""
    settings = targets.study_settings(study) | {"folder": folder}
    tables = _tables_job(settings, store, scores)
    figures = _figures_job(study, settings, store, tables)
    return tables, figures, _report_job(study, settings, figures, provenance)


def captions_of(figures: Job) -> dict[str, str]:
    """For each PNG file that is certain, the name of its caption in workflow/report/."""
    plans = (plan for plan in planned_figures(figures.settings).values() if not plan.get("if_any"))
    return {png: plan["figure"] for png, plan in zip(figures.outputs["png"], plans, strict=True)}


def publishing(
    function: str,
    folder: str,
    name: str,
    settings: dict[str, Any],
    inputs: Files,
    sources: list[str] | None = None,
    **outputs: list[str],
) -> Job:
    """The inputs' paths hold their keys, and `after` that of the step before."""
    function = f"{__package__}.{function}"
    key = key_of(settings, inputs, source_hash(function.partition(":")[0], *sources or []))
    outputs["checksums"] = [f"checksums/{name}/{key}.json"]
    paths = {part: [f"{folder}/{x}" for x in each] for part, each in outputs.items()}
    return Job(function, key, settings, inputs, paths)


def _tables_job(settings: dict[str, Any], store: dict[str, Any], scores: Files) -> Job:
    folder, whole = settings["folder"], settings["whole"]
    scopes, frames = [whole, *settings["experiments"]], frames_by_folder(settings)
    stems = dict.fromkeys(each["folder"] + name for each in scopes for name in each["sheets"])
    tables = [f"{stem}.{kind}" for stem in stems for kind in ("csv", "md", "tex")]
    abouts = [f"{folder}/{store[name]['data']}about.json" for name in whole["units"]]
    return publishing(
        "summarise:summarise_job",
        folder,
        "tables",
        settings,
        scores | {"abouts": abouts},
        frames=[f"frames/{place}{name}.parquet" for place in frames for name in frames[place]],
        tables=[f"tables/{name}" for name in (*tables, *(f"{x}.csv" for x in LONG_TABLES))],
    )


def _figures_job(study: Study, settings: dict[str, Any], store: dict[str, Any], tables: Job) -> Job:
    folder, plans = settings["folder"], planned_figures(settings)
    data = [f"{folder}/{store[name]['data']}" for name in settings["whole"]["units"]]
    inputs = {"frames": tables.outputs["frames"], "after": [tables.checksums]}
    inputs["data"] = [place + name for place in data for name in ("table.npz", "classes.npy")]
    certain = [stem for stem, plan in plans.items() if not plan.get("if_any")]
    job = publishing(
        "figures:figures_job",
        folder,
        "figures",
        settings | {"style": study.style.model_dump(), "store": store},
        inputs,
        [*dict.fromkeys(plan["module"] for plan in plans.values()), *study.style.files],
        **{kind: [f"figures/{stem}.{kind}" for stem in certain] for kind in FIGURE_FORMATS},
    )
    optional = (f"{folder}/figures/{stem}" for stem in plans if stem not in certain)
    return replace(job, optional_outputs=[f"{x}.{y}" for x in optional for y in FIGURE_FORMATS])


def _report_job(study: Study, settings: dict[str, Any], figures: Job, provenance: list[str]) -> Job:
    needed, names = study.needed(), {plan["figure"] for plan in planned_figures(settings).values()}
    captions = {name: WORKFLOW / f"workflow/report/{name}.rst" for name in sorted(names)}
    texts = [PACKAGE / "templates/base.html", PACKAGE / "study/references.bib"]
    texts += sorted((PACKAGE / "study/writeup/templates").rglob("*.*"))
    own = {
        "setup": targets.setup_settings(study),
        "citations": [cited for each in needed.methods for cited in each.citations],
        "entries": {each.catalogue_name: each.entry for each in needed.datasets if each.entry},
        "captions": {name: path.read_text("utf-8") for name, path in captions.items()},
    }
    inputs = {"frames": figures.inputs["frames"], "pictures": figures.outputs["png"]}
    return publishing(
        "report:report_job",
        settings["folder"],
        "report",
        settings | own,
        inputs | {"after": [figures.checksums, *provenance]},
        [*map(str, texts)],
        page=["report.html"],
        paper=["experiments.tex", "section.tex", "numbers.tex"],
        bibliography=["references.bib"],
    )

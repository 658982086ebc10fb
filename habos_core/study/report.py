"""The report rule: the page, and the paper's section with its numbers and references."""

from pathlib import Path

from habos_core.study.jobs import checksums
from habos_core.study.jobs.job import Job
from habos_core.study.provenance import read_record
from habos_core.study.references import bibliography
from habos_core.study.results import planned_figures, with_frames
from habos_core.study.writeup.page import Writeup
from habos_core.study.writeup.section import Picture
from habos_core.tables.files.writing import write_text


def report_job(job: Job) -> None:
    settings, folder = job.settings, job.settings["folder"]
    whole, parts = with_frames(settings, folder)
    drawn = {*map(Path, checksums.listed(Path(job.input("after")), "written"))}
    pictures = {}
    for stem, plan in planned_figures(settings).items():
        png = Path(folder, "figures", f"{stem}.png")
        if png in drawn and len(png.with_suffix(".csv").read_bytes().splitlines()) > 1:
            pictures[stem] = Picture(settings["captions"][plan["figure"]], png)
    provenance = read_record(f"{folder}/provenance.json")
    writeup = Writeup(whole | settings["setup"], parts, pictures, provenance)
    write_text(job.output("bibliography"), bibliography(settings["citations"], settings["entries"]))
    for path in job.outputs["paper"]:
        write_text(path, writeup.latex(Path(path).name))
    write_text(job.output("page"), writeup.page())

"""What `habos run` does to a study's folder first, as Snakemake deletes a job's old outputs."""

import os
import shutil
import zipfile
import zlib
from itertools import count
from pathlib import Path

from habos_core.errors import InputError
from habos_core.notices import counted, listed
from habos_core.study.jobs import checksums
from habos_core.study.jobs.job import Job
from habos_core.study.jobs.label_store import Labels, set_aside_path
from habos_core.study.plan import Plan
from habos_core.tables.files.writing import as_input_error, read_json, sha256_of, writing


def not_ours(plan: Plan) -> list[str]:
    """The outputs that were edited, are damaged, or were not written by a job of ours."""
    fits = [job.output("fit") for job in plan.fits]
    found = [path for path in fits if Path(path).exists() and not _is_sound_archive(path)]
    return found + edited_outputs(plan.folder, plan.published)


def edited_outputs(folder: str, jobs: list[Job]) -> list[str]:
    found = (path for job in jobs for path in _changed(job, job.optional_outputs))
    return [path for path in found if not path.startswith(f"{folder}/frames/")]


def keep(folder: str, jobs: list[Job], paths: list[str]) -> None:
    """Moves the files to kept/, where they replace nothing, and has their jobs run again."""
    kept = Path(folder, "kept")
    for job in jobs:
        if _changed(job) or {*paths} & checksums.written(Path(job.checksums).parent).keys():
            _outdate(job)
    for path in map(Path, paths):
        place = kept / path.relative_to(folder)
        places = (place if n == 1 else place.with_stem(f"{place.stem}-{n}") for n in count(1))
        with as_input_error("keep", path):
            place.parent.mkdir(parents=True, exist_ok=True)
            path.rename(next(each for each in places if not os.path.lexists(each)))
    if paths:
        moved = f"Moved {counted(len(paths), 'edited, damaged or unknown file')} to {kept}/"
        print(f"{moved}: {named(paths, folder)}.", flush=True)


def named(paths: list[str], folder: str) -> str:
    return listed([path.removeprefix(f"{folder}/") for path in paths], 20)


def repair_store(plan: Plan) -> None:
    """Deletes damaged working files, and remakes a table whose loss would repeat its fits."""
    for path, job in plan.downloads.items():
        if Path(path).exists() and sha256_of(path) != job.settings["sha256"]:
            Path(path).unlink()
    for dataset in plan.datasets:
        for job in (plan.encode(dataset), plan.evaluate(dataset)):
            if _changed(job):
                for path in job.all_outputs:
                    Path(path).unlink(missing_ok=True)
        fits = (plan.cluster(dataset, method).output("fit") for method in plan.methods_on(dataset))
        if any(Path(path).exists() for path in fits):
            _encode(plan, dataset)


def adopt_labels(plan: Plan) -> tuple[int, int]:
    """Stores the files in labels/ as the fits that the config asks for.

    Returns how many it took, and how many fits are still lacking.
    """
    taken = 0
    for (dataset, _), job, path in zip(
        plan.pairs, plan.fits, plan.labels.outputs["labels"], strict=True
    ):
        if not Path(job.output("fit")).exists() and _is_sound_archive(path):
            rows = read_json(_encode(plan, dataset).output("about"))["rows"]
            if (found := len(Labels.load(path).labels[0])) != rows:
                raise InputError(
                    f"{path} has labels for {found:,} rows, but its data set has {rows:,}"
                )
            with writing(job.output("fit")) as draft:
                shutil.copyfile(path, draft)
            taken += 1
    pairs = [*zip(plan.labels.inputs["fits"], plan.labels.outputs["labels"], strict=True)]
    lacking = sum(not Path(fit).exists() for fit, _ in pairs)
    if not lacking and all(Path(b).is_file() and sha256_of(a) == sha256_of(b) for a, b in pairs):
        checksums.write(plan.labels.checksums, plan.labels.inputs["fits"], plan.labels.all_outputs)
    return taken, lacking


def mark_for_retry(plan: Plan) -> int:
    """Makes the next run repeat what failed. Returns the number of jobs with a failure."""
    from pyarrow.parquet import read_table

    jobs = 0
    for scoring in map(plan.evaluate, plan.datasets):
        if Path(failures := scoring.output("failures")).exists() and any(
            read_table(failures)["index"].to_pylist()
        ):
            Path(failures).unlink()
            jobs += 1
    for path in (Path(job.output("fit")) for job in plan.fits):
        if path.exists() and any(run["status"] != "ok" for run in Labels.load(path).runs):
            path.replace(set_aside_path(path))
            jobs += 1
    return jobs


def unused_in_store(plan: Plan) -> list[Path]:
    jobs = [*plan.downloads.values(), *plan.fits]
    jobs += [step(dataset) for dataset in plan.datasets for step in (plan.encode, plan.evaluate)]
    used = {Path(path) for job in jobs for path in job.all_outputs}
    used |= {set_aside_path(job.output("fit")) for job in plan.fits}
    return [
        path
        for path in Path(plan.folder, "store").rglob("*")
        if path.is_file() and path not in used
    ]


def _changed(job: Job, further: list[str] | None = None) -> list[str]:
    known = checksums.written(Path(job.checksums).parent)
    paths = dict.fromkeys([*job.all_outputs, *(further or [])])
    present = (path for path in paths if path != job.checksums and os.path.lexists(path))
    return [x for x in present if not Path(x).is_file() or sha256_of(x) not in known.get(x, ())]


def _outdate(job: Job) -> None:
    """Under another name, its checksums still tell which of the job's other files are ours."""
    if (path := Path(job.checksums)).exists():
        path.replace(path.with_stem(f"{path.stem}-outdated"))


def _encode(plan: Plan, dataset: str) -> Job:
    job = plan.encode(dataset)
    if not all(Path(path).exists() for path in job.all_outputs):
        for path in job.inputs.get("file", []):
            if not Path(path).exists():
                plan.downloads[path].run()
        job.run()
    return job


def _is_sound_archive(path: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None and "labels.npy" in archive.namelist()
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error):
        return False

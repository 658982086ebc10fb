"""A study's jobs, each with the paths of its files and a key: a hash of all that they depend on.

Encoded tables, fits and scores stand in store/ under their keys, and are up to date if they exist.
The outputs that users open have fixed paths, so there the key is in the name of their checksums.
"""

import hashlib
import json
from functools import cache, cached_property
from typing import Any

import yaml

from habos_core.errors import InputError
from habos_core.study import targets
from habos_core.study.config import load_study
from habos_core.study.figures import CONVERGENCE, planned_figures
from habos_core.study.jobs.job import Files, Job
from habos_core.study.jobs.sources import imported_versions, source_hash, users_files
from habos_core.study.names import slug, suffix
from habos_core.study.packaged import PACKAGE, WORKFLOW
from habos_core.tables.files.writing import sha256_of

STUDY = "habos_core.study"
KEY_LENGTH = 16


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:KEY_LENGTH]


class Plan:
    """The rules fill in the patterns of the paths, and then ask for the job with those values."""

    fit_log = "logs/cluster/{dataset}/{method}/{key}.log"
    score_log = "logs/evaluate/{dataset}/{key}.log"

    def __init__(self, config: dict[str, Any], folder: str | None = None) -> None:
        defaults = yaml.safe_load((WORKFLOW / "config/config.yaml").read_bytes())
        self.study = study = load_study(defaults | config)
        self.datasets = {slug(each.name): each for each in study.datasets}
        self.methods = {slug(each.name): each for each in study.methods}
        self.pairs = [(dataset, method) for dataset in self.datasets for method in self.methods]
        self.figure_plans = planned_figures(study)
        self.folder = folder or f"results/{study.name}"
        store = f"{self.folder}/store"
        self.download_path = f"{store}/downloads/{{key}}{{suffix}}"
        self.fit_path = f"{store}/fits/{{dataset}}/{{method}}/{{key}}.npz"
        encoded = {"table": "table.npz", "classes": "classes.npy", "about": "about.json"}
        self.encoded_paths = _in_folder(f"{store}/data/{{dataset}}/{{key}}", encoded)
        scores = {kind: f"{kind}.parquet" for kind in targets.SCORES}
        self.score_paths = _in_folder(f"{store}/scores/{{dataset}}/{{key}}", scores)
        self._hash = cache(sha256_of)
        self._encode, self._cluster = cache(self._encoding), cache(self._clustering)
        self._evaluate = cache(self._evaluation)

    def targets(self) -> list[str]:
        """Snakemake makes a missing file again only if it is asked for, so the fits count too."""
        return [path for job in self.jobs for path in job.all_outputs]

    @property
    def jobs(self) -> list[Job]:
        """From the fits on, each after those that it needs."""
        return [*self.fits, *map(self.evaluate, self.datasets), *self.published]

    @property
    def fits(self) -> list[Job]:
        return [self.cluster(*pair) for pair in self.pairs]

    @property
    def published(self) -> list[Job]:
        """The jobs whose outputs have fixed paths."""
        return [self.labels, self.summarise, self.figures, self.report]

    @cached_property
    def downloads(self) -> dict[str, Job]:
        """By their paths."""
        origins = [each.origin() for each in self.study.datasets]
        origins += [each.origin() for each in self.study.methods]
        jobs = [self._download(origin) for origin in origins if origin]
        return {job.output("file"): job for job in jobs}

    def download(self, key: str, suffix: str) -> Job:
        return self.downloads[self.download_path.format(key=key, suffix=suffix)]

    def encode(self, dataset: str, key: str | None = None) -> Job:
        return _checked(self._encode(dataset), key)

    def cluster(self, dataset: str, method: str, key: str | None = None) -> Job:
        return _checked(self._cluster(dataset, method), key)

    def evaluate(self, dataset: str, key: str | None = None) -> Job:
        return _checked(self._evaluate(dataset), key)

    def _download(self, origin: dict[str, Any]) -> Job:
        key = origin["sha256"][:KEY_LENGTH]
        path = self.download_path.format(key=key, suffix=suffix(origin["file"]))
        return Job(f"{STUDY}.download:download_job", key, origin, {}, {"file": [path]})

    def _encoding(self, name: str) -> Job:
        """A local file is in the key, and is no input: neither its path nor its date matters."""
        dataset = self.datasets[name]
        settings = {"dataset": dataset.table_settings(), "lineage": dataset.lineage()}
        local = {str(x): self._hash(x) for x in (dataset.local_file, dataset.codebook) if x}
        key = key_of(settings, dataset.entry, [*local.values()], source_hash(f"{STUDY}.encode"))
        inputs = self._download(dataset.origin()).outputs if dataset.origin() else {}
        outputs = _each_filled(self.encoded_paths, dataset=name, key=key)
        return Job(f"{STUDY}.encode:encode_job", key, settings, inputs, outputs, users_files=local)

    def _clustering(self, dataset: str, name: str) -> Job:
        method, encoded = self.methods[name], self.encode(dataset)
        settings = self.study.job(self.datasets[dataset], method)
        inputs = {part: encoded.outputs[part] for part in ("table", "about")}
        function, runners = f"{STUDY}.cluster:cluster_job", [f"{STUDY}.methods.fitting"]
        files = [method.environment] if method.environment else []
        if method.labels:
            function, runners = f"{STUDY}.methods.partitions:import_job", []
            if method.origin():
                inputs |= self._download(method.origin()).outputs
            else:
                files = [method.labels_file(settings["dataset"])]
                settings["file"] = files[0]
        code = source_hash(function.partition(":")[0], *runners, *method.sources())
        local = {file: self._hash(file) for file in files}
        key = key_of(settings, encoded.key, code, [*local.values()])
        outputs = _each_filled({"fit": self.fit_path}, dataset=dataset, method=name, key=key)
        local |= users_files(*method.sources())
        return Job(function, key, settings, inputs, outputs, self.study.timeout, local)

    def _evaluation(self, dataset: str) -> Job:
        fits = {method: self.cluster(dataset, method) for method in self.methods}
        methods = [
            targets.scoring_settings(self.study, self.methods[method])
            | {"log_file": self.fit_log.format(dataset=dataset, method=method, key=fit.key)}
            for method, fit in fits.items()
        ]
        places = [place for index in self.study.indices for place in index.sources()]
        code = source_hash(f"{STUDY}.evaluate", f"{STUDY}.methods.users_index", *places)
        key = key_of(methods, [fit.key for fit in fits.values()], code)
        settings = {"methods": methods, "log_file": self.score_log.format(dataset=dataset, key=key)}
        inputs = {part: self.encode(dataset).outputs[part] for part in ("table", "classes")}
        inputs["fits"] = [fit.output("fit") for fit in fits.values()]
        outputs = _each_filled(self.score_paths, dataset=dataset, key=key)
        function, timeout = f"{STUDY}.evaluate:evaluate_job", self.study.timeout
        return Job(function, key, settings, inputs, outputs, timeout, users_files(*places))

    @cached_property
    def labels(self) -> Job:
        inputs = {"fits": [fit.output("fit") for fit in self.fits]}
        copies = [f"labels/{dataset}/{method}.npz" for dataset, method in self.pairs]
        return self._publishing("jobs.label_store:labels_job", "labels", {}, inputs, labels=copies)

    @cached_property
    def summarise(self) -> Job:
        scored = [self.evaluate(dataset).outputs for dataset in self.datasets]
        inputs = {kind: [outputs[kind][0] for outputs in scored] for kind in targets.SCORES}
        return self._publishing(
            "summarise:summarise_job",
            "tables",
            targets.table_settings(self.study),
            inputs | {"abouts": self._encoded("about"), "after": [self.labels.checksums]},
            frames=[f"frames/{name}.parquet" for name in targets.FRAMES],
            tables=[f"tables/{name}" for name in targets.table_files(self.study)],
        )

    @cached_property
    def figures(self) -> Job:
        inputs = {"frames": self.summarise.outputs["frames"], "abouts": self._encoded("about")}
        inputs |= {"tables": self._encoded("table"), "classes": self._encoded("classes")}
        modules = [figure["module"] for figure in (*self.figure_plans.values(), CONVERGENCE)]
        return self._publishing(
            "figures:figures_job",
            "figures",
            targets.table_settings(self.study) | self.study.style.model_dump(),
            inputs | {"after": [self.summarise.checksums]},
            [*modules, *self.study.style.files],
            **{
                x: [f"figures/{name}.{x}" for name in self.figure_plans]
                for x in ("pdf", "csv", "png")
            },
        )

    @cached_property
    def report(self) -> Job:
        study, figures = self.study, [*self.figure_plans.values(), CONVERGENCE]
        captions = {x["figure"]: WORKFLOW / f"workflow/report/{x['figure']}.rst" for x in figures}
        settings = {
            "settings": targets.report_settings(study),
            "config": study.model_dump(mode="json", exclude_defaults=True),
            "methods": {each.name: source_hash(*each.sources()) for each in study.methods},
            "packages": {each.name: imported_versions(*each.sources()) for each in study.methods},
            "citations": [cited for each in study.methods for cited in each.citations],
            "entries": {each.catalogue_name: each.entry for each in study.datasets if each.entry},
            "captions": {name: path.read_text("utf-8") for name, path in captions.items()},
        }
        inputs = {name: self.figures.inputs[name] for name in ("frames", "abouts")}
        texts = [PACKAGE / "templates/base.html", PACKAGE / "study/references.bib"]
        texts += sorted((PACKAGE / "study/writeup/templates").iterdir())
        return self._publishing(
            "report:report_job",
            "report",
            settings,
            inputs | {"pictures": self.figures.outputs["png"], "after": [self.figures.checksums]},
            [*map(str, texts)],
            page=["report.html"],
            provenance=["provenance.json"],
            paper=["experiments.tex", "section.tex", "numbers.tex"],
            bibliography=["references.bib"],
        )

    def _encoded(self, part: str) -> list[str]:
        return [self.encode(dataset).output(part) for dataset in self.datasets]

    def _publishing(
        self,
        function: str,
        name: str,
        settings: dict[str, Any],
        inputs: Files,
        sources: list[str] | None = None,
        **outputs: list[str],
    ) -> Job:
        """The inputs' paths hold their keys, and `after` that of the step before."""
        function = f"{STUDY}.{function}"
        key = key_of(settings, inputs, source_hash(function.partition(":")[0], *sources or []))
        outputs["checksums"] = [f"checksums/{name}/{key}.json"]
        paths = {part: [f"{self.folder}/{x}" for x in each] for part, each in outputs.items()}
        return Job(function, key, settings, inputs, paths)


def _in_folder(folder: str, names: dict[str, str]) -> dict[str, str]:
    names = names | {"checksums": "checksums/files.json"}
    return {part: f"{folder}/{name}" for part, name in names.items()}


def _each_filled(patterns: dict[str, str], **wildcards: str) -> Files:
    return {name: [pattern.format(**wildcards)] for name, pattern in patterns.items()}


def _checked(job: Job, key: str | None) -> Job:
    """Another key's file would be made from today's data, code and settings, and so be wrong."""
    if key not in (None, job.key):
        raise InputError(f"the data, code or settings have changed since the key {key}. Run again")
    return job

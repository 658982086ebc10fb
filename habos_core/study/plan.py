"""A study's jobs, each with the paths of its files and a key: a hash of all that they depend on.

Encoded tables, fits and scores stand in store/ under their keys, and are up to date if they exist.
The outputs that users open have fixed paths, so there the key is in the name of their checksums.
"""

from functools import cache, cached_property
from typing import Any

from habos_core.errors import InputError
from habos_core.study import targets
from habos_core.study.config import load_study, with_defaults
from habos_core.study.jobs.job import KEY_LENGTH, Files, Job, key_of
from habos_core.study.jobs.sources import imported_versions, source_hash, users_files
from habos_core.study.names import slug, suffix
from habos_core.study.outputs import presenting, publishing
from habos_core.study.results import SCORES
from habos_core.tables.files.writing import sha256_of

STUDY = "habos_core.study"


class Plan:
    """The rules fill in the patterns of the paths, and then ask for the job with those values."""

    fit_log = "logs/cluster/{dataset}/{method}/{key}.log"
    score_log = "logs/evaluate/{dataset}/{key}.log"

    def __init__(self, config: dict[str, Any], folder: str | None = None) -> None:
        self.study = study = load_study(with_defaults(config))
        needed, self._scoring = study.needed(), targets.scoring_settings(study)
        self.datasets = {slug(each.name): each for each in needed.datasets}
        self.methods = {slug(each.name): each for each in needed.methods}
        self.pairs = [(name, method) for name in self.datasets for method in self.methods_on(name)]
        self.folder = folder or f"results/{study.name}"
        store = f"{self.folder}/store"
        self.download_path = f"{store}/downloads/{{key}}{{suffix}}"
        self.fit_path = f"{store}/fits/{{dataset}}/{{method}}/{{key}}.npz"
        encoded = {"table": "table.npz", "classes": "classes.npy", "about": "about.json"}
        self.encoded_paths = _in_folder(f"{store}/data/{{dataset}}/{{key}}", encoded)
        scores = {kind: f"{kind}.parquet" for kind in SCORES}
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

    def methods_on(self, dataset: str) -> list[str]:
        name = self.datasets[dataset].name
        return [method for method, entry in self.methods.items() if entry.runs_on(name)]

    @property
    def fits(self) -> list[Job]:
        return [self.cluster(*pair) for pair in self.pairs]

    @property
    def published(self) -> list[Job]:
        """The jobs whose outputs have fixed paths."""
        return [self.labels, self.provenance, self.summarise, self.figures, self.report]

    @cached_property
    def downloads(self) -> dict[str, Job]:
        """By their paths."""
        origins = [each.origin() for each in self.datasets.values()]
        origins += [each.origin() for each in self.methods.values()]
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
        fits = {method: self.cluster(dataset, method) for method in self.methods_on(dataset)}
        methods = [
            self._scoring[self.methods[method].name]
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
        function = "jobs.label_store:labels_job"
        return publishing(function, self.folder, "labels", {}, inputs, labels=copies)

    @cached_property
    def provenance(self) -> Job:
        methods = self.methods.values()
        settings = {
            "config": self.study.model_dump(mode="json", exclude_defaults=True),
            "methods": {each.name: source_hash(*each.sources()) for each in methods},
            "packages": {each.name: imported_versions(*each.sources()) for each in methods},
            "store": self._store,
            "scoring_keys": {x.name: targets.scoring_key(self._scoring[x.name]) for x in methods},
        }
        inputs = {
            "abouts": [self.encode(dataset).output("about") for dataset in self.datasets],
            "fits": self.labels.inputs["fits"],
            "scores": [self.evaluate(dataset).checksums for dataset in self.datasets],
        }
        function, outputs = "provenance:provenance_job", ["provenance.json"]
        return publishing(function, self.folder, "provenance", settings, inputs, record=outputs)

    @property
    def summarise(self) -> Job:
        return self._presenting[0]

    @property
    def figures(self) -> Job:
        return self._presenting[1]

    @property
    def report(self) -> Job:
        return self._presenting[2]

    @cached_property
    def _presenting(self) -> tuple[Job, Job, Job]:
        scored = [self.evaluate(dataset) for dataset in self.datasets]
        scores = {kind: [job.output(kind) for job in scored] for kind in SCORES}
        scores["after"] = [self.labels.checksums]
        return presenting(self.study, self.folder, self._store, scores, [self.provenance.checksums])

    @cached_property
    def _store(self) -> dict[str, dict[str, Any]]:
        """Where each data set's table, scores and fits are, from the study's folder."""

        def inside(path: str) -> str:
            return path.removeprefix(f"{self.folder}/")

        return {
            dataset.name: {
                "data": inside(self.encode(name).output("table")).removesuffix("table.npz"),
                "scores": [inside(self.evaluate(name).output("runs")).removesuffix("runs.parquet")],
                "fits": {
                    self.methods[method].name: inside(self.cluster(name, method).output("fit"))
                    for method in self.methods_on(name)
                },
            }
            for name, dataset in self.datasets.items()
        }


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

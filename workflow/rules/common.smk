import atexit
import os
import sys
import time
from functools import partial
from importlib.resources import files
from itertools import product
from os.path import exists

from snakemake.iocontainers import Wildcards
from snakemake.settings.types import DeploymentMethod

from habos_core.errors import InputError
from habos_core.tables.files.writing import sha256_of
from habos_core.study import targets
from habos_core.study.config import load_study
from habos_core.study.figures import CONVERGENCE, planned_figures
from habos_core.study.jobs import records, terminal
from habos_core.study.jobs.log import LAUNCHER_VARIABLE, errors_file
from habos_core.study.jobs.sources import source_hash
from habos_core.study.methods import fork_server
from habos_core.study.names import slug, suffix

try:
    STUDY = load_study(config)
except InputError as error:
    terminal.stop_with(error)

INPUT_ERRORS = errors_file(STUDY.name)
if workflow.is_main_process:
    INPUT_ERRORS.unlink(missing_ok=True)
logger.addFilter(terminal.ProgressFilter(INPUT_ERRORS))
os.environ[LAUNCHER_VARIABLE] = str(os.getpid())
os.environ.pop(fork_server.ADDRESS_VARIABLE, None)  # that of a study around this one

OUT = f"results/{STUDY.name}"
DATASETS = {slug(dataset.name): dataset for dataset in STUDY.datasets}
METHODS = {slug(method.name): method for method in STUDY.methods}
FRAMES = {name: f"{OUT}/frames/{name}.parquet" for name in targets.FRAMES}
TABLES = [f"{OUT}/tables/{name}" for name in targets.table_files(STUDY)]
FIGURES = planned_figures(STUDY)
CAPTIONS = {
    name: f"{workflow.basedir}/workflow/report/{plan['figure']}.rst"
    for name, plan in (FIGURES | {"convergence": CONVERGENCE}).items()
}


wildcard_constraints:
    dataset=r"[\w-]+",
    method=r"[\w-]+",
    suffix=r"(\.\w+)*",


def final_targets():
    """Snakemake remakes a missing file only if a target is stale, so labels and scores count."""
    stored = [*rules.cluster.output, *rules.evaluate.output]
    return [
        *expand(stored, dataset=DATASETS, method=METHODS),
        *TABLES,
        *rules.figures.output,
        *rules.report_page.output,
    ]


def figure_files(kind):
    return {name: f"{OUT}/figures/{name}.{kind}" for name in FIGURES}


def data_files(name):
    return [f"{OUT}/data/{dataset}/{name}" for dataset in DATASETS]


def downloaded(folder, entry):
    return f"{OUT}/{folder}/{slug(entry.name)}/source{suffix(entry.origin()['file'])}"


def source_file(wildcards):
    dataset = DATASETS[wildcards.dataset]
    if dataset.origin():
        return [downloaded("data", dataset)]
    return [dataset.path] if dataset.path else []


def codebook_file(wildcards):
    path = DATASETS[wildcards.dataset].codebook
    return [path] if path else []


def partitions_file(wildcards):
    method = METHODS[wildcards.method]
    if method.origin():
        return [downloaded("partitions", method)]
    return [method.labels_file(DATASETS[wildcards.dataset].name)] if method.labels else []


def bundled_hash(wildcards):
    """A bundled table is no input, as its path changes with each install."""
    dataset = DATASETS[wildcards.dataset]
    return sha256_of(dataset.local_file) if dataset.entry and dataset.local_file else None


def environment_hash(wildcards):
    """Of a method's conda environment, if that is in use."""
    file = METHODS[wildcards.method].environment
    methods = workflow.deployment_settings.deployment_method
    return sha256_of(file) if file and DeploymentMethod.CONDA in methods else None


def start_fork_server():
    """On macOS, a process that has used the system's libraries cannot fork safely."""
    if sys.platform == "linux" and workflow.local_exec and not workflow.touch:
        needs = [need for job in workflow.dag.needrun_jobs() for need in preparations(job)]
        fork_server.start(dict.fromkeys(["habos_core.study.jobs.warm", *needs]))


def preparations(job):
    """What many jobs would each import and load."""
    fitting = "habos_core.study.methods.fitting"
    if job.rule.name == "encode":
        return ["habos_core.study.encode", "habos_core.tables.files.read"]
    if job.rule.name == "evaluate":
        return ["habos_core.study.evaluate:warm_up", "pyarrow.parquet"]
    if job.rule.name != "cluster":
        return []
    if (method := METHODS[job.wildcards.method]).labels:
        return ["habos_core.study.methods.partitions", "scipy.io"]
    warm_up = f"{fitting}:warm_up {method.reference} {method.form}"
    return ["habos_core.study.cluster", warm_up if method.built_in else fitting]


def no_environment(_wildcards):
    """No conda environment: the job needs just the Python that habos is installed in."""
    return None


def script_of(name):
    return f"{workflow.basedir}/workflow/scripts/{name}.py"


def code_hash(module, *places):
    """Of a rule's module, the script of that name, and more. Only a job that is planned pays."""
    script = script_of(module.rpartition(".")[2])
    return lambda _wildcards: source_hash(module, script, *places)

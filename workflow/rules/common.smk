import os
import sys
from importlib.resources import files

from habos_core.errors import ERROR_MARK, InputError
from habos_core.study.jobs import terminal
from habos_core.study.config import load_study
from habos_core.study.names import slug
from habos_core.study.targets import TABLE_FORMATS, closing_message
from habos_core.study.figures import FIGURES
from habos_core.study.jobs.sources import source_hash

logger.addFilter(terminal.is_news)
try:
    STUDY = load_study(config)
except InputError as error:
    # Snakemake would bury an exception's message under a traceback.
    print(f"{ERROR_MARK}{error}", file=sys.stderr, flush=True)
    os._exit(2)

OUT = f"results/{STUDY.name}"
DATASETS = {slug(dataset.name): dataset for dataset in STUDY.datasets}
METHODS = {slug(method.name): method for method in STUDY.methods}
SCORE_KINDS = ["runs", "summary", "candidates", "failures"]
FRAMES = {name: f"{OUT}/frames/{name}.parquet" for name in [*TABLE_FORMATS, "variants"]}
TABLES = [f"{OUT}/tables/{name}.{kind}" for name in TABLE_FORMATS for kind in TABLE_FORMATS[name]]
DRAWN = [name for name, (_, suits) in FIGURES.items() if suits(STUDY)]
CAPTIONS = {name: f"{workflow.basedir}/workflow/report/{name}.rst" for name in DRAWN}
TEMPLATES = files("habos_core.report") / "templates"


wildcard_constraints:
    dataset=r"[\w-]+",
    method=r"[\w-]+",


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
    return {name: f"{OUT}/figures/{name}.{kind}" for name in DRAWN}


def data_files(name):
    return [f"{OUT}/data/{dataset}/{name}" for dataset in DATASETS]


def source_file(wildcards):
    dataset = DATASETS[wildcards.dataset]
    if dataset.planted:
        return []
    return [dataset.path or f"{OUT}/data/{wildcards.dataset}/source"]


def scoring_settings(wildcards):
    return {
        "has_grid": bool(METHODS[wildcards.method].grid),
        **STUDY.model_dump(include={"max_clusters", "encodings", "indices"}),
    }


def table_settings(_wildcards):
    return {
        "controls": [dataset.name for dataset in STUDY.datasets if dataset.control],
        "directions": {index.name: index.direction for index in STUDY.indices},
        "order": [list(DATASETS), list(METHODS)],
        **STUDY.model_dump(include={"seed", "encodings"}),
    }

"""The summarise rule: gathers all jobs' scores into the study's tables."""

from pathlib import Path
from typing import Any

import pandas as pd
from pyarrow.parquet import ParquetFile

from habos_core.study.datasets.kinds import KINDS
from habos_core.study.jobs.job import Job
from habos_core.study.results import joined
from habos_core.study.stats import comparison, index_trial, variants
from habos_core.study.stats.summary import BY_ORDER
from habos_core.study.writeup import tables
from habos_core.study.writeup.sheets import sheet_of
from habos_core.study.writeup.text import as_typed
from habos_core.tables.files.write import csv_text
from habos_core.tables.files.writing import read_json, write_frame, write_text

DATASETS = [
    *("dataset", "kind", "rows", "columns", "nominal", "ordinal", "measurement", "true_k"),
    "missing",
]


def summarise_job(job: Job) -> None:
    settings, abouts = job.settings, pd.DataFrame(map(read_json, job.inputs["abouts"]))
    scores = {kind: _read(job.inputs[kind]) for kind in settings["scores"]}
    frames = study_tables(settings, abouts, scores)
    for path in job.outputs["frames"]:
        write_frame(path, frames[Path(path).stem])
    folder = Path(job.output("tables")).parent
    for name in settings["long_tables"]:
        write_text(f"{folder}/{name}.csv", csv_text(frames[name]))
    for name, plan in settings["sheets"].items():
        sheet = sheet_of(settings | frames, **plan)
        write_text(f"{folder}/{name}.csv", as_typed(csv_text(sheet.frame)))
        write_text(f"{folder}/{name}.md", tables.markdown(sheet))
        write_text(f"{folder}/{name}.tex", tables.latex(sheet))


def study_tables(
    settings: dict[str, Any], abouts: pd.DataFrame, scores: dict[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    datasets = abouts[DATASETS].astype({"true_k": "Int64"})
    datasets["control"] = datasets["dataset"].isin(settings["control_names"])
    datasets["source"] = datasets["dataset"].map(settings["sources"])
    datasets["tuned_on"] = datasets["dataset"].isin(settings["tuned_on"])
    summary, by_name = scores["summary"], datasets.set_index("dataset")
    summary.insert(6, "control", summary["dataset"].map(by_name["control"]))
    lines = variants.variants(summary, settings).join(by_name[["kind", "tuned_on"]], "dataset")
    first = lines[lines["metric"] == settings["metrics"][0]]
    orders = {"kind": KINDS, "tuned_on": [True, False]}
    ranked = lines[lines["ranked"]].astype({x: pd.CategoricalDtype(y) for x, y in orders.items()})
    tests, pairs = comparison.tests(lines, settings)
    pool = scores["candidates"][~scores["candidates"]["dataset"].isin(settings["control_names"])]
    validity = index_trial.validity_table(pool, settings)
    counted = index_trial.counted(validity, settings)
    kinds = comparison.compare(ranked, settings, "kind")
    return scores | {
        "summary": summary.drop(columns=[name for name in summary if name.endswith(BY_ORDER)]),
        "datasets": datasets,
        "variants": lines,
        "comparison": comparison.compare(lines, settings),
        "kinds": kinds,
        "tuning": comparison.compare(
            ranked if settings["tuned_on"] else ranked[:0], settings, "tuned_on"
        ),
        "tests": tests,
        "pairs": pairs,
        "stability_pairs": comparison.stability_tests(lines, settings),
        "ari": variants.ari_by_dataset(first),
        "controls": variants.controls(first),
        "validity": validity,
        "validity_counted": counted,
        "validity_summary": index_trial.validity_summary(counted, settings["metrics"]),
    }


def _read(paths: list[str]) -> pd.DataFrame:
    return joined([ParquetFile(path).read(use_threads=False) for path in paths]).to_pandas()

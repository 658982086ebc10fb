"""The summarise rule: gathers all jobs' scores into the study's tables."""

from typing import Any

import pandas as pd
from pyarrow.parquet import ParquetFile

from habos_core.study.datasets.kinds import KINDS
from habos_core.study.jobs.job import Job
from habos_core.study.results import LONG_TABLES, SCORES, Results, frames_by_folder, joined
from habos_core.study.stats import comparison, index_trial, variants
from habos_core.study.stats.summary import BY_ORDER
from habos_core.study.writeup import tables
from habos_core.study.writeup.escapes import as_typed
from habos_core.study.writeup.sheets import sheet_of
from habos_core.tables.files.write import csv_text
from habos_core.tables.files.writing import read_json, write_frame, write_text

DATASETS = [
    *("dataset", "kind", "rows", "columns", "nominal", "ordinal", "measurement", "true_k"),
    "missing",
]


def summarise_job(job: Job) -> None:
    folder, abouts = job.settings["folder"], pd.DataFrame(map(read_json, job.inputs["abouts"]))
    whole, *parts = with_tables(
        job.settings, abouts, {x: read_scores(job.inputs[x]) for x in SCORES}
    )
    for name in LONG_TABLES:
        write_text(f"{folder}/tables/{name}.csv", csv_text(whole[name]))
    scopes = {each["folder"]: each for each in (whole, *parts)}
    for place, names in frames_by_folder(job.settings).items():
        for name in names:
            write_frame(f"{folder}/frames/{place}{name}.parquet", scopes[place][name])
    plans = {
        f"{folder}/tables/{each['folder']}{name}": (each, plan)
        for each in reversed([whole, *parts])  # where several name a file, the first makes it
        for name, plan in each["sheets"].items()
    }
    for stem, (results, plan) in plans.items():
        sheet = sheet_of(results, **plan)
        write_text(f"{stem}.csv", as_typed(csv_text(sheet.frame)))
        write_text(f"{stem}.md", tables.markdown(sheet))
        write_text(f"{stem}.tex", tables.latex(sheet))


def with_tables(
    settings: dict[str, Any], abouts: pd.DataFrame, scores: dict[str, pd.DataFrame]
) -> list[Results]:
    """The results of the whole study, and then those of each experiment."""
    scopes, names = [settings["whole"], *settings["experiments"]], frames_by_folder(settings)
    firsts = {each["folder"]: each for each in reversed(scopes)}
    frames = {}
    for folder, each in firsts.items():
        own = {kind: _within(frame, each) for kind, frame in scores.items()}
        frames[folder] = _described(each, _within(abouts, each), own)
        if "comparison" in names[folder]:
            frames[folder] |= _compared(each, frames[folder])
        if "validity" in names[folder]:
            frames[folder] |= _indices_tried(each, own["candidates"])
    return [each | frames[each["folder"]] for each in scopes]


def _within(frame: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """The lines of an experiment's data sets and methods, in its own order."""
    places = pd.DataFrame(
        {
            column: pd.Index(names).get_indexer(frame[column])
            for column, names in zip(("dataset", "method"), settings["order"], strict=True)
            if column in frame
        }
    )
    kept = places[(places >= 0).all(axis=1)].sort_values([*places], kind="stable")
    return frame.iloc[kept.index].reset_index(drop=True)


def _described(
    settings: dict[str, Any], abouts: pd.DataFrame, scores: dict[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    datasets = abouts[DATASETS].astype({"true_k": "Int64"})
    datasets["control"] = datasets["dataset"].isin(settings["control_names"])
    datasets["source"] = datasets["dataset"].map(settings["sources"])
    datasets["tuned_on"] = datasets["dataset"].isin(settings["tuned_on"])
    summary, by_name = scores["summary"], datasets.set_index("dataset")
    summary = summary[summary["best_by"].isin(["", settings["metrics"][0]])].drop(columns="best_by")
    summary.insert(6, "control", summary["dataset"].map(by_name["control"]))
    lines = variants.variants(summary, settings).join(by_name[["kind", "tuned_on"]], "dataset")
    summary = summary.drop(columns=[name for name in summary if name.endswith(BY_ORDER)])
    return scores | {"summary": summary, "datasets": datasets, "variants": lines}


def _compared(settings: dict[str, Any], frames: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    lines = frames["variants"]
    first = lines[lines["metric"] == settings["metrics"][0]]
    orders = {"kind": KINDS, "tuned_on": [True, False]}
    ranked = lines[lines["ranked"]].astype({x: pd.CategoricalDtype(y) for x, y in orders.items()})
    tests, pairs = comparison.tests(lines, settings)
    return {
        "comparison": comparison.compare(lines, settings),
        "kinds": comparison.compare(ranked, settings, "kind"),
        "tuning": comparison.compare(
            ranked if settings["tuned_on"] else ranked[:0], settings, "tuned_on"
        ),
        "tests": tests,
        "pairs": pairs,
        "stability_pairs": comparison.stability_tests(lines, settings),
        "ari": variants.ari_by_dataset(first),
        "controls": variants.controls(first),
    }


def _indices_tried(settings: dict[str, Any], candidates: pd.DataFrame) -> dict[str, pd.DataFrame]:
    pool = candidates[~candidates["dataset"].isin(settings["control_names"])]
    validity = index_trial.validity_table(pool, settings)
    counted = index_trial.counted(validity, settings)
    summary = index_trial.validity_summary(counted, settings["metrics"])
    return {"validity": validity, "validity_counted": counted, "validity_summary": summary}


def read_scores(paths: list[str]) -> pd.DataFrame:
    return joined([ParquetFile(path).read(use_threads=False) for path in paths]).to_pandas()

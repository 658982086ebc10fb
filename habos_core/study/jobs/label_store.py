"""The stored labels of one method on one data set: a NumPy archive with no pickle in it."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from habos_core.errors import InputError
from habos_core.study.jobs.job import Job
from habos_core.tables.files.writing import writing

FORMAT_VERSION = 1


@dataclass
class Labels:
    """`labels[i]` belongs to `runs[i]`, in the data's own row order; a failed run's are -1.

    Records with `is_level` are no runs: they are the other levels of a run on the first order.
    """

    job: str  # the key of the job that made them
    runs: list[dict[str, Any]] = field(default_factory=list)
    labels: list[np.ndarray] = field(default_factory=list)
    machine: dict[str, Any] | None = None  # on which they were fitted, if that is known

    def add(self, run: dict[str, Any], labels: np.ndarray) -> None:
        self.runs.append(run)
        self.labels.append(labels.astype(np.min_scalar_type(-2 - int(labels.max()))))

    def without_levels(self) -> list[tuple[dict[str, Any], np.ndarray]]:
        """The record and the labels of each run."""
        return [x for x in zip(self.runs, self.labels, strict=True) if not x[0]["is_level"]]

    def save(self, path: str | Path) -> None:
        records = {"job": self.job, "runs": self.runs, "machine": self.machine}
        about = json.dumps({"version": FORMAT_VERSION} | records)
        with writing(path) as draft:
            np.savez_compressed(draft, about=about, labels=np.stack(self.labels))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with np.load(path) as archive:
            about = json.loads(archive["about"].item())
            if about["version"] > FORMAT_VERSION:
                raise InputError(f"{path} was written by a newer habos. Upgrade, or delete it")
            return cls(about["job"], about["runs"], list(archive["labels"]), about.get("machine"))


def set_aside_path(path: str | Path) -> Path:
    """Where a job's labels wait while its failed runs are retried."""
    return Path(path).with_suffix(".before-retry")


def labels_job(job: Job) -> None:
    """Copies, and not links, so that no edit of a file in labels/ reaches the store."""
    for fit, copy in zip(job.inputs["fits"], job.outputs["labels"], strict=True):
        with writing(copy) as draft:
            shutil.copyfile(fit, draft)

"""`habos draw`: the tables, figures and reports again, from the stored results."""

from contextlib import chdir
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from habos_core.errors import InputError
from habos_core.study import targets, upkeep
from habos_core.study.config import load_study, with_defaults
from habos_core.study.launch import config_of
from habos_core.study.outputs import presenting
from habos_core.study.results import SCORES, joined
from habos_core.study.stored import load_results
from habos_core.study.stored_scores import StoredScores
from habos_core.tables.files.writing import folder_lock, writing


def draw_study(configfile: Path | None, folder: Path) -> str:
    """Returns what to tell the user."""
    config = config_of(configfile, folder)
    with folder_lock(folder.absolute()), chdir(folder):
        study = load_study(with_defaults(config), only_drawn=True)
        results = load_results(root := f"results/{study.name}")
        stored = StoredScores(study, results)
        scores = [*map(stored.frames, stored.wanted)]
        paths = {kind: [f"{root}/frames/drawn.{kind}.parquet"] for kind in SCORES}
        tables, figures, report = presenting(study, root, results.provenance["store"], paths, [])
        for path in tables.inputs["abouts"] + figures.inputs["data"]:
            if not Path(path).is_file():
                raise InputError(f"{path} is missing. `habos run` makes it again")
        for kind, [path] in paths.items():
            frames = (frame for each in scores for frame in each[kind])
            parts = [pa.Table.from_pandas(frame, preserve_index=False) for frame in frames]
            with writing(path) as draft:
                pq.write_table(joined(parts), draft)
        jobs = [tables, figures, report]
        upkeep.keep(root, jobs, upkeep.edited_outputs(root, jobs))
        for job in jobs:
            job.run()
        return targets.closing_message(root)

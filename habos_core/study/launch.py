"""`habos run` and `habos init`: the packaged workflow, from any folder."""

import os
import re
import sys
from argparse import Namespace
from contextlib import AbstractContextManager, ExitStack, chdir, nullcontext
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from habos_core.errors import InputError
from habos_core.notices import counted
from habos_core.study.jobs.terminal import ERRORS_VARIABLE, ProgressFilter, stop_with
from habos_core.study.methods.warm_start import warm_start
from habos_core.study.methods.worker import WARM_START_VARIABLE
from habos_core.study.packaged import PACKAGE, WORKFLOW
from habos_core.tables.files.writing import folder_lock, write_text

if TYPE_CHECKING:
    from habos_core.study.plan import Plan

CONFIG_NAME = "config.yaml"
# With one of these arguments, Snakemake runs no job and deletes no output.
LOOKS_ONLY = re.compile(
    r"unlock|lint|report|reporter|dag|rulegraph|filegraph|d3dag|(detailed_)?summary|list_.*|archive"
    r"|(conda|container)_cleanup_(envs|images)|cleanup_(metadata|shadow)|containerize"
    r"|conda_create_envs_only|print_compilation|generate_unit_tests"
)
PROFILE_FLAGS = ["--workflow-profile", "--profile"]


def write_starter(folder: Path) -> list[Path]:
    slurm = "profiles/slurm/config.yaml"
    files = {folder / CONFIG_NAME: PACKAGE / "study/starter.yaml", folder / slurm: WORKFLOW / slurm}
    if taken := [path for path in files if path.exists()]:
        raise InputError(f"{taken[0]} exists already. Choose another folder")
    for target, source in files.items():
        write_text(target, source.read_text(encoding="utf-8"))
    return list(files)


def config_file(given: Path | None, folder: Path) -> Path | None:
    """None stands for the default study."""
    return given or next(filter(Path.is_file, [folder / CONFIG_NAME]), None)


def config_of(given: Path | None, folder: Path) -> dict[str, Any]:
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}")
    path = config_file(given, folder)
    return read_config(path) if path else {}


def run_study(
    configfile: Path | None, folder: Path, retry: bool, prune: bool, further: list[str]
) -> int:
    """Returns the exit status. Snakemake runs in this process, so that it cannot outlive it."""
    from snakemake import cli
    from snakemake.exceptions import WorkflowError

    from habos_core.study.plan import Plan
    from habos_core.study.targets import closing_message

    configfile = config_file(configfile, folder)
    arguments = ["--snakefile", str(WORKFLOW / "Snakefile"), "--directory", str(folder)]
    arguments += _with_profiles_of(folder, further)
    if configfile:
        arguments = ["--configfile", str(configfile), *arguments]
    os.environ.pop(WARM_START_VARIABLE, None)  # that of a study around this one
    folder, config = folder.absolute(), dict[str, Any]()
    try:
        parser, asked = cli.parse_args(arguments)
    except WorkflowError as error:
        raise InputError(str(error)) from None
    for path in asked.configfile or []:
        config |= read_config(Path(path))
    if asked.executor in (None, "local") and "--max-jobs-per" not in " ".join(further):
        # Each finished job leaves a timer of this limit running, which comes to fill a core.
        asked.max_jobs_per_timespan = None
    runs_jobs = not any(v for name, v in vars(asked).items() if LOOKS_ONLY.fullmatch(name))
    with folder_lock(folder), ExitStack() as held:
        if not (asked.unlock or asked.dryrun) and any(folder.glob(".snakemake/locks/*")):
            raise InputError(
                f"{folder} is locked: Snakemake is running there, or a run was killed. "
                "If none is running, repeat this command once with --unlock"
            )
        with chdir(folder):
            plan = Plan(config | cli.parse_config(asked.config))
            if runs_jobs and not _prepare_folder(plan, asked, retry, prune):
                return 0
            is_local = asked.executor in (None, "local") and runs_jobs and not asked.dryrun
            held.enter_context(warmed(plan) if is_local else nullcontext())
        status = _run_snakemake(asked, parser, folder / plan.folder / "logs/input-errors.txt")
        if not status and runs_jobs and not asked.dryrun:
            with chdir(folder):
                print(closing_message(plan.folder) if Path(plan.report.checksums).exists() else "")
    return status


def _prepare_folder(plan: "Plan", asked: Namespace, retry: bool, prune: bool) -> bool:
    """Returns whether Snakemake is to run."""
    from habos_core.study import upkeep

    if prune:
        unused = upkeep.unused_in_store(plan)
        verb = "Would delete" if asked.dryrun else "Deleted"
        for path in [] if asked.dryrun else unused:
            path.unlink()
        print(f"{verb} {counted(len(unused), 'file')} in store/ that this config does not use.")
        return False
    if asked.dryrun:
        if paths := upkeep.not_ours(plan):
            names = upkeep.named(paths, plan.folder)
            print(f"A run would move these to kept/, and make them again: {names}.")
        return True
    if asked.touch:
        taken, lacking = upkeep.adopt_labels(plan)
        print(f"Took {counted(taken, 'file')} of labels as up to date.")
        if lacking:
            print(f"There are no labels for {counted(lacking, 'fit')}. Run again without --touch.")
            return False
        asked.touch = False  # all that is left is made from the labels
    upkeep.keep(plan.folder, plan.published, upkeep.not_ours(plan))
    upkeep.repair_store(plan)
    if retry:
        print(f"Retrying the failures of {counted(upkeep.mark_for_retry(plan), 'job')}.")
    return True


def warmed(plan: "Plan") -> AbstractContextManager[None]:
    """On macOS, a process that has used the system's libraries cannot fork safely."""
    lacking = [job.settings for job in plan.fits if not Path(job.output("fit")).exists()]
    lacking = [settings for settings in lacking if "reference" in settings]
    if sys.platform != "linux" or len(lacking) < 2 or plan.study.threads > 1:
        return nullcontext()
    methods = (f"{each['reference']} {each['input']}" for each in lacking if each["built_in"])
    return warm_start([*dict.fromkeys(methods)])


def _run_snakemake(asked: Namespace, parser: Any, input_errors: Path) -> int:
    """A job may run on another machine, so it leaves a user's error in a file."""
    from snakemake import cli
    from snakemake.exceptions import print_exception
    from snakemake.logging import logger

    input_errors.unlink(missing_ok=True)
    os.environ[ERRORS_VARIABLE] = str(input_errors)
    logger.addFilter(ProgressFilter(input_errors))
    try:
        has_succeeded = cli.args_to_api(asked, parser)
    except Exception as error:
        print_exception(error)
        has_succeeded = False
    if input_errors.exists():
        stop_with(*input_errors.read_text("utf-8").strip().split("\n\n"))
    return 0 if has_succeeded else 1


def _with_profiles_of(folder: Path, words: list[str]) -> list[str]:
    """Snakemake ignores the study's folder, and drops a workflow profile that it does not find."""
    words = [
        part
        for word in words
        for part in (word.split("=", 1) if word.partition("=")[0] in PROFILE_FLAGS else [word])
    ]
    if PROFILE_FLAGS[0] not in words and (folder / "profiles/default").is_dir():
        words = [PROFILE_FLAGS[0], "profiles/default", *words]
    for place, (flag, name) in enumerate(pairwise(list(words)), 1):
        if flag not in PROFILE_FLAGS or name == "none":
            continue
        homes = [folder, Path(), WORKFLOW] if flag == PROFILE_FLAGS[0] else [folder]
        paths = (path for home in homes for path in (home / name, home / "profiles" / name))
        if found := next(filter(Path.exists, paths), None):
            words[place] = str(found.absolute())
        elif flag == PROFILE_FLAGS[0]:
            raise InputError(f"there is no profile {name!r} in {folder.absolute()}")
    return words


def read_config(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream:
            config = yaml.safe_load(stream)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(config, dict):
        raise InputError(f"{path} must hold keys and values, such as `orders: 5`")
    return config

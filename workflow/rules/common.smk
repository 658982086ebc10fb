from habos_core.errors import InputError
from habos_core.study.jobs.dates import finished, newer_inputs, trigger
from habos_core.study.jobs.terminal import stop_with
from habos_core.study.plan import Plan

try:
    PLAN = Plan(config)
except InputError as error:
    stop_with(error)
FINISHED = finished(PLAN.jobs)


# A key is a hash of all that a file in store/ depends on, so such a file is never out of date.
wildcard_constraints:
    dataset=r"[\w-]+",
    method=r"[\w-]+",
    key=r"[0-9a-f]{16}",
    suffix=r"(\.\w+)*",


def inputs(job):
    """For the steps after the fits. Once one has finished, no date makes it run again."""
    if job.checksums not in FINISHED:
        return job.inputs | {"trigger": trigger(job, is_finished=False)}
    newer = newer_inputs(job)
    dated = {
        name: [ancient(x) if x in newer else x for x in job.inputs[name]] for name in job.inputs
    }
    return dated | {"trigger": ancient(trigger(job, is_finished=True))}


def ancient_inputs(job):
    """The key stands for these files' content, so their dates do not matter."""
    return {name: ancient(paths) for name, paths in job.inputs.items()}


def no_environment(_wildcards):
    """No conda environment: the job needs just the Python that habos is installed in."""
    return None

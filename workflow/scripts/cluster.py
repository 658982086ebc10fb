from habos_core.study.job_log import logged
from habos_core.study.runs import run_job

with logged(snakemake.log[0]):
    # The timeout is no param: raising it must not repeat the runs that finished.
    timeout = float(snakemake.config["timeout"])
    job, code = snakemake.params
    run_job(job, code, *snakemake.input, timeout, snakemake.output[0])

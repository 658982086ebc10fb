from habos_core.study.jobs.log import logged

with logged(snakemake):
    from habos_core.study.cluster import run_job

    # The timeout is no param: raising it must not repeat the runs that finished.
    timeout = float(snakemake.config["timeout"])
    job, code = snakemake.params
    run_job(job, code, *snakemake.input, timeout, snakemake.output[0])

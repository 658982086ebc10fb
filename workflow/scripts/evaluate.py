from habos_core.study.jobs.log import logged

with logged(snakemake):
    from habos_core.io.files import write_frame
    from habos_core.study.evaluate import score_job

    timeout = float(snakemake.config["timeout"])
    for kind, frame in score_job(snakemake.params.settings, *snakemake.input, timeout).items():
        write_frame(snakemake.output[kind], frame)

from habos_core.study.jobs.log import logged

with logged(snakemake):
    from habos_core.study.report import write_report

    write_report(snakemake.params, snakemake.input, snakemake.output)

from habos_core.study.jobs.log import logged

with logged(snakemake):
    from habos_core.study.summarise import summarise

    summarise(snakemake.params.settings, dict(snakemake.input.items()), snakemake.output)

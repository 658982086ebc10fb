from habos_core.study.jobs.log import logged

with logged(snakemake):
    from habos_core.study.download import fetch

    fetch(snakemake.output[0], **snakemake.params.origin)

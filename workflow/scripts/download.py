from habos_core.study.jobs.log import logged

with logged(snakemake.log[0]):
    from habos_core.datasets.dataset import fetch

    fetch(snakemake.output[0], **snakemake.params.origin)

from habos_core.study.jobs import warm
from habos_core.study.jobs.log import logged

with logged(snakemake):
    file = snakemake.input.source[0] if snakemake.input.source else None
    arguments = (snakemake.params.dataset, snakemake.params.lineage, file, *snakemake.output)
    warm.call("habos_core.study.encode:encode_dataset", *arguments)

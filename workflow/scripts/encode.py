from habos_core.study.jobs.log import logged

with logged(snakemake.log[0]):
    from habos_core.datasets.dataset import Dataset
    from habos_core.study.encode import encode_dataset

    file = snakemake.input[0] if snakemake.input else None
    encode_dataset(Dataset(**snakemake.params.dataset), file, *snakemake.output)

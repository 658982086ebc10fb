localrules:
    download,


# Compute nodes are often offline, so this runs where Snakemake does.
rule download:
    output:
        f"{OUT}/data/{{dataset}}/source",
    log:
        f"{OUT}/logs/download/{{dataset}}.log",
    conda:
        "../envs/habos.yaml"
    params:
        origin=lambda wildcards: DATASETS[wildcards.dataset].origin(),
    script:
        "../scripts/download.py"

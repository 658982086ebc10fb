localrules:
    download,


# Compute nodes are often offline, so this runs where Snakemake does.
rule download:
    output:
        f"{OUT}/data/{{dataset}}/source{{suffix}}",
    log:
        f"{OUT}/logs/download/{{dataset}}/source{{suffix}}.log",
    conda:
        own_python
    params:
        origin=lambda wildcards: DATASETS[wildcards.dataset].origin(),
    script:
        "../scripts/download.py"

# Compute nodes are often offline, so this runs where Snakemake does.
rule download:
    output:
        file=PLAN.download_path,
    log:
        f"{PLAN.folder}/logs/download/{{key}}{{suffix}}.log",
    localrule: True
    conda:
        no_environment
    params:
        job=lambda wildcards, output: PLAN.download(**wildcards).command(),
    shell:
        "{params.job} {log:q}"

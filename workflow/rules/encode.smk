rule encode:
    input:
        unpack(lambda wildcards: ancient_inputs(PLAN.encode(**wildcards))),
    output:
        **PLAN.encoded_paths,
    log:
        f"{PLAN.folder}/logs/encode/{{dataset}}/{{key}}.log",
    conda:
        no_environment
    params:
        job=lambda wildcards, output: PLAN.encode(**wildcards).command(),
    shell:
        "{params.job} {log:q}"

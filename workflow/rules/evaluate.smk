# One job scores all methods on a data set, so that a partition which several find is scored once.
rule evaluate:
    input:
        unpack(lambda wildcards: inputs(PLAN.evaluate(**wildcards))),
    output:
        **PLAN.score_paths,
    log:
        f"{PLAN.folder}/{PLAN.score_log}",
    conda:
        no_environment
    params:
        job=lambda wildcards, output: PLAN.evaluate(**wildcards).command(),
    shell:
        "{params.job} {log:q}"

# All orders of one data set and method share a job, because starting one costs more than most runs.
rule cluster:
    input:
        unpack(lambda wildcards: ancient_inputs(PLAN.cluster(**wildcards))),
    output:
        fit=PLAN.fit_path,
    log:
        f"{PLAN.folder}/{PLAN.fit_log}",
    conda:
        lambda wildcards: PLAN.methods[wildcards.method].environment
    threads: PLAN.study.threads
    params:
        job=lambda wildcards, output: PLAN.cluster(**wildcards).command(),
    shell:
        "{params.job} {log:q}"


# Copies the fits that the config asks for from store/ to labels/<dataset>/<method>.npz.
rule labels:
    input:
        **inputs(PLAN.labels),
    output:
        **PLAN.labels.outputs,
    log:
        f"{PLAN.folder}/logs/labels.log",
    conda:
        no_environment
    params:
        job=lambda wildcards, output: PLAN.labels.command(),
    shell:
        "{params.job} {log:q}"

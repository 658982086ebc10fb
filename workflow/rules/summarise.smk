rule summarise:
    input:
        **inputs(PLAN.summarise),
    output:
        frames=PLAN.summarise.outputs["frames"],
        tables=report(PLAN.summarise.outputs["tables"], category="Tables"),
        checksums=PLAN.summarise.checksums,
    log:
        f"{PLAN.folder}/logs/summarise.log",
    conda:
        no_environment
    params:
        job=lambda wildcards, output: PLAN.summarise.command(),
    shell:
        "{params.job} {log:q}"

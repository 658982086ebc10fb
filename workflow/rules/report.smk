rule provenance:
    input:
        **inputs(PLAN.provenance),
    output:
        **PLAN.provenance.outputs,
    log:
        f"{PLAN.folder}/logs/provenance.log",
    conda:
        no_environment
    params:
        job=lambda wildcards, output: PLAN.provenance.command(),
    shell:
        "{params.job} {log:q}"


rule report_page:
    input:
        **inputs(PLAN.report),
    output:
        page=report(PLAN.report.outputs["page"], category="Report"),
        paper=PLAN.report.outputs["paper"],
        bibliography=PLAN.report.outputs["bibliography"],
        checksums=PLAN.report.checksums,
    log:
        f"{PLAN.folder}/logs/report.log",
    conda:
        no_environment
    params:
        job=lambda wildcards, output: PLAN.report.command(),
    shell:
        "{params.job} {log:q}"

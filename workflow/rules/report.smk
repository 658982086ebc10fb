rule report_page:
    input:
        **inputs(PLAN.report),
    output:
        page=report(PLAN.report.outputs["page"], category="Report"),
        provenance=PLAN.report.outputs["provenance"],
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

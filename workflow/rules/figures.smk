from habos_core.study.outputs import captions_of


rule figures:
    input:
        **inputs(PLAN.figures),
    output:
        pdf=PLAN.figures.outputs["pdf"],
        csv=PLAN.figures.outputs["csv"],
        png=[
            report(png, caption=f"../report/{name}.rst", category="Figures")
            for png, name in captions_of(PLAN.figures).items()
        ],
        checksums=PLAN.figures.checksums,
    log:
        f"{PLAN.folder}/logs/figures.log",
    conda:
        no_environment
    params:
        job=lambda wildcards, output: PLAN.figures.command(),
    shell:
        "{params.job} {log:q}"

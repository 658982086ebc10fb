rule figures:
    input:
        **inputs(PLAN.figures),
    output:
        pdf=PLAN.figures.outputs["pdf"],
        csv=PLAN.figures.outputs["csv"],
        png=[
            report(png, caption=f"../report/{figure['figure']}.rst", category="Figures")
            for png, figure in zip(PLAN.figures.outputs["png"], PLAN.figure_plans.values())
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

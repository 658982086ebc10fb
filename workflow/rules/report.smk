rule report_page:
    input:
        **FRAMES,
        figures=figure_files("png").values(),
        captions=CAPTIONS.values(),
        templates=[TEMPLATES / "base.html", TEMPLATES / "study.html"],
        abouts=data_files("about.json"),
    output:
        page=report(f"{OUT}/report.html", category="Report"),
        provenance=f"{OUT}/provenance.json",
    log:
        f"{OUT}/logs/report.log",
    conda:
        "../envs/habos.yaml"
    params:
        frames=list(FRAMES),
        config=lambda _: STUDY.model_dump(exclude_defaults=True),
        methods=lambda _: {each.name: source_hash(each.reference) for each in STUDY.methods},
        code=source_hash("habos_core.study.report", "habos_core.report.study_page"),
    script:
        "../scripts/report.py"

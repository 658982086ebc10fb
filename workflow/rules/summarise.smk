rule summarise:
    input:
        **{
            kind: expand(pattern, dataset=DATASETS, method=METHODS)
            for kind, pattern in rules.evaluate.output.items()
        },
    output:
        **FRAMES,
        tables=report(TABLES, category="Tables"),
    log:
        f"{OUT}/logs/summarise.log",
    conda:
        "../envs/habos.yaml"
    params:
        settings=table_settings,
        code=source_hash("habos_core.study.summarise", "habos_core.report.tables"),
    script:
        "../scripts/summarise.py"

rule evaluate:
    input:
        table=rules.encode.output.table,
        classes=rules.encode.output.classes,
        labels=rules.cluster.output[0],
    output:
        **{kind: f"{OUT}/scores/{{dataset}}/{{method}}.{kind}.parquet" for kind in SCORE_KINDS},
    log:
        f"{OUT}/logs/evaluate/{{dataset}}/{{method}}.log",
    conda:
        "../envs/habos.yaml"
    params:
        settings=scoring_settings,
        code=source_hash("habos_core.study.scoring", *(index.use for index in STUDY.indices)),
    script:
        "../scripts/evaluate.py"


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
        code=source_hash("habos_core.study.collect", "habos_core.report.tables"),
    script:
        "../scripts/summarise.py"

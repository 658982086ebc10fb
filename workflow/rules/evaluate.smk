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
        code=source_hash("habos_core.study.evaluate", *(index.use for index in STUDY.indices)),
    script:
        "../scripts/evaluate.py"

rule encode:
    input:
        source_file,
    output:
        table=f"{OUT}/data/{{dataset}}/table.npz",
        classes=f"{OUT}/data/{{dataset}}/classes.npy",
        about=f"{OUT}/data/{{dataset}}/about.json",
    log:
        f"{OUT}/logs/encode/{{dataset}}.log",
    conda:
        "../envs/habos.yaml"
    params:
        dataset=lambda wildcards: DATASETS[wildcards.dataset].model_dump(exclude={"control"}),
        entry=lambda wildcards: DATASETS[wildcards.dataset].entry,
        code=source_hash("habos_core.study.encode"),
    script:
        "../scripts/encode.py"

rule encode:
    input:
        **by_content(
            source=source_file,
            codebook=codebook_file,
        ),
    output:
        table=f"{OUT}/data/{{dataset}}/table.npz",
        classes=f"{OUT}/data/{{dataset}}/classes.npy",
        about=f"{OUT}/data/{{dataset}}/about.json",
    log:
        f"{OUT}/logs/encode/{{dataset}}.log",
    conda:
        no_environment
    params:
        dataset=lambda wildcards: DATASETS[wildcards.dataset].table_settings(),
        lineage=lambda wildcards: DATASETS[wildcards.dataset].lineage(),
        entry=lambda wildcards: DATASETS[wildcards.dataset].entry,
        bundled=bundled_hash,
        code=code_hash("habos_core.study.encode"),
    script:
        "../scripts/encode.py"

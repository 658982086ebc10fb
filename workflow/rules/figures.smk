rule figures:
    input:
        **FRAMES,
        tables=data_files("table.npz"),
        classes=data_files("classes.npy"),
        abouts=data_files("about.json"),
    output:
        *figure_files("pdf").values(),
        *figure_files("csv").values(),
        **{
            name: report(png, caption=CAPTIONS[name], category="Figures")
            for name, png in figure_files("png").items()
        },
    log:
        f"{OUT}/logs/figures.log",
    conda:
        "../envs/habos.yaml"
    params:
        frames=list(FRAMES),
        encoding=STUDY.encodings[0],
        max_clusters=STUDY.max_clusters,
        code=source_hash("habos_core.study.figures", *(home for home, _ in FIGURES.values())),
    script:
        "../scripts/figures.py"

from habos_core.study.job_log import logged

with logged(snakemake.log[0]):
    from habos_core.study.figures import draw_figures

    stems = {name: png.removesuffix(".png") for name, png in snakemake.output.items()}
    draw_figures(stems, snakemake.input, snakemake.params.encoding, snakemake.params.max_clusters)

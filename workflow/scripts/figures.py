from habos_core.study.jobs.log import logged

with logged(snakemake.log[0]):
    import pandas as pd

    from habos_core.study.figures import draw_figures

    stems = {name: png.removesuffix(".png") for name, png in snakemake.output.items()}
    frames = {name: pd.read_parquet(snakemake.input[name]) for name in snakemake.params.frames}
    draw_figures(stems, dict(snakemake.input.items()) | dict(snakemake.params.items()) | frames)

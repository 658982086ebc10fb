from habos_core.study.jobs.log import logged

with logged(snakemake):
    from pathlib import Path

    from habos_core.study.figures import draw_figures
    from habos_core.study.summarise import load_results

    results = load_results(snakemake.params.settings, snakemake.input)
    draw_figures(snakemake.params.modules, str(Path(snakemake.output[0]).parent), results)

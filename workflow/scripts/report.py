from habos_core.study.jobs.log import logged

with logged(snakemake.log[0]):
    import pandas as pd

    from habos_core.io.files import json_text, write_text
    from habos_core.report.study_page import study_page
    from habos_core.study.report import provenance

    given = snakemake.input
    record = provenance(snakemake.params.config, snakemake.params.methods, given.abouts)
    tables = {name: pd.read_parquet(given[name]) for name in snakemake.params.frames}
    write_text(snakemake.output.provenance, json_text(record))
    write_text(snakemake.output.page, study_page(tables, given.figures, given.captions, record))

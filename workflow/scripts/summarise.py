from habos_core.study.jobs.log import logged

with logged(snakemake.log[0]):
    from pathlib import Path

    from habos_core.io.files import write_frame
    from habos_core.report.tables import write_table
    from habos_core.study.summarise import study_tables

    tables = study_tables(snakemake.params.settings, dict(snakemake.input.items()))
    for name, table in tables.items():
        write_frame(snakemake.output[name], table)
    for path in snakemake.output.tables:
        write_table(path, Path(path).stem, tables[Path(path).stem])

usage:
  mandatory-flags:
    desc: Install habos into the Python that runs Snakemake. The rules call its package, habos_core.
  software-stack-deployment:
    conda: true
    report: true

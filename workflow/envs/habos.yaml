# For --sdm conda. The path leads from Snakemake's copy of this file, in .snakemake/conda,
# to the checkout that the study runs in.
channels:
  - conda-forge
dependencies:
  - python =3.13
  - pip
  - pip:
      - ../..[stepmix]

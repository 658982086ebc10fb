# For polca.R. Apart from r.yaml, as poLCA and cba may not be built for the same version of R.
channels:
  - conda-forge
dependencies:
  - r-base
  - r-polca

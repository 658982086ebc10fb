# For pam.R, mclust.R and rock.R. It has no Python, so jobs keep the one that habos is installed in.
channels:
  - conda-forge
dependencies:
  - r-base
  - r-cba
  - r-cluster >=2.1.2
  - r-mclust

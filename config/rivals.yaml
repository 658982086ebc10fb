# HABOS+ against the field's tools in R. With conda installed, this fetches R from conda-forge:
#     habos run --configfile config/rivals.yaml --sdm conda
# Without --sdm conda it uses the Rscript on your PATH, which needs cluster, mclust, poLCA and cba.
version: 1
name: rivals
orders: 1
max_clusters: 10
encodings: [zero]
focus: habos_plus

# The catalogue's tables that need no download. `all` serves too, but ROCK wants few rows.
datasets:
  - zoo
  - votes
  - breast-cancer-wisconsin
  - soybean-large
  - {name: mushroom, sample: 500}

methods:
  - habos_plus
  - name: pam
    title: Gower + PAM
    command: Rscript {rivals}/pam.R {input} {kinds} {output} {n_clusters} {max_clusters} {seed}
    conda: "{rivals}/r.yaml"
    cite: [cluster]
  - name: mclust
    command: Rscript {rivals}/mclust.R {input} {output} {n_clusters} {max_clusters} {seed}
    input: numeric
    conda: "{rivals}/r.yaml"
    cite: [scrucca2023]
  - name: polca
    title: poLCA
    command: Rscript {rivals}/polca.R {input} {output} {n_clusters} {max_clusters} {seed} {starts}
    params: {starts: 3}
    input: categories
    conda: "{rivals}/polca.yaml"
    cite: [linzer2011]
  - name: rock
    title: ROCK
    command: Rscript {rivals}/rock.R {input} {output} {n_clusters} {theta}
    grid: {theta: [0.5, 0.73, 0.8]}   # cba's default, and the two values of its examples
    pick: silhouette
    input: onehot
    conda: "{rivals}/r.yaml"
    cite: [guha2000, cba]

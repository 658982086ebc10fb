# The experiments section of a paper on HABOS, CABOSFV_C and CVISFD, with HABOS+ beside them.
# It has an experiment of every kind, and needs no network. docs/example/paper.tex is the paper.
version: 1
name: paper
orders: 5
max_clusters: 20
k: [chosen]
encodings: [zero]
metric: [ari, nmi]
style: {columns: 2, colours: {habos: "#b2182b"}}

datasets:
  - {name: zoo, title: Zoo}
  - {name: votes, title: Votes}
  - {name: breast-cancer-wisconsin, title: Breast cancer}
  - {name: mushroom, title: Mushroom, sample: 2000}
  - {name: soybean-large, title: Soybean}
  - {name: soybean-4, title: Soybean-4}
  - {name: rows, title: Planted groups, planted: {rows: [1000, 2000, 4000, 8000]}}
  - {name: noisy, title: Zoo, use: zoo, degrade: {noise: [0, 0.1, 0.2, 0.4]}}
  - {name: gaps, title: Votes, use: votes, degrade: {missing: [0, 0.2, 0.4, 0.6]}}

methods:
  - habos
  - {name: cabosfv_c, grid: {threshold: [0.05, 0.1, 0.2, 0.5, 1, 2]}}
  - habos_plus
  - {name: input_ties, title: Ties in input order, use: habos, params: {ties: input}}
  - {name: mode_absent, title: The mode is absent, use: habos, params: {absent: mode}}
  - {name: none_absent, title: Nothing is absent, use: habos, params: {absent: none}}

experiments:
  - name: main
    kind: comparison
    title: Clustering quality
    methods: [habos, cabosfv_c, habos_plus]
    focus: habos
  - name: parts
    kind: ablation
    title: The choices in our HABOS
    methods: [habos, input_ties, mode_absent, none_absent]
    metric: ari
  - name: threshold
    kind: sensitivity
    title: The threshold of CABOSFV_C, and the convergence of HABOS+
    methods: [cabosfv_c, habos_plus]
  - name: size
    kind: scalability
    title: Run time
    datasets: [rows]
    methods: [habos, cabosfv_c, habos_plus]
  - name: noise
    kind: robustness
    title: Noise and missing cells
    datasets: [noisy, gaps]
    methods: [habos, cabosfv_c, habos_plus]
  - name: picture
    kind: embedding
    title: The clusters of Zoo
    datasets: [zoo]
    methods: [habos, cabosfv_c, habos_plus]
  - name: indices
    kind: validity
    title: CVISFD among the internal indices
    methods: [habos, cabosfv_c, habos_plus]

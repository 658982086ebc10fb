# A study. Run it from this folder with: habos run
# A key that is left out keeps its default. Paths start at this folder.
version: 1
name: starter            # the output goes to results/starter/
seed: 0
orders: 5                # every method sees the same shuffles of the rows
max_clusters: 20         # one bound for every method that chooses k
k: [chosen, given]       # "given" tells a method the number of classes
timeout: 600             # seconds a run
metric: ari              # or a list, such as [ari, nmi, accuracy]: the first ranks the methods
# focus: habos_plus      # is tested against each of the others

datasets:
  - zoo                  # from the catalogue
  - votes
  - {name: synthetic, planted: {rows: 500, columns: 12, k: 3, noise: 0.5}}
  # - mixed              # a battery, downloaded: uci, nominal, ordinal, mixed, numeric or all
  # - {name: sweep, planted: {noise: [0.2, 0.5, 0.8]}}
  # - {name: noisy, use: zoo, degrade: {noise: [0, 0.1, 0.3]}}   # also missing, rows, irrelevant
  # - {name: survey, path: survey.csv, label: segment, ignore: [id]}
  # - {name: car, control: true}       # holds no clusters, so it is reported apart

encodings: [zero, mode]  # what HABOS and CABOSFV_C count as absent: zero, mode or none

methods:
  - habos
  - habos_plus
  - {name: cabosfv_c, grid: {threshold: [0.1, 0.2, 0.5, 1]}}
  - {name: kmeans, orders: 2}
  # Also built in: kmodes, kprototypes, famd_kmeans, average_linkage, stepmix.
  # `use` and `command` run the code that they name.
  # `input` is table, categories, codes, onehot or numeric.
  # - {name: birch, use: "sklearn.cluster:Birch", input: onehot}
  # - {name: mine, use: "mine.py:cluster", input: codes, title: My method}
  # - {name: gmm, use: "sklearn.mixture:GaussianMixture", input: numeric,
  #    params: {n_components: "{n_clusters}"}}       # hands k over under another name
  # - {name: in_r, command: "Rscript mine.R {input} {output} {n_clusters} {seed}"}
  # - {name: theirs, labels: "theirs/{dataset}.csv"}   # a line per row, a column per run
  # - name: pam          # comes with habos, as do mclust.R, polca.R and rock.R
  #   command: Rscript {rivals}/pam.R {input} {kinds} {output} {n_clusters} {max_clusters} {seed}
  #   conda: "{rivals}/r.yaml"         # used by: habos run --sdm conda

# experiments:           # without this key, all methods are compared on all data sets
#   - {name: main, kind: comparison, methods: [habos_plus, kmeans]}
#   - {name: threshold, kind: sensitivity, methods: [cabosfv_c]}
#   Further kinds: ablation, scalability, robustness, embedding and validity.

# style: {columns: 2}    # the figures fit a page of two columns

# indices:
#   - {name: my_index, use: "mine.py:score", direction: higher, input: codes}

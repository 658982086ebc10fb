# A study. Run it from this folder with: habos run
# A key that is left out keeps its default. Paths start at this folder.
version: 1
name: starter            # the output goes to results/starter/
seed: 0
orders: 5                # every method sees the same shuffles of the rows
max_clusters: 20         # one bound for every method that chooses k
k: [chosen, given]       # "given" tells a method the number of classes
timeout: 600             # seconds a run

datasets:
  - zoo                  # from the catalogue
  - votes
  - {name: synthetic, planted: {rows: 500, columns: 12, k: 3, noise: 0.5}}
  # - {name: survey, path: survey.csv, label: segment, ignore: [id]}
  # - {name: car, control: true}       # holds no clusters, so it is reported apart

encodings: [zero, mode]  # what HABOS and CABOSFV_C count as absent: zero, mode or none

methods:
  - habos
  - habos_plus
  - {name: cabosfv_c, grid: {threshold: [0.1, 0.2, 0.5, 1]}}
  - {name: kmeans, orders: 2}
  # Also built in: kmodes, average_linkage, stepmix.
  # `use` runs the code that it names. `input` is table, codes or onehot.
  # - {name: birch, use: "sklearn.cluster:Birch", input: onehot}
  # - {name: mine, use: "mine.py:cluster", input: codes}

# indices:
#   - {name: my_index, use: "mine.py:score", direction: higher, input: codes}

# A config of version 1.
version: 1
name: stored
seed: 3
orders: 2
max_clusters: 5
k: [chosen, given]
timeout: 60
threads: 1
datasets:
  - {name: rows, path: rows.csv, label: qc1, ignore: [id], measurements: [age], bins: 3, separator: ","}
  - {name: noise, planted: {rows: 40, columns: 6, noise: 1}, control: true}
encodings: [zero, mode]
methods:
  - {name: ties, use: habos, params: {ties: input}, orders: 1}
  - {name: cabosfv_c, grid: {threshold: [0.5, 1]}}
  - {name: birch, use: "sklearn.cluster:Birch", input: onehot}
indices:
  - {name: ch, use: "sklearn.metrics:calinski_harabasz_score", direction: higher, input: onehot}

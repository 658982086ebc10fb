# Tables outside the catalogue: measurements, and planted tables that each vary one thing.
# First run: python tools/build_tables.py --measured resources
version: 1
name: carry-over
orders: 1
timeout: 3600
encodings: [zero]

datasets:
  - {name: vehicle, path: resources/vehicle.csv, label: class}
  - {name: glass, path: resources/glass.csv, label: class}
  - {name: ionosphere, path: resources/ionosphere.csv, label: class}
  - {name: letters, path: resources/letters.csv, label: class}
  - {name: few-rows, planted: {rows: 50, k: 3, noise: 0.5, seed: 101}}
  - {name: many-rows, planted: {rows: 10000, k: 6, noise: 0.6, seed: 102}}
  - {name: few-columns, planted: {columns: 6, noise: 0.4, seed: 103}}
  - {name: weak-columns, planted: {rows: 300, columns: 80, noise: 0.8, seed: 104}}
  - {name: many-groups, planted: {k: 12, noise: 0.5, seed: 105}}
  - {name: unequal, planted: {k: 5, imbalance: 20, noise: 0.55, seed: 106}}
  - {name: irrelevant, planted: {columns: 8, irrelevant: 40, noise: 0.45, seed: 107}}
  - {name: gaps, planted: {missing: 0.5, noise: 0.45, seed: 108}}
  - {name: correlated, planted: {correlation: 0.6, noise: 0.5, seed: 109}}
  - {name: scales, planted: {ordinal: true, correlation: 0.5, noise: 0.5, seed: 110}}
  - {name: noise, planted: {k: 1, noise: 1, seed: 111}, control: true}

methods: [habos, habos_plus, kmeans, average_linkage, kmodes, stepmix]

# The classic UCI tables. It downloads eight tables (see HABOS_MIRROR) and needs the stepmix extra.
version: 1
name: uci
orders: 100
timeout: 3600

datasets:
  - soybean-small
  - soybean-large
  - zoo
  - votes
  - breast-cancer-wisconsin
  - mushroom
  - dermatology
  - splice
  - kr-vs-kp
  - tic-tac-toe
  - cnae-9
  - {name: car, control: true}
  - {name: nursery, control: true}

methods:
  - habos
  - {name: habos_input_ties, use: habos, params: {ties: input}}
  - {name: cabosfv_c, grid: {threshold: [0.05, 0.1, 0.2, 0.5, 1, 2]}}
  - habos_plus
  - {name: kmeans, orders: 3}
  - {name: average_linkage, orders: 3}
  - {name: kmodes, orders: 1}
  - {name: stepmix, orders: 1}

"""The columns of runs.csv."""

RUN = ["dataset", "encoding", "method", "params", "k_mode", "order", "seed", "status", "reason"]
SCORES = ["true_k", "n_clusters", "ari", "nmi", "accuracy", "purity", "rand", "cvisfd", "seconds"]
FURTHER = [
    *("ami", "pair_f1", "db_star", "category_utility", "cubage"),
    *("entropy", "kmodes_cost", "silhouette", "bic", "icl"),
]
RESERVED_COLUMNS = {
    *RUN,
    *SCORES,
    *FURTHER,
    *("partition", "is_level", "cvisfd_zero", "cvisfd_mode", "cvisfd_none"),
}

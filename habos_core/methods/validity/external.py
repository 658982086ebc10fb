"""Indices that compare a partition with known classes. Higher is better for all."""

import numpy as np

TITLES = {"ari": "ARI", "nmi": "NMI", "accuracy": "accuracy", "purity": "purity"}
TITLES |= {"rand": "Rand index", "ami": "AMI", "pair_f1": "pair F1"}
HEADLINE = ["ari", "nmi", "accuracy"]  # reported side by side, whichever index ranks the methods


def external_indices(classes: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Rows of unknown class, coded -1, are left out."""
    from scipy.optimize import linear_sum_assignment
    from sklearn import metrics

    classes, labels = classes[classes >= 0], labels[classes >= 0]
    table = metrics.cluster.contingency_matrix(classes, labels)
    sizes = (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    both, in_class, in_cluster, pairs = (int((n * (n - 1)).sum()) // 2 for n in sizes)
    differing = in_class + in_cluster - 2 * both  # pairs that only one partition puts together
    return {
        "ari": float(metrics.adjusted_rand_score(classes, labels)),
        "nmi": float(metrics.normalized_mutual_info_score(classes, labels)),
        "accuracy": float(table[linear_sum_assignment(table, maximize=True)].sum() / len(labels)),
        "purity": float(table.max(axis=0).sum() / len(labels)),
        "rand": 1 - differing / pairs if differing else 1.0,
        "ami": float(metrics.adjusted_mutual_info_score(classes, labels)),
        "pair_f1": 2 * both / (in_class + in_cluster) if differing else 1.0,
    }

"""How often each cluster holds each value, against the whole table."""

import numpy as np
import pandas as pd
from scipy import sparse

from habos_core.encoding.inputs import Table
from habos_core.encoding.items import to_items
from habos_core.schema.prepare import Prepared

# Past this many lines, values that a cluster never holds are left out.
MAX_LINES_WITH_ZEROS = 1_000_000


def profiles(prepared: Prepared, labels: np.ndarray, weights: np.ndarray) -> pd.DataFrame:
    """A line for each cluster and value. Missing cells are a value with no name."""
    rows = np.flatnonzero(labels >= 0)
    members = sparse.csr_array(
        (weights[rows], (labels[rows], rows)), shape=(labels.max() + 1, len(labels))
    )
    parts = [_profile(prepared.features, prepared.names, members, True)]
    if prepared.kept_out.shape[1]:
        parts.append(_profile(prepared.kept_out, list(prepared.kept_out), members, False))
    table = pd.concat(parts).sort_values("cluster", kind="stable", ignore_index=True)
    return table.astype({"size": int, "count": int}) if (weights % 1 == 0).all() else table


def _profile(
    table: Table, names: list[str], members: sparse.csr_array, clustered: bool
) -> pd.DataFrame:
    items = to_items(table)
    held, sizes = members @ items.matrix, members.sum(axis=1)
    overall = held.sum(axis=0) / sizes.sum()
    if np.prod(held.shape) <= MAX_LINES_WITH_ZEROS:
        cluster, item = np.nonzero(np.broadcast_to(overall > 0, held.shape))
        count = held.toarray()[cluster, item]
    else:
        held.sort_indices()
        (cluster, item), count = held.tocoo().coords, held.data
    return pd.DataFrame(
        {
            "cluster": cluster,
            "size": sizes[cluster],
            "column": np.array(names, object)[items.column[item]],
            "value": items.name[item],
            "clustered": clustered,
            "count": count,
            "share": count / sizes[cluster],
            "overall_share": overall[item],
            "lift": count / sizes[cluster] / overall[item],
        }
    )

"""Nearest neighbours that survive shared addresses."""

import numpy as np
from scipy.spatial import KDTree

from bench.arrays import Array


def nearest_others(xy: Array, k: int) -> Array:
    """Each point's `k` nearest other points, nearest first; all the others where there are fewer."""
    k = min(k, len(xy) - 1)
    if k < 1:
        return np.empty((len(xy), 0), dtype=np.int64)
    tree = KDTree(xy, balanced_tree=False)
    # In the tree's own order, each query finds the last one's leaves still in the cache.
    order = tree.indices
    found = tree.query(xy[order], k + 1)[1]
    itself = found == order[:, None]
    # Where more than k others share its place, a point may be missing from its own answer.
    itself[:, -1] |= ~itself.any(axis=1)
    nearest = np.empty((len(xy), k), dtype=np.int64)
    nearest[order] = found[~itself].reshape(-1, k)
    return nearest

"""Gaussian-weighted counts of points around other points."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from bench.arrays import Array

BINS_PER_SCALE = 8
REACH = 4
PLACES_AT_ONCE = 1000


def gaussian_counts(xy: Array, values: sparse.csr_array, places: Array, scale: float) -> Array:
    """At each place, the sum of the points' rows, weighted by exp(-d² / 2·scale²).

    Points within an eighth of the scale are merged first, which bounds the work for each place.
    """
    column, row = ((xy - xy.min(axis=0)) * (BINS_PER_SCALE / scale)).astype(np.int64).T
    _, group, size = np.unique(column << 32 | row, return_inverse=True, return_counts=True)
    members = sparse.csr_array((np.ones(len(xy)), (group, np.arange(len(xy)))))
    tree, merged = KDTree(members @ xy / size[:, None]), members @ values
    sums = []
    for start in range(0, len(places), PLACES_AT_ONCE):
        part = KDTree(places[start : start + PLACES_AT_ONCE])
        near = part.sparse_distance_matrix(tree, REACH * scale, output_type="ndarray")
        weights = sparse.csr_array(
            (np.exp(-0.5 * (near["v"] / scale) ** 2), (near["i"], near["j"])), (part.n, tree.n)
        )
        sums.append((weights @ merged).toarray())
    return np.vstack(sums)

"""Splits POIs so that every class is spread evenly, and near-duplicates stay together."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree

from bench.arrays import Array

SAME_PLACE_METRES = 200


def name_groups(xy: Array, names: Array) -> Array:
    """A group number for each POI. POIs of one name within 200 m, directly or in a chain, share it."""
    # A third axis sets different names far apart, so one query finds the pairs of every name.
    name = np.where(names == "", -1 - np.arange(len(names)), pd.factorize(names)[0])
    points = np.column_stack([xy, name * 2 * SAME_PLACE_METRES])
    distinct, point = np.unique(points, axis=0, return_inverse=True)
    pairs = KDTree(distinct).query_pairs(SAME_PLACE_METRES, output_type="ndarray")
    graph = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), (len(distinct), len(distinct)))
    return np.asarray(sparse.csgraph.connected_components(graph, directed=False)[1][point])


def stratified_parts(labels: Array, groups: Array, parts: int, seed: int) -> Array:
    """Each POI's part. Class by class, groups are dealt round, largest first and otherwise at random."""
    _, first, group, size = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), -size, labels[first]))
    return np.asarray((np.argsort(order) % parts)[group])

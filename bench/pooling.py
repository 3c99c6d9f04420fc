"""From a method's vectors to one vector a region."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from bench.entrant import Entrant
from bench.method import Array, CityView, RegionEmbedder, Regions

NEAREST = 8


def pooling_weights(xy: Array, regions: Regions) -> tuple[sparse.csr_array, Array]:
    """Each region's weights over the POIs, and its count of POIs.

    They give the mean of its POIs or, where it has none, the inverse-distance mean of the nearest eight.
    """
    region = regions.locate(xy)
    inside = np.flatnonzero(region >= 0)
    counts = np.bincount(region[inside], minlength=len(regions))
    empty = np.flatnonzero(counts == 0)
    distance, nearest = KDTree(xy).query(regions.centres[empty], k=range(1, min(NEAREST, len(xy)) + 1))
    closeness = 1 / np.maximum(distance, 1)
    closeness /= closeness.sum(axis=1, keepdims=True)
    weights = np.concatenate([1 / counts[region[inside]], closeness.ravel()])
    rows = np.concatenate([region[inside], np.repeat(empty, nearest.shape[1])])
    columns = np.concatenate([inside, nearest.ravel()])
    return sparse.csr_array((weights, (rows, columns)), (len(regions), len(xy))), counts


def region_vectors(entrant: Entrant, city: CityView, regions: Regions, *, with_count: bool) -> Array:
    """A region embedder's own vectors, or pooled POI vectors, followed by log(1 + count) if asked."""
    if isinstance(entrant.method, RegionEmbedder):
        return entrant.embed_regions(city, regions)
    weights, counts = pooling_weights(city.xy, regions)
    vectors = entrant.shared_poi_vectors(city)
    pooled = np.asarray(weights.astype(vectors.dtype) @ vectors)
    return np.column_stack([pooled, np.log1p(counts)]) if with_count else pooled

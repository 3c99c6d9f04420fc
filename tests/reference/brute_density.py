"""Kernel density the plain way: every point against every pixel in range, with a segment test each."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from bench.spatial.density import summed_density


def pixel_centres(pixels):
    return pixels.corner_of(np.arange(len(pixels))) + pixels.size / 2


def brute_density(xy, codes, kinds, bandwidth, barriers, pixels):
    centres = pixel_centres(pixels)
    near = KDTree(xy).sparse_distance_matrix(KDTree(centres), bandwidth, output_type="ndarray")
    sights = shapely.linestrings(np.stack([xy[near["i"]], centres[near["j"]]], axis=1))
    near = np.delete(near, shapely.STRtree(barriers).query(sights, predicate="intersects")[0])
    density = np.zeros((len(centres), kinds))
    kernel = 3 / (np.pi * bandwidth**2) * (1 - (near["v"] / bandwidth) ** 2) ** 2
    np.add.at(density, (near["j"], codes[near["i"]]), kernel)
    return density


def our_density(xy, codes, kinds, bandwidth, barriers, pixels):
    """Ours, with every pixel a region of its own."""
    owner = np.arange(len(pixels), dtype=np.int32).reshape(pixels.shape[::-1])
    barriers = np.array(barriers, dtype=object)
    return summed_density(
        xy, codes, kinds=kinds, bandwidth=bandwidth, barriers=barriers, pixels=pixels, owner=owner
    )

"""Areas of labelled polygons: repairing them, settling overlaps, and measuring them in regions."""

import numpy as np
import shapely
from scipy import sparse

from bench.arrays import Array
from bench.spatial.regions import Regions


def flatten(polygons: Array) -> Array:
    """Repair polygons, and give every overlap to the smaller one. Some may end up empty."""
    polygons = shapely.make_valid(polygons, method="structure", keep_collapsed=False)
    rank = np.argsort(np.argsort(shapely.area(polygons), kind="stable"))
    loser, winner = shapely.STRtree(polygons).query(polygons, predicate="intersects")
    beaten = rank[winner] < rank[loser]
    losers, first = np.unique(loser[beaten], return_index=True)
    flat = polygons.copy()
    for index, winners in zip(losers, np.split(winner[beaten], first)[1:], strict=True):
        flat[index] = shapely.difference(polygons[index], shapely.union_all(polygons[winners]))
    return np.asarray(flat)


def shared_areas(shapes: Array, others: Array) -> tuple[Array, Array, Array]:
    """Each pair that meets, as its places in the two arrays, and the area that it shares."""
    own, other = shapely.STRtree(others).query(shapes, "intersects")
    return own, other, shapely.area(shapely.intersection(shapes[own], others[other]))


def area_by_class(regions: Regions, polygons: Array, codes: Array, classes: int) -> Array:
    """The area of each class (columns) in each region (rows), for polygons that do not overlap."""
    region, polygon, shared = shared_areas(regions.shapes, polygons)
    areas = np.zeros((len(regions), classes))
    np.add.at(areas, (region, codes[polygon]), shared)
    return areas


def area_shares(regions: Regions, parts: Regions) -> sparse.csr_array:
    """For each region, the share that each of `parts` has in the area that they cover of it."""
    region, part, shared = shared_areas(regions.shapes, parts.shapes)
    shares = shared / np.bincount(region, shared).clip(min=1e-9)[region]
    return sparse.csr_array((shares, (region, part)), (len(regions), len(parts)))

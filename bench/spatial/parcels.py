"""The blocks of land between roads, railways and rivers, and which of them face each other."""

import numpy as np
import shapely

from bench.arrays import Array, unique_edges
from bench.spatial.grid import Bounds
from bench.spatial.lines import outline_segments
from bench.spatial.regions import Regions

NARROWEST_METRES = 40
SMALLEST_SQUARE_METRES = 5000
LOOK_ACROSS_METRES = (1, 20, 45, 80)
LOOK_EVERY_METRES = 50


def cut_parcels(lines: Array, bounds: Bounds) -> Regions:
    """Faces under half a hectare, or nowhere 40 m wide, are medians and junctions, and are left out."""
    area = shapely.box(*bounds)
    network = shapely.union_all([*lines, area.boundary])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(network)))
    faces = faces[shapely.area(faces) >= SMALLEST_SQUARE_METRES]
    inside = shapely.get_coordinates(shapely.point_on_surface(faces))
    radius = shapely.length(shapely.maximum_inscribed_circle(faces, tolerance=1))
    kept = np.flatnonzero((2 * radius >= NARROWEST_METRES) & shapely.contains_xy(area, *inside.T))
    return Regions(faces[kept[np.lexsort(Regions(faces[kept]).centres.round(2).T)]])


def facing_pairs(regions: Regions) -> Array:
    """Rows (low, high) of regions that share a side, or face each other across a street up to 80 m wide."""
    sides, owner = outline_segments(shapely.segmentize(regions.shapes, LOOK_EVERY_METRES))
    along = sides[:, 1] - sides[:, 0]
    outwards = along[:, ::-1] * [1, -1] / np.linalg.norm(along, axis=1, keepdims=True).clip(min=1e-9)
    middle, found = sides.mean(axis=1), np.full(len(sides), -1)
    for metres in LOOK_ACROSS_METRES:
        blind = np.flatnonzero(found < 0)
        found[blind] = regions.locate(middle[blind] + metres * outwards[blind])
    return unique_edges(np.column_stack([owner, found])[found >= 0])

"""Lines as arrays of straight segments."""

import numpy as np
import shapely

from bench.arrays import Array, ragged_range


def segments_of(lines: Array) -> Array:
    """The straight pieces of shapely lines, shaped (segment, end, axis)."""
    points, line = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    return np.asarray(np.stack([points[:-1], points[1:]], axis=1)[line[:-1] == line[1:]])


def cut_at_multiples(segments: Array, step: float) -> Array:
    """Cut segments wherever x or y is a multiple of `step`."""
    for axis in (0, 1):
        backwards = segments[:, 0, axis] > segments[:, 1, axis]
        segments = np.where(backwards[:, None, None], segments[:, ::-1], segments)
        low, high = segments[:, :, axis].T
        first = np.floor(low / step)
        owner, piece = ragged_range(np.maximum(np.ceil(high / step) - first, 1).astype(np.int64))
        pieces = segments[owner]
        later = np.flatnonzero(piece > 0)
        start, end = pieces[later, 0], pieces[later, 1]
        crossing = (first[owner[later]] + piece[later]) * step
        share = (crossing - start[:, axis]) / (end - start)[:, axis]
        pieces[later, 0] = pieces[later - 1, 1] = start + share[:, None] * (end - start)
        segments = pieces
    return segments


def outline_segments(polygons: Array) -> tuple[Array, Array]:
    """The sides of polygons, each with the inside on its left, and the polygon of each side."""
    parts, polygon = shapely.get_parts(shapely.orient_polygons(polygons), return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    return segments_of(rings), np.repeat(polygon[part], shapely.get_num_coordinates(rings) - 1)

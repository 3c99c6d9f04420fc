"""Delaunay edges that survive real POIs: shared addresses, collinear rows and tiny groups."""

import numpy as np
import shapely

from bench.arrays import Array, ragged_range, unique_edges


def delaunay_edges(xy: Array, groups: Array | None = None) -> Array:
    """Triangulate each group of points by itself, and return rows (low, high).

    Points within a millimetre form one site. They are linked in a ring, and share the site's edges.
    """
    if len(xy) < 2:
        return np.empty((0, 2), dtype=np.int64)
    group = np.zeros(len(xy), dtype=np.int64) if groups is None else np.unique(groups, return_inverse=True)[1]
    millimetres = np.round((xy - xy.min(axis=0)) * 1000)
    order = np.lexsort((*millimetres.T, group))
    places = np.column_stack([group, millimetres])[order]
    first = np.flatnonzero(np.diff(places, axis=0, prepend=-1).any(axis=1))
    size = np.diff(first, append=len(xy))

    # GEOS carries z through the triangulation, so z can name the site.
    sites = np.column_stack([places[first, 1:], np.arange(len(first))])
    lines = shapely.delaunay_triangles(
        shapely.multipoints(sites, indices=group[order[first]]), only_edges=True
    )
    links = shapely.get_coordinates(lines, include_z=True)[:, 2].astype(np.int64).reshape(-1, 2)

    link, turn = ragged_range(size[links].max(axis=1))
    between = first[links[link]] + turn[:, None] % size[links[link]]
    site, member = ragged_range(size)
    rings = first[site, None] + np.column_stack([member, (member + 1) % size[site]])
    return unique_edges(order[np.concatenate([between, rings])])

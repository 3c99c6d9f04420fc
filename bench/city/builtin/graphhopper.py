"""Reads the roads out of a stored GraphHopper graph."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

from bench.arrays import Array, ragged_range

HEADER_BYTES = 100
UNITS_PER_DEGREE = 5368709


def read_roads(folder: Path) -> gpd.GeoDataFrame:
    """One line an edge, with its `speed` in km/h and its stored `metres`."""
    nodes = _records(folder / "roads.nodes", count_at=24, width=3)[:, 1:]
    edges = _records(folder / "roads.edges", count_at=20, width=8)
    start, end, _, _, millimetres, flags, offset, _ = edges[edges[:, 0] >= 0].T
    shapes = np.fromfile(folder / "roads.geometry", dtype="<i4", offset=HEADER_BYTES)

    inner = np.where(offset > 0, shapes[offset], 0)
    edge, step = ragged_range(inner + 2)
    is_first, is_last = step == 0, step == inner[edge] + 1
    between = ~is_first & ~is_last
    lat_lon = np.empty((len(edge), 2))
    lat_lon[is_first], lat_lon[is_last] = nodes[start], nodes[end]
    lat_lon[between] = shapes[(offset[edge] + 2 * step - 1)[between, None] + [0, 1]]
    lines = shapely.linestrings(lat_lon[:, ::-1] / UNITS_PER_DEGREE, indices=edge)
    return gpd.GeoDataFrame(
        {"speed": (flags >> 3 & 31) * 5, "metres": millimetres / 1000}, geometry=lines, crs=4326
    )


def _records(path: Path, count_at: int, width: int) -> Array:
    count = int(np.fromfile(path, dtype=">i4", count=1, offset=count_at)[0])
    return np.fromfile(path, dtype="<i4", count=count * width, offset=HEADER_BYTES).reshape(count, width)

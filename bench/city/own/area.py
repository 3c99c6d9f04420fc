"""Where a city is: its projection, its stray rows and its study area."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage

from bench.arrays import Array
from bench.city.limits import MOST_KILOMETRES
from bench.errors import InputError
from bench.spatial.grid import CELL_METRES, Bounds

TILES_PER_DEGREE = 10
STRAY_SHARE = 0.02
MARGIN_DEGREES = 0.03
"""More than a datum's shift, a coarse pixel and a cell together."""


def utm_zone(lon_lat: Array) -> str:
    lon, lat = lon_lat
    return f"EPSG:{(32601 if lat >= 0 else 32701) + int((lon + 180) // 6) % 60}"


def strays(lon_lat: Array) -> Array:
    """Mark small groups of places that over 10 km or so of empty land part from the rest."""
    tile = tuple(np.floor((lon_lat - lon_lat.min(axis=0)) * TILES_PER_DEGREE).astype(int).T)
    occupied = np.zeros([axis.max() + 1 for axis in tile], dtype=bool)
    occupied[tile] = True
    group = ndimage.label(occupied, np.ones((3, 3)))[0][tile]
    size = np.bincount(group)[group]
    stray = (size <= max(STRAY_SHARE * len(group), 3)) & (size < size.max())
    # Many small groups are a region of villages, and not mistakes.
    return np.asarray(stray & (stray.mean() <= 0.25))


def check_size(degrees: Bounds, what: str, advice: str) -> None:
    west, south, east, north = degrees
    across = 111.2 * max((east - west) * np.cos(np.radians((south + north) / 2)), north - south)
    if across > MOST_KILOMETRES:
        raise InputError(
            f"{what} {across:,.0f} km, from ({west:.2f}, {south:.2f}) to ({east:.2f}, {north:.2f}), "
            f"and the limit is {MOST_KILOMETRES} km. {advice}"
        )


def with_margin(degrees: Bounds) -> Bounds:
    west, south, east, north = degrees
    return west - MARGIN_DEGREES, south - MARGIN_DEGREES, east + MARGIN_DEGREES, north + MARGIN_DEGREES


def whole_cells(bounds: Sequence[float]) -> Bounds:
    """The least box of whole cells around `bounds`, give or take a millimetre."""
    cells = np.round(bounds, 3) / CELL_METRES
    low = np.floor(cells[:2])
    west, south, east, north = (
        np.concatenate([low, np.maximum(np.ceil(cells[2:]), low + 1)]) * CELL_METRES
    ).tolist()
    return west, south, east, north


def hull_of(xy: Array) -> shapely.Geometry:
    # One line through all the points is far cheaper to make than as many points.
    return shapely.convex_hull(shapely.linestrings(np.concatenate([xy, xy[:1]])))

"""China's shifted datums: undoing GCJ-02 and BD-09, and telling from the roads which one POIs are in."""

import coordTransform
import numpy as np
import shapely
from pyproj import Transformer

from bench.arrays import Array

FROM_WGS84 = {"gcj02": coordTransform.wgs84_to_gcj02, "bd09": coordTransform.wgs84_to_bd09}
# Where map services shift coordinates: mainland China, Hong Kong and Macao, roughly and generously.
SHIFTED_LAND = shapely.from_wkt(
    "POLYGON ((73.7 39.5, 75.5 40.7, 80 42.2, 79.8 45, 82.8 47.3, 87 49.3, 91 47, 91.2 45.4, 96.5 43, "
    "105 42, 111.5 44, 111.5 45.2, 118.5 47, 115.4 47.9, 116.6 50, 121 53.5, 126 53, 127.7 50.3, 131 48, "
    "135 48.5, 133.2 45, 131.4 44.8, 131 42.6, 128.3 41.3, 126.3 41, 124.5 40, 123 37, 123 30, 120 25, "
    "117.5 22.8, 111.5 19.5, 110 17.8, 108.2 18, 107.8 21.4, 106.6 21.9, 105.4 23.1, 104 22.4, 101.7 21, "
    "99.1 22, 97.4 23.9, 98 27.5, 95 29, 91.8 27.7, 88.9 27.3, 86 27.9, 81 30, 78.5 32, 78 35.5, 75 37, "
    "73.7 39.5))"
)
WITNESSES = 2000
FEWEST_WITNESSES = 20
# How much nearer to the roads one reading must put the POIs: in standard errors, and in log distance.
CLEAR_ERRORS, CLEAR_GAIN = 4, 0.15


def in_china(lon_lat: Array) -> bool:
    return bool(shapely.contains_xy(SHIFTED_LAND, *lon_lat))


def can_be_shifted(lon_lat: Array) -> bool:
    """Whether it is in the box outside which GCJ-02 is not defined."""
    return not coordTransform.out_of_china(*lon_lat)


def to_wgs84(lon_lat: Array, datum: str) -> Array:
    """The library's own inverse is one step, and can be metres out, so its exact forward shift is undone."""
    true = lon_lat.copy()
    for _ in range(3 if datum in FROM_WGS84 and len(true) else 0):
        true -= np.column_stack(FROM_WGS84[datum](*true.T)) - lon_lat
    return true


def shapes_to_wgs84(shapes: Array, datum: str) -> Array:
    if datum not in FROM_WGS84:
        return shapes
    return np.asarray(shapely.transform(shapes, lambda lon_lat: to_wgs84(lon_lat, datum)))


def fitting_datums(lon_lat: Array, roads: Array, crs: str) -> list[str]:
    """The datums that POIs may be in, best first, given roads in `crs`: POIs stand beside roads.

    A datum is ruled out when another puts the same POIs clearly nearer to the roads.
    """
    datums = ["wgs84", *FROM_WGS84]
    project = Transformer.from_crs(4326, crs, always_xy=True).transform
    # One POI from each 100 m square, so that a mall is one witness and not a hundred.
    lon_lat = lon_lat[np.unique(lon_lat.round(3) @ [1, 1j], return_index=True)[1]]
    lon_lat = np.random.default_rng(0).permutation(lon_lat)[:WITNESSES]
    tree = shapely.STRtree(roads)
    places = [shapely.points(*project(*to_wgs84(lon_lat, datum).T)) for datum in datums]
    metres = np.array([tree.query_nearest(at, return_distance=True, all_matches=False)[1] for at in places])
    # POIs beyond the roads' reach would favour whichever shift is towards them.
    covered = shapely.contains(shapely.box(*shapely.total_bounds(roads)), places).all(axis=0)
    distance = np.log(metres[:, covered & (metres.min(axis=0) < 300)].clip(10, 300))
    if distance.shape[1] < FEWEST_WITNESSES:
        return datums
    order = np.argsort(distance.mean(axis=1), kind="stable")
    loss = distance - distance[order[0]]
    clear = np.maximum(CLEAR_ERRORS * loss.std(axis=1) / np.sqrt(loss.shape[1]), CLEAR_GAIN)
    return [datums[index] for index in order if loss[index].mean() <= clear[index]]

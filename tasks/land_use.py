"""The land use of regions."""

import numpy as np
import pandas as pd
import shapely

from bench.city.model import City
from bench.method import Array, Regions
from bench.spatial.overlay import area_by_class

from .units import Units

FEWEST_SAMPLES = 3


def land_use_units(city: City, regions: Regions) -> Units:
    """Each use's share of the known area, in the regions that are more than half known."""
    classes, codes = np.unique(city.land_use["use"].to_numpy(dtype=str), return_inverse=True)
    measure = _sampled_areas if "area" in city.land_use else _drawn_areas
    areas = measure(regions, city.land_use, codes, len(classes))
    known = areas.sum(axis=1)
    labelled = np.flatnonzero(known > regions.areas / 2)
    return Units(regions, labelled, areas[labelled] / known[labelled, None], tuple(classes.tolist()))


def _drawn_areas(regions: Regions, polygons: pd.DataFrame, codes: Array, classes: int) -> Array:
    return area_by_class(regions, polygons["geometry"].to_numpy(), codes, classes)


def _sampled_areas(regions: Regions, points: pd.DataFrame, codes: Array, classes: int) -> Array:
    """Each point stands for its `area`. One or two say too little of a region, however small it is."""
    region = regions.locate(shapely.get_coordinates(points["geometry"].to_numpy()))
    inside = region >= 0
    areas = np.zeros((len(regions), classes))
    np.add.at(areas, (region[inside], codes[inside]), points["area"].to_numpy()[inside])
    areas[np.bincount(region[inside], minlength=len(regions)) < FEWEST_SAMPLES] = 0
    return areas

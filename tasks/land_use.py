"""The land use of regions."""

import numpy as np

from bench.city.model import City
from bench.method import Regions
from bench.spatial.overlay import area_by_class

from .region_task import Units


def land_use_units(city: City, regions: Regions) -> Units:
    """Each use's share of the known area, in the regions that are more than half known."""
    classes, codes = np.unique(city.land_use["use"].to_numpy(dtype=str), return_inverse=True)
    areas = area_by_class(regions, city.land_use["geometry"].to_numpy(), codes, len(classes))
    known = areas.sum(axis=1)
    labelled = np.flatnonzero(known > regions.areas / 2)
    return Units(regions, labelled, areas[labelled] / known[labelled, None], tuple(classes.tolist()))

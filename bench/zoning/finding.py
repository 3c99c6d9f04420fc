"""Clusters a city's parcels into zones."""

import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from bench.arrays import Array
from bench.city.view import CityView
from bench.clusters import CANDIDATES, Clusters, choose, cluster, scan
from bench.entrant import Entrant
from bench.errors import InputError
from bench.learn.counting import broad_categories
from bench.pooling import region_vectors
from bench.spatial.regions import Regions
from bench.zoning.profile import zone_profile

log = logging.getLogger(__name__)
VAST_SQUARE_METRES = 25e6


@dataclass(frozen=True)
class Zoning:
    units: Regions
    zone: Array
    """Each unit's zone. Zone 1 has the most POIs per km²."""
    profile: pd.DataFrame
    tried: list[Clusters]
    k: int

    @property
    def names(self) -> "pd.Series[str]":
        return self.profile.groupby("zone")["name"].first()


def find_zones(city: CityView, entrant: Entrant, k: int | None) -> Zoning:
    units = _on_land(city.parcels(), city) if len(city.roads) else None
    if units is None or len(units) <= CANDIDATES[-1]:
        log.info("The city has too few roads to cut parcels from, so its 500 m cells with POIs are zoned.")
        units = Regions(city.grid.regions().shapes[np.unique(city.grid.cell_of(city.xy))])
    if len(units) <= max(CANDIDATES[-1], k or 0):
        raise InputError(f"The city has only {len(units)} units to zone.")
    vectors, seed = region_vectors(entrant, city, units, with_count=False), entrant.run.seed
    log.info("Trying %d to %d zones on %d units", CANDIDATES[0], CANDIDATES[-1], len(units))
    tried = scan(vectors, seed)
    chosen = cluster(vectors, k, seed) if k else choose(tried)

    categories, label = broad_categories(city.categories), np.unique(chosen.labels, return_inverse=True)[1]
    counts = pd.DataFrame(units.total(city.xy, categories.one_hot())).groupby(label).sum().to_numpy()
    square_km = np.bincount(label, units.areas) / 1e6
    order = np.argsort(-counts.sum(axis=1) / square_km, kind="stable")
    profile = zone_profile(counts[order], square_km[order], categories.labels)
    return Zoning(units, np.argsort(order)[label] + 1, profile, tried, chosen.k)


def _on_land(parcels: Regions, city: CityView) -> Regions:
    """The sea or the hills around a city are one vast parcel. It gives way to its cells that have POIs."""
    vast = parcels.areas > VAST_SQUARE_METRES
    parcel = Regions(parcels.shapes[vast]).locate(city.xy)
    inside = parcel >= 0
    parcel, cell = np.unique([parcel[inside], city.grid.cell_of(city.xy[inside])], axis=1)
    pieces = shapely.intersection(parcels.shapes[vast][parcel], city.grid.regions().shapes[cell])
    pieces = shapely.buffer(pieces, 0)  # polygons only
    return Regions(np.concatenate([parcels.shapes[~vast], pieces[shapely.area(pieces) > 0]]))

"""The input of the KDE-MGAE paper's methods: how much of each category a region has."""

from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeFloat

from bench.city.view import Categories
from bench.learn.counting import broad_categories
from bench.method import Array, CityView, RegionEmbedder, Regions
from bench.spatial.density import summed_density
from bench.spatial.grid import Grid
from bench.spatial.raster import rasterise

PAPER_BANDWIDTH, PAPER_POIS_PER_KM2 = 100, 470
WIDEST_BANDWIDTH = 1000
PIXEL_METRES = 10, 25


class UsesCategories(RegionEmbedder):
    category_level: int = Field(0, ge=0, le=3)
    """0 takes broad categories, like the paper's fourteen."""

    def categories(self, city: CityView) -> Categories:
        return (
            city.categories.at_level(self.category_level)
            if self.category_level
            else broad_categories(city.categories)
        )

    def counts(self, city: CityView, regions: Regions) -> Array:
        return regions.total(city.xy, self.categories(city).one_hot())


class UsesDensity(UsesCategories):
    bandwidth: NonNegativeFloat = Field(0, le=5000)
    """In metres; 0 widens the paper's 100 m until a kernel holds as many POIs as it does there."""
    barriers: bool = True
    """Whether main roads, railways and rivers stop a POI's reach."""
    scaling: Literal["none", "log", "root-shares"] = "root-shares"
    """The paper's raw densities are `none`, on which k-means mostly sorts parcels by crowding."""

    def density(self, city: CityView, regions: Regions) -> Array:
        """Each category's mean density over each region, in POIs per km², then scaled."""
        categories, bandwidth = self.categories(city), self.bandwidth or _matching_bandwidth(city)
        pixels = Grid(city.bounds, float(np.clip(bandwidth / 10, *PIXEL_METRES)))
        owner = rasterise(regions, pixels)
        lines = np.concatenate([city.roads[city.main_road], city.barriers])
        sums = summed_density(
            city.xy[categories.known],
            categories.codes[categories.known],
            kinds=len(categories),
            bandwidth=bandwidth,
            barriers=lines if self.barriers else lines[:0],
            pixels=pixels,
            owner=owner,
        )
        density = np.zeros((len(regions), len(categories)))
        density[: len(sums)] = 1e6 * sums / np.bincount(owner[owner >= 0]).clip(min=1)[:, None]
        if self.scaling == "root-shares":
            return np.asarray(np.sqrt(density / (density.sum(axis=1, keepdims=True) + 1)))
        return np.log1p(density) if self.scaling == "log" else density


def _matching_bandwidth(city: CityView) -> float:
    settled_km2 = len(np.unique(city.grid.cell_of(city.xy))) * (city.grid.size / 1000) ** 2
    widened = PAPER_BANDWIDTH * np.sqrt(PAPER_POIS_PER_KM2 * settled_km2 / len(city))
    return float(np.clip(widened, PAPER_BANDWIDTH, WIDEST_BANDWIDTH))

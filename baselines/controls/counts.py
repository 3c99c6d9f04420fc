"""The number of POIs of each category in the region."""

import numpy as np

from bench.learn.counting import category_columns
from bench.method import AboutMethod, Array, CityView, RegionEmbedder, Regions, Run

ABOUT = AboutMethod(control=True, cost=1, developed_on=("beijing",))


class Counts(RegionEmbedder):
    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        return np.asarray(np.log1p(regions.total(city.xy, category_columns(city.categories))))

"""Category counts in the region, and the same smoothed over 250, 750 and 2,000 m."""

import numpy as np
from pydantic import PositiveFloat

from bench.learn.counting import category_columns
from bench.method import AboutMethod, Array, CityView, RegionEmbedder, Regions, Run
from bench.spatial.smoothing import gaussian_counts

ABOUT = AboutMethod(control=True, cost=3, developed_on=("beijing",))


class Context(RegionEmbedder):
    scales: tuple[PositiveFloat, ...] = (250, 750, 2000)
    """The standard deviations of the Gaussian kernels, in metres."""

    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        columns = category_columns(city.categories)
        around = [gaussian_counts(city.xy, columns, regions.centres, scale) for scale in self.scales]
        return np.asarray(np.log1p(np.hstack([regions.total(city.xy, columns), *around])))

"""How many POIs of each category lie near the region."""

import numpy as np

from bench.learn.counting import category_columns
from bench.method import AboutMethod, Array, CityView, RegionEmbedder, Regions, Run
from bench.spatial.smoothing import gaussian_counts

ABOUT = AboutMethod(home=("population", "functional-zone", "clustering"), paper="", cost=2)


class Starter(RegionEmbedder):
    metres: float = 1000  # each annotated attribute is a setting: --set metres=500

    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        """One row for each region. `city` also has `names`, `roads` and `barriers`."""
        columns = category_columns(city.categories)
        return np.asarray(np.sqrt(gaussian_counts(city.xy, columns, regions.centres, self.metres)))

"""Knows nothing, so the probe answers with the mean or the majority."""

import numpy as np

from bench.method import AboutMethod, Array, CityView, RegionEmbedder, Regions, Run

ABOUT = AboutMethod(control=True, cost=0.2)


class Constant(RegionEmbedder):
    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        return np.zeros((len(regions), 1))

"""Smooth features of position at several scales, and no POIs at all."""

import numpy as np
from pydantic import Field, PositiveFloat
from scipy.spatial.distance import cdist

from bench.learn.kernels import kernel_map
from bench.method import AboutMethod, Array, CityView, RegionEmbedder, Regions, Run

ABOUT = AboutMethod(control=True, cost=3, developed_on=("beijing",))


class Coordinates(RegionEmbedder):
    """The exponential kernel mixes Gaussians of every width. On its features, a linear probe is kriging."""

    reach: PositiveFloat = 4000
    """The metres over which two places' likeness falls by a factor of e."""
    dimension: int = Field(384, ge=2)

    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        def kernel(some: Array, others: Array) -> Array:
            return np.asarray(np.exp(-cdist(regions.centres[some], regions.centres[others]) / self.reach))

        return kernel_map(kernel, len(regions), np.arange(len(regions)), self.dimension, run.seed)

"""Random POI vectors, so that only the number of POIs informs."""

import numpy as np
from pydantic import PositiveInt

from bench.method import AboutMethod, Array, CityView, PoiEmbedder, Run

ABOUT = AboutMethod(control=True, cost=1)


class Random(PoiEmbedder):
    dimension: PositiveInt = 128

    def embed_pois(self, city: CityView, run: Run) -> Array:
        return np.random.default_rng(run.seed).standard_normal((len(city), self.dimension), dtype=np.float32)

"""Smooth features of position at several scales, and no POIs at all."""

import numpy as np
from pydantic import PositiveInt

from bench.method import AboutMethod, Array, CityView, RegionEmbedder, Regions, Run

ABOUT = AboutMethod(control=True, cost=1)


class Coordinates(RegionEmbedder):
    scales: PositiveInt = 3
    """Gaussian bumps on lattices of 2 × 2, 4 × 4 and so on, over the city."""

    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        place = (regions.centres - city.bounds[:2]) / np.subtract(city.bounds[2:], city.bounds[:2])
        features = [place]
        for steps in 2 ** np.arange(1, self.scales + 1):
            bumps = np.exp(-0.5 * (place[:, :, None] * steps - np.arange(0.5, steps)) ** 2)
            features.append((bumps[:, 0, :, None] * bumps[:, 1, None, :]).reshape(len(place), -1))
        return np.hstack(features)

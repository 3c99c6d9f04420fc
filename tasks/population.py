"""Predict the people per km² of each 500 m cell, or of each pixel of a coarser label."""

from functools import partial

import numpy as np

from bench.about import AboutTask
from bench.city.model import City
from bench.errors import NotApplicableError
from bench.method import Array, Regions

from .metrics import density_metrics
from .region_task import RegionTask, Scorer
from .units import Units

ABOUT = AboutTask(
    metrics={"r2": "higher", "rmse": "lower", "mae": "lower"},
    pooling={"rmse": "root-mean-square"},
    needs=("population",),
    unit="people per km²",
    serves=("predict",),
)


class Population(RegionTask):
    def units(self, city: City) -> Units:
        regions = Regions(city.population["geometry"].to_numpy())
        density = city.population["people"].to_numpy(dtype=float) / (regions.areas / 1e6)
        labelled = np.flatnonzero(np.isfinite(density))
        return Units(regions, labelled, density[labelled])

    def scorer(self, held_out: Array) -> Scorer:
        if np.ptp(held_out) == 0:
            raise NotApplicableError("its population density is the same everywhere")
        return partial(density_metrics, variance=float(held_out.var()))

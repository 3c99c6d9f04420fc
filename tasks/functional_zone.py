"""Predict each land use's share of a 500 m cell."""

from functools import lru_cache

from bench.about import AboutTask
from bench.city.model import City
from bench.method import Array

from .land_use import land_use_units
from .metrics import share_metrics
from .region_task import RegionTask, Scorer
from .units import Units

ABOUT = AboutTask(
    metrics={"kl": "lower", "l1": "lower", "cosine": "higher"}, needs=("land_use",), serves=("predict",)
)


class FunctionalZone(RegionTask):
    def prepare(self, city: City) -> None:
        _cells(city)

    def units(self, city: City) -> Units:
        return _cells(city)

    def scorer(self, held_out: Array) -> Scorer:
        return share_metrics


@lru_cache(maxsize=1)
def _cells(city: City) -> Units:
    return land_use_units(city, city.view.grid.regions())

"""The contract of a method: what it gets, and what it returns in each role."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.about import AboutMethod
from bench.arrays import Array
from bench.city.view import CityView
from bench.settings import Settings
from bench.spatial.regions import Regions

__all__ = [
    "AboutMethod",
    "Annotation",
    "Annotator",
    "Array",
    "CityView",
    "Method",
    "PoiEmbedder",
    "Question",
    "RegionEmbedder",
    "Regions",
    "Run",
]


def _ignore(fraction: float) -> None:
    pass


@dataclass(frozen=True)
class Run:
    """One training run. The global generators of Python, NumPy and torch start from its seed."""

    seed: int = 0
    device: str = "cpu"
    progress: Callable[[float], None] = _ignore
    """Call it with the fraction done, to move the progress bar."""


@dataclass(frozen=True)
class Question:
    """Which POIs to learn from and which to classify, as rows of the city."""

    classes: tuple[str, ...]
    train: Array
    labels: Array
    """For each row in `train`, its index in `classes`."""
    validation: Array
    """For each row in `train`, whether it is set aside for early stopping and choosing settings."""
    targets: Array
    groups: Array | None = None
    """For each row in `train`, a number that namesakes nearby share. A target's namesakes are hidden."""

    def group_of(self, pois: int) -> Array:
        """For each of the city's POIs, the first row of its group. A context should leave that group out."""
        group = np.arange(pois)
        if self.groups is not None:
            _, first, inverse = np.unique(self.groups, return_index=True, return_inverse=True)
            group[self.train] = self.train[first][inverse]
        return group

    @classmethod
    def about(cls, city: CityView, seed: int) -> "Question":
        """One that teaches every known category, and asks nothing."""
        train = np.flatnonzero(city.categories.known)
        validation = np.random.default_rng(seed).permutation(len(train)) % 10 == 9
        return cls(tuple(city.categories.labels), train, city.categories.codes[train], validation, train[:0])


@dataclass(frozen=True)
class Annotation:
    scores: Array
    """One row a target and one column a class; higher is likelier."""
    vectors: Callable[[], Any]
    """Gives what the classifier reads, for every POI, dense or sparse. Only the region tasks call it."""


class Method(Settings):
    """Subclass one role or several. The harness bridges to the tasks that need another."""


class PoiEmbedder(Method):
    @abstractmethod
    def embed_pois(self, city: CityView, run: Run) -> Array:
        """One row for each POI."""


class RegionEmbedder(Method):
    @abstractmethod
    def embed_regions(self, city: CityView, regions: Regions, run: Run) -> Array:
        """One row for each region."""


class Annotator(Method):
    @abstractmethod
    def annotate(self, city: CityView, question: Question, run: Run) -> Annotation:
        """Classify the question's targets, whose categories are hidden in `city`."""

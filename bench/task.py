"""The contract of a task: it owns its labels, folds and metrics."""

from abc import abstractmethod
from dataclasses import dataclass

import pandas as pd

from bench.about import Probe, Protocol
from bench.city.model import City
from bench.entrant import Entrant
from bench.method import Array, CityView, Question
from bench.scores import Scores
from bench.settings import Settings


@dataclass(frozen=True)
class Outcome:
    scores: Scores
    predictions: pd.DataFrame
    """`id`, `x`, `y`, `fold`, `truth` and `prediction`, for each held-out unit."""


class Task(Settings):
    def prepare(self, city: City) -> None:
        """Cache slow work that all methods share, so that the first of them is not timed for it."""

    @abstractmethod
    def evaluate(self, city: City, entrant: Entrant, protocol: Protocol, probe: Probe) -> Outcome:
        """Score one seed of a method. The method must get no more than `city.view`."""


@dataclass(frozen=True)
class Forecast:
    outcome: Outcome
    """The cross-validation."""
    units: Array
    """The shape of each unit in its predictions."""
    classes: tuple[str, ...]
    of_cells: Array
    """The prediction for each of the city's cells."""
    unit_of_cell: Array
    """The labelled unit that holds each cell's centre, or -1."""


class PredictingTask(Task):
    @abstractmethod
    def predict(self, city: City, entrant: Entrant, probe: Probe) -> Forecast:
        """Answer for every cell, from the labels outside its fold."""


class ClassifyingTask(Task):
    @abstractmethod
    def class_scores(self, entrant: Entrant, city: CityView, question: Question) -> Array:
        """A row for each target, from a method of any role."""

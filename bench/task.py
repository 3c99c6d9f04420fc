"""The contract of a task: it owns its labels, folds and metrics."""

from abc import abstractmethod
from dataclasses import dataclass

import pandas as pd

from bench.about import Probe, Protocol
from bench.city.model import City
from bench.entrant import Entrant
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

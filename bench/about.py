"""How methods and tasks describe themselves.

A file assigns one of these to `ABOUT`, with literal keyword arguments, so that the registry can read it
without running the file. The name is the file's, and the summary is its docstring's first line.
"""

from dataclasses import dataclass, field
from typing import Literal

Protocol = Literal["standard", "paper"]
Probe = Literal["linear", "mlp", "trees"]
Device = Literal["auto", "cpu", "cuda"]
Role = Literal["poi", "region", "annotator"]
Format = Literal["markdown", "html", "latex", "csv"]
Datum = Literal["wgs84", "gcj02", "bd09"]


@dataclass(frozen=True, kw_only=True)
class AboutMethod:
    home: tuple[str, ...] = ()
    """The tasks that it was made for. They run it by default, and other boards mark it as a guest."""
    control: bool = False
    """A control runs on every task, and every entry is tested against the best one."""
    paper: str = ""
    cost: float = 30
    """Rough seconds for one seed on Beijing. It orders the runs and feeds the estimate of time left."""
    default_for: tuple[str, ...] = ()
    """The commands that use it when they are given no method."""
    developed_on: tuple[str, ...] = ()
    """The cities whose scores guided its design. Their boards mark it."""
    disclosure: str = ""
    """What else a reader of its scores should know, such as how often the other cities were scored."""


@dataclass(frozen=True, kw_only=True)
class AboutTask:
    metrics: dict[str, Literal["higher", "lower"]] = field(default_factory=dict)
    """Each metric and which way is better. The first one ranks."""
    pooling: dict[str, Literal["root-mean-square", "none"]] = field(default_factory=dict)
    """The metrics whose pooled score is not the size-weighted mean of the folds'."""
    folds: int = 10
    """How many folds five seeds cover, under the standard protocol."""
    needs: tuple[str, ...] = ()
    """The city's layers that it cannot do without."""
    serves: tuple[str, ...] = ()
    """The commands that build on it, besides `run`."""
    version: int = 1
    """Raise it when units, folds, probe or metrics change: versions never share a table."""

    @property
    def main_metric(self) -> str:
        return next(iter(self.metrics))

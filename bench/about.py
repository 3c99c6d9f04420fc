"""How methods and tasks describe themselves.

A file assigns one of these to `ABOUT`, with literal keyword arguments, so that the registry can read it
without running the file. The name is the file's, and the summary is its docstring's first line.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

Protocol = Literal["standard", "paper"]
Probe = Literal["linear", "mlp", "trees"]
Device = Literal["auto", "cpu", "cuda"]
Role = Literal["poi", "region", "annotator"]
Format = Literal["markdown", "html", "latex", "csv"]
Datum = Literal["wgs84", "gcj02", "bd09"]

SEEDS = 5
TOLERANCE = 0.01
"""How far `verify` lets a mean move."""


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

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            default = getattr(AboutMethod, name)
            if isinstance(default, tuple):
                if not (isinstance(value, tuple) and all(isinstance(item, str) for item in value)):
                    raise TypeError(f'{name} is a tuple of names, such as ("one",) with its comma')
            elif not isinstance(value, int | float if name == "cost" else type(default)):
                raise TypeError(f"{name} is like {default!r}")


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
    shares_training: bool = True
    """Whether methods get the city with nothing hidden, so that one training serves several tasks."""
    unit: str = ""
    """Of its truth, for maps."""
    serves: tuple[str, ...] = ()
    """The commands that build on it, besides `run`."""
    version: int = 1
    """Raise it when units, folds, probe or metrics change: versions never share a table."""

    def lacking(self, layers: Collection[str]) -> list[str]:
        return [layer for layer in self.needs if layer not in layers]

    @property
    def main_metric(self) -> str:
        return next(iter(self.metrics))

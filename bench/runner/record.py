"""The stored record of one (city, task, method, settings, seed)."""

from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from bench.about import Probe, Protocol
from bench.errors import InputError
from bench.scores import Scores

Stored = TypeVar("Stored", bound=BaseModel)


class Record(BaseModel, frozen=True):
    format: Literal[1] = 1
    city: str
    task: str
    method: str
    protocol: Protocol
    probe: Probe
    seed: int
    scores: Scores
    settings: dict[str, Any]
    task_settings: dict[str, Any]
    changed: dict[str, Any]
    """The method's settings that differ from its defaults."""
    task_changed: dict[str, Any]
    city_version: str
    task_version: int
    city_hash: str
    task_hash: str
    method_hash: str
    method_file: str | None = None
    """The name of the file, for a method that is not installed."""
    libraries: dict[str, str]
    device: str
    threads: int
    seconds: float
    """Training and scoring, with the training counted in full even where tasks shared it."""
    peak_memory_mb: float

    @property
    def contest(self) -> tuple[object, ...]:
        """Records can share a table only if this is the same."""
        task = (self.task, self.task_version, str(sorted(self.task_changed.items())))
        return self.city, self.city_version, *task, self.protocol, self.probe


def read(kind: type[Stored], path: Path) -> Stored:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path} is damaged, or from a newer poibench ({place}: {first['msg']}).") from error

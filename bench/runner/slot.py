"""One run that is wanted, and its place in the result store."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic

from bench.about import AboutMethod, AboutTask, Probe, Protocol
from bench.city.info import CityInfo
from bench.errors import InputError
from bench.files import atomic, digest, write_text
from bench.registry import About, Plugin
from bench.runner.fingerprint import fingerprint, library_versions
from bench.runner.record import Record, read


@dataclass(frozen=True)
class Choice(Generic[About]):
    """A method or a task, with the settings that differ from its defaults."""

    file: Plugin[About]
    changed: dict[str, Any]
    hash: str

    @classmethod
    def of(cls, file: Plugin[About], changed: dict[str, Any] | None = None) -> "Choice[About]":
        return cls(file, changed or {}, fingerprint(file.path, own_file=file.module is None))

    @property
    def name(self) -> str:
        return self.file.name


@dataclass(frozen=True)
class Slot:
    out: Path
    city: CityInfo
    city_folder: Path
    task: Choice[AboutTask]
    method: Choice[AboutMethod]
    protocol: Protocol
    probe: Probe
    seed: int
    device: str
    threads: int

    @cached_property
    def training_key(self) -> str:
        """All that the method's output depends on."""
        method = (self.method.name, self.method.hash, self.method.changed)
        return digest(
            self.city.hash, self.city.bounds, method, self.seed, self.device, self.threads, _harness()
        )

    @cached_property
    def record_file(self) -> Path:
        task = (self.task.hash, self.task.changed, self.task.file.about.version)
        key = digest(self.training_key, self.city.version, task, self.protocol, self.probe)
        folder = self.out / self.city.name / self.task.name / self.method.name
        return folder / f"{self.protocol}-{self.probe}-seed{self.seed}-{key}.json"

    @property
    def predictions_file(self) -> Path:
        return self.record_file.with_suffix(".parquet")

    @property
    def vectors_file(self) -> Path:
        return (
            self.out
            / self.city.name
            / "vectors"
            / f"{self.method.name}-seed{self.seed}-{self.training_key}.npz"
        )

    def stored(self) -> Record | None:
        """The finished run, if there is a whole one."""
        try:
            return read(Record, self.record_file) if self.predictions_file.exists() else None
        except (FileNotFoundError, InputError):
            return None

    def store(self, record: Record, predictions: bytes) -> None:
        with atomic(self.predictions_file) as scratch:
            scratch.write_bytes(predictions)
        write_text(self.record_file, record.model_dump_json(indent=1))


@cache
def _harness() -> str:
    """The libraries, and the code between a stored city and a method."""
    package = Path(__file__).parents[1]
    return digest(
        library_versions(), fingerprint(package / "entrant.py"), fingerprint(package / "city/store.py")
    )

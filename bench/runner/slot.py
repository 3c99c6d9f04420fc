"""One run that is wanted, and its place in the result store."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic

from bench.about import AboutMethod, AboutTask, Probe, Protocol
from bench.city.info import CityInfo
from bench.errors import InputError
from bench.files import digest, write_bytes, write_text
from bench.registry import About, Plugin
from bench.runner.environment import Environment
from bench.runner.fingerprint import fingerprint
from bench.runner.record import Record, read
from bench.runner.result import Answer


@dataclass(frozen=True)
class Choice(Generic[About]):
    """A method or a task, with the settings that differ from its defaults."""

    file: Plugin[About]
    changed: dict[str, Any]
    hash: str

    @classmethod
    def of(cls, file: Plugin[About], changed: dict[str, Any] | None = None) -> "Choice[About]":
        if file.is_vectors:
            with file.path.open("rb") as content:
                return cls(file, {}, hashlib.file_digest(content, "sha256").hexdigest()[:16])
        code = fingerprint(file.path, own_file=file.module is None, package=file.package)
        return cls(file, changed or {}, code)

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
    environment: Environment
    threads: int

    @cached_property
    def training_key(self) -> str:
        """All that the method's output depends on."""
        method = (self.method.name, self.method.hash, self.method.changed)
        return digest(
            self.city.hash, self.city.bounds, method, self.seed, self.threads, vars(self.environment)
        )

    @cached_property
    def record_file(self) -> Path:
        task = (self.task.hash, self.task.changed, self.task.file.about.version, self.task.file.about.folds)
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

    @property
    def training(self) -> Path:
        """The same for runs that may share one."""
        return self.vectors_file if self.task.file.about.shares_training else self.record_file

    @property
    def is_trained(self) -> bool:
        return self.task.file.about.shares_training and self.vectors_file.exists()

    def stored(self) -> Record | None:
        """The finished run, if there is a whole and sound one."""
        try:
            record = read(Record, self.record_file)
        except (FileNotFoundError, InputError):
            return None
        sound = self.predictions_file.exists() and not record.scores.disagreement(self.task.file.about)
        return record if sound else None

    def stored_vectors(self) -> bytes:
        return self.vectors_file.read_bytes() if self.is_trained else b""

    def store(self, answer: Answer) -> None:
        """The record comes last, since it marks the run as finished."""
        for path, content in (
            (self.vectors_file, answer.vectors),
            (self.predictions_file, answer.predictions),
        ):
            if content:
                write_bytes(path, content)
        if answer.result.record:
            write_text(self.record_file, answer.result.record.model_dump_json(indent=1))

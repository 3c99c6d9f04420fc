"""Carries out one run, inside its process."""

from collections.abc import Callable
from pathlib import Path

from bench.about import AboutMethod
from bench.city.model import City
from bench.city.store import open_city
from bench.entrant import Entrant, repeatable
from bench.errors import InputError
from bench.meters import clock, peak_memory
from bench.method import Method, Run
from bench.registry import About
from bench.runner.environment import environment_here
from bench.runner.record import Record
from bench.runner.result import Answer, Result
from bench.runner.slot import Choice, Slot
from bench.settings import Settings
from bench.task import Task
from bench.vectors_file import read_vectors

PREDICTION_COLUMNS = ["id", "lon", "lat", "seed", "fold", "truth", "prediction"]
_loaded: dict[tuple[Path, str], type[Settings]] = {}


def carry_out(slot: Slot, vectors_file: Path, progress: Callable[[float], None]) -> Answer:
    try:
        return _evaluate(slot, vectors_file, progress)
    except (Exception, SystemExit) as error:
        return Answer(Result.of_error(error, slot.method.file.path))


def load_method(choice: Choice[AboutMethod], city: City) -> Method:
    if choice.file.is_vectors:
        _check_unchanged(choice)
        return read_vectors(choice.file.path, city)
    method = _load(choice, Method)
    assert isinstance(method, Method)
    return method


def _evaluate(slot: Slot, vectors_file: Path, progress: Callable[[float], None]) -> Answer:
    device = slot.environment.device
    if environment_here("cuda" if device == "cuda" else "cpu") != slot.environment:
        raise InputError("This worker's poibench or libraries differ from those that the command began with.")
    task, city = _load(slot.task, Task), open_city(slot.city_folder, slot.city)
    assert isinstance(task, Task)
    task.prepare(city)
    progress(0)
    method = load_method(slot.method, city)
    # Vectors from a file are stored already.
    entrant = Entrant(
        method, Run(slot.seed, device, progress), None if slot.method.file.is_vectors else vectors_file
    )
    start = clock()
    with repeatable(device, slot.threads), peak_memory() as peak:
        outcome = task.evaluate(city, entrant, slot.protocol, slot.probe)
    record = Record(
        city=slot.city.name,
        task=slot.task.name,
        method=slot.method.name,
        protocol=slot.protocol,
        probe=slot.probe,
        seed=slot.seed,
        scores=outcome.scores,
        settings=method.model_dump(mode="json"),
        task_settings=task.model_dump(mode="json"),
        changed=slot.method.changed,
        task_changed=slot.task.changed,
        city_version=slot.city.version,
        task_version=slot.task.file.about.version,
        city_hash=slot.city.hash,
        task_hash=slot.task.hash,
        method_hash=slot.method.hash,
        method_file=None if slot.method.file.module else slot.method.file.path.name,
        libraries=slot.environment.libraries,
        device=device,
        threads=slot.threads,
        seconds=round(clock() - start + entrant.reused_seconds, 2),
        peak_memory_mb=round(max(peak(), entrant.reused_memory_mb)),
    )
    lon, lat = city.lon_lat(outcome.predictions[["x", "y"]].to_numpy()).T
    table = outcome.predictions.assign(lon=lon, lat=lat, seed=slot.seed)[PREDICTION_COLUMNS]
    return Answer(Result("ok", record=record), table.to_parquet(index=False))


def _load(choice: Choice[About], base: type[Settings]) -> Settings:
    key = (choice.file.path, choice.hash)
    if key not in _loaded:
        kind = choice.file.load(base)
        _check_unchanged(choice)
        _loaded[key] = kind
    return _loaded[key](**choice.changed)


def _check_unchanged(choice: Choice[About]) -> None:
    if Choice.of(choice.file).hash != choice.hash:
        raise InputError(
            f"{choice.name} was edited after this command started, or this worker has another version of it. "
            "Run it again."
        )

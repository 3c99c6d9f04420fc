"""Carries out one run, inside a worker process."""

from collections.abc import Callable
from pathlib import Path

from bench.city.store import open_city
from bench.entrant import Entrant, make_repeatable
from bench.errors import InputError
from bench.meters import clock, peak_memory
from bench.method import Method, Run
from bench.registry import About
from bench.runner.fingerprint import library_versions
from bench.runner.record import Record
from bench.runner.result import Result
from bench.runner.slot import Choice, Slot
from bench.settings import Settings
from bench.task import Task

PREDICTION_COLUMNS = ["id", "lon", "lat", "seed", "fold", "truth", "prediction"]
_loaded: dict[tuple[Path, str], type[Settings]] = {}


def carry_out(slot: Slot, progress: Callable[[float], None]) -> tuple[Result, bytes]:
    """The result, and the predictions as Parquet."""
    try:
        return _evaluate(slot, progress)
    except (Exception, SystemExit) as error:
        return Result.of_error(error, slot.method.file.path), b""


def _evaluate(slot: Slot, progress: Callable[[float], None]) -> tuple[Result, bytes]:
    task, method = _load(slot.task, Task), _load(slot.method, Method)
    assert isinstance(task, Task)
    assert isinstance(method, Method)
    make_repeatable(slot.device, slot.threads)
    city = open_city(slot.city_folder, slot.city)
    entrant = Entrant(method, Run(slot.seed, slot.device, progress), slot.vectors_file)
    task.prepare(city)
    start = clock()
    with peak_memory() as peak:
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
        libraries=library_versions(),
        device=slot.device,
        threads=slot.threads,
        seconds=round(clock() - start + entrant.reused_seconds, 2),
        peak_memory_mb=round(max(peak(), entrant.reused_memory_mb)),
    )
    lon, lat = city.lon_lat(outcome.predictions[["x", "y"]].to_numpy()).T
    table = outcome.predictions.assign(lon=lon, lat=lat, seed=slot.seed)[PREDICTION_COLUMNS]
    return Result("ok", record=record), table.to_parquet(index=False)


def _load(choice: Choice[About], base: type[Settings]) -> Settings:
    key = (choice.file.path, choice.hash)
    if key not in _loaded:
        kind = choice.file.load(base)
        if Choice.of(choice.file).hash != choice.hash:
            raise InputError(
                f"The code of {choice.name} was edited after this command started. Run it again."
            )
        _loaded[key] = kind
    return _loaded[key](**choice.changed)

"""From a request to the runs that answer it. Nothing here imports a method, unless settings are changed."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from bench import registry
from bench.about import SEEDS, Device, Probe, Protocol
from bench.city.catalog import city_names, find_city
from bench.city.info import read_info
from bench.city.prepare import prepare
from bench.errors import InputError, check_choice
from bench.runner.environment import Environment, environment_here
from bench.runner.overrides import distribute
from bench.runner.slot import Choice, Slot

MOST_SEEDS = 1000
Found = TypeVar("Found")


@dataclass(frozen=True, kw_only=True)
class Request:
    tasks: Sequence[str]
    cities: Sequence[str]
    methods: Sequence[str] = ()
    seeds: int = SEEDS
    settings: Mapping[str, Any] = field(default_factory=dict)
    protocol: Protocol = "standard"
    probe: Probe = "linear"
    device: Device = "auto"
    jobs: int | None = None
    threads: int = 1
    scheduler: str | None = None
    timeout: float | None = None
    out: Path = Path("runs")

    def __post_init__(self) -> None:
        for name, kind in (("protocol", Protocol), ("probe", Probe), ("device", Device)):
            check_choice(name, getattr(self, name), kind)
        if not 1 <= self.seeds <= MOST_SEEDS:
            raise InputError(f"--seeds takes 1 to {MOST_SEEDS}, not {self.seeds}.")
        if self.threads < 1 or (self.jobs is not None and self.jobs < 1):
            raise InputError("--jobs and --threads must be 1 or more.")
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise InputError(f"--timeout takes a number of seconds above 0, not {self.timeout:g}.")
        if not (self.tasks and self.cities):
            raise InputError("Name a task and a city.")

    def but(self, **changes: Any) -> "Request":
        """Another for the same hardware, which is asked about once."""
        other = replace(self, **changes)
        vars(other)["environment"] = self.environment
        return other

    @cached_property
    def environment(self) -> Environment:
        if not self.scheduler:
            return environment_here(self.device)
        from bench.runner.cluster import workers_environment

        return workers_environment(self.scheduler, self.device)


def plan(request: Request) -> list[Slot]:
    """Every run of the request, cheapest method first. Cities are prepared once all else is found sound."""
    tasks = expand(request.tasks, registry.tasks(), registry.find_task)
    cities = expand(request.cities, city_names(), find_city)
    named = expand(request.methods, registry.methods(), registry.find_method)
    pairs = [
        (task, method)
        for method in sorted(named or registry.methods().values(), key=lambda file: file.about.cost)
        for task in tasks
        if named or method.about.control or task.name in method.about.home
    ]
    methods = {method.name: method for _, method in pairs}
    if len(methods) < len(named):
        raise InputError("Two method files have the same name. Rename one.")
    changed = distribute(request.settings, [*tasks, *methods.values()])
    task_choices = {file.name: Choice.of(file, changed.get(file.name)) for file in tasks}
    method_choices = {name: Choice.of(file, changed.get(name)) for name, file in methods.items()}
    environment = request.environment
    folders = [prepare(city.name) for city in cities]
    for file, folder in product((file for file in methods.values() if file.is_vectors), folders):
        _check_vectors(file.path, folder)
    return [
        Slot(
            out=request.out.expanduser().resolve(),
            city=info,
            city_folder=folder,
            task=task_choices[task.name],
            method=method_choices[method.name],
            protocol=request.protocol,
            probe=request.probe,
            seed=seed,
            environment=environment,
            threads=request.threads,
        )
        for folder, info in zip(folders, map(read_info, folders), strict=True)
        for task, method in pairs
        for seed in range(request.seeds)
    ]


def expand(names: Sequence[str], every: Iterable[str], find: Callable[[str], Found]) -> list[Found]:
    """Look each name up once; `all` stands for `every`."""
    found: list[Found] = []
    for name in names:
        for item in map(find, every if name.lower() == "all" else [name]):
            if item not in found:
                found.append(item)
    return found


def _check_vectors(path: Path, city: Path) -> None:
    from bench.city.store import open_city
    from bench.vectors_file import read_vectors

    read_vectors(path, open_city(city))

"""Boards of whatever a result store holds."""

from collections import defaultdict
from pathlib import Path

from bench import registry
from bench.about import AboutMethod
from bench.city.catalog import find_manifest, is_built_in
from bench.errors import InputError
from bench.files import digest
from bench.report.board import Board, Entry
from bench.report.published import conditions
from bench.runner.record import Record, read

Stored = tuple[Path, Record]


def stored_records(out: Path, pattern: str = "*/*/*") -> list[Stored]:
    """Oldest first. The pattern is of city, task and method."""
    paths = sorted(out.glob(f"{pattern}/*-seed*.json"), key=lambda path: (path.stat().st_mtime_ns, path))
    return [(path, read(Record, path)) for path in paths]


def newest_seeds(stored: list[Stored]) -> list[Stored]:
    """Of one method's runs, those with the same code and data as the newest, in order of seed."""
    newest = conditions(stored[-1][1]) if stored else None
    by_seed = {record.seed: (path, record) for path, record in stored if conditions(record) == newest}
    return [by_seed[seed] for seed in sorted(by_seed)]


def local_boards(out: Path) -> list[Board]:
    """Each method and set of settings as it was last run, on the version of each city that was last run."""
    stored = [(path, record) for path, record in stored_records(out) if record.task in registry.tasks()]
    versions = {record.city: record.city_version for _, record in stored}
    contests: dict[tuple[object, ...], dict[str, list[Stored]]] = defaultdict(lambda: defaultdict(list))
    for path, record in stored:
        about = registry.tasks()[record.task].about
        if (record.city_version, record.task_version) == (versions[record.city], about.version):
            if metric := record.scores.disagreement(about):
                raise InputError(
                    f"The {metric} in {path} disagrees with its folds. Run it again, or delete it."
                )
            contests[record.contest][digest(record.method, record.changed)].append((path, record))
    return [
        _board([newest_seeds(runs) for runs in contests[contest].values()])
        for contest in sorted(contests, key=str)
    ]


def _board(methods: list[list[Stored]]) -> Board:
    entries = []
    for seeds in methods:
        paths, records = zip(*seeds, strict=True)
        first = records[0]
        file = None if first.method_file else registry.methods().get(first.method)
        predictions = tuple(path.with_suffix(".parquet") for path in paths)
        about = file.about if file else AboutMethod()
        entries.append(Entry(first.method, about, first.changed, list(records), predictions=predictions))
    synthetic = is_built_in(first.city) and find_manifest(first.city).synthetic
    about_task = registry.tasks()[first.task].about
    return Board(first.city, first.task, about_task, first.protocol, first.probe, entries, synthetic)

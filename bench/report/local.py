"""Boards of whatever a result store holds."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from bench import registry
from bench.about import AboutMethod
from bench.city.catalog import find_manifest, is_built_in
from bench.errors import InputError
from bench.files import digest
from bench.registry import MethodFile
from bench.report.board import Board, Entry
from bench.report.published import conditions
from bench.runner.record import Record, read
from bench.runner.slot import Choice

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


def local_boards(out: Path, *, all_settings: bool = False) -> list[Board]:
    """Each method as it was last run, on the version of each city that was last run.

    Runs with changed settings, such as a sweep's, are left out where the defaults were run too.
    """
    stored = [(path, record) for path, record in stored_records(out) if record.task in registry.tasks()]
    if not all_settings:
        plain = {(it.city, it.task, it.method) for _, it in stored if not (it.changed or it.task_changed)}
        stored = [
            (path, it)
            for path, it in stored
            if not (it.changed or it.task_changed) or (it.city, it.task, it.method) not in plain
        ]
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


def file_of(record: Record) -> MethodFile | None:
    """An installed method's, or a user's if it is in the working folder."""
    if record.method not in registry.methods() and record.method_file and Path(record.method_file).is_file():
        return registry.find_method(record.method_file)
    return registry.methods().get(record.method)


def _board(methods: list[list[Stored]]) -> Board:
    entries = []
    for seeds in methods:
        paths, records = zip(*seeds, strict=True)
        first = records[0]
        file, predictions = file_of(first), tuple(path.with_suffix(".parquet") for path in paths)
        entry = Entry(
            first.method,
            file.about if file else AboutMethod(),
            first.changed,
            list(records),
            predictions=predictions,
        )
        if file and first.method_file and Choice.of(file).hash != first.method_hash:
            entry = replace(
                entry, records=[], status="skipped", reason=f"{first.method_file} has changed. Run it again."
            )
        entries.append(entry)
    synthetic = is_built_in(first.city) and find_manifest(first.city).synthetic
    about_task = registry.tasks()[first.task].about
    return Board(first.city, first.task, about_task, first.protocol, first.probe, entries, synthetic)

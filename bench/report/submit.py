"""Picks the runs in a result store that are fit to publish."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from bench import registry
from bench.city.catalog import find_manifest, manifests
from bench.errors import InputError
from bench.report.published import Submission, conditions, is_current, is_standard
from bench.runner.plan import SEEDS, expand
from bench.runner.record import Record, read
from bench.runner.slot import Choice


def gather(
    out: Path, tasks: Sequence[str], cities: Sequence[str], methods: Sequence[str]
) -> tuple[list[Submission], list[str]]:
    """The complete entries under `out`, and why each of the others is left out. No names means all."""
    real = [name for name, manifest in manifests().items() if not manifest.synthetic]
    chosen_cities = expand(cities or ["all"], real, find_manifest)
    if any(city.synthetic for city in chosen_cities):
        raise InputError("The demo city is synthetic, and is on no leaderboard.")
    chosen_tasks = [
        Choice.of(file) for file in expand(tasks or ["all"], registry.tasks(), registry.find_task)
    ]
    chosen_methods = [
        Choice.of(file) for file in expand(methods or ["all"], registry.methods(), registry.find_method)
    ]

    submissions, left_out = [], []
    for city, task, method in product(chosen_cities, chosen_tasks, chosen_methods):
        folder = out / city.name / task.name / method.name
        records = [
            read(Record, path)
            for path in sorted(folder.glob("*.json"), key=lambda path: path.stat().st_mtime)
        ]
        fit = [
            record
            for record in records
            if is_standard(record) and is_current(record)
            if (record.method_hash, record.task_hash) == (method.hash, task.hash)
        ]
        newest = {record.seed: record for record in fit if conditions(record) == conditions(fit[-1])}
        if missing := [seed for seed in range(SEEDS) if seed not in newest]:
            if records:
                left_out.append(
                    f"{method.name} on {task.name} in {city.name} lacks seeds {missing} with today's code, "
                    "default settings, one thread and the standard protocol. Run it again."
                )
        else:
            submissions.append(
                Submission(about=method.file.about, records=[newest[seed] for seed in range(SEEDS)])
            )
    return submissions, left_out

"""Picks the runs in a result store that are fit to publish."""

from collections.abc import Sequence
from glob import escape
from itertools import product
from pathlib import Path

from bench import registry
from bench.about import SEEDS
from bench.city.catalog import find_city
from bench.errors import InputError
from bench.report.local import newest_seeds, stored_records
from bench.report.published import Submission, fault_of, is_current, is_standard, real_cities
from bench.runner.plan import expand
from bench.runner.slot import Choice


def gather(
    out: Path, tasks: Sequence[str], cities: Sequence[str], methods: Sequence[str]
) -> tuple[list[Submission], list[str]]:
    """The complete entries under `out`, and why each of the others is left out. No names means all."""
    chosen_cities = [city.name for city in expand(cities or ["all"], real_cities(), find_city)]
    if others := [name for name in chosen_cities if name not in real_cities()]:
        raise InputError(f"{others[0]} is synthetic or your own, and is on no leaderboard.")
    chosen_tasks = list(map(Choice.of, expand(tasks or ["all"], registry.tasks(), registry.find_task)))
    files = expand(methods or ["all"], registry.methods(), registry.find_method)
    if any(file.is_vectors for file in files):
        raise InputError("A published entry must be code that `verify` can rerun, and not a file of vectors.")

    submissions, left_out = [], []
    for city, task, method in product(chosen_cities, chosen_tasks, list(map(Choice.of, files))):
        if not (stored := stored_records(out, f"{city}/{task.name}/{escape(method.name)}")):
            continue
        fit = [
            (path, record)
            for path, record in stored
            if is_standard(record) and is_current(record)
            if (record.method_hash, record.task_hash) == (method.hash, task.hash)
        ]
        records = [record for _, record in newest_seeds(fit) if record.seed < SEEDS]
        entry = f"{method.name} on {task.name} in {city}"
        if missing := sorted(set(range(SEEDS)) - {record.seed for record in records}):
            left_out.append(
                f"{entry} lacks seeds {missing} with today's code, default settings, one thread "
                "and the standard protocol. Run it again."
            )
        elif fault := fault_of(records):
            raise InputError(f"{entry} is refused: {fault}. Run it again.")
        else:
            submissions.append(Submission(about=method.file.about, records=records))
    if not methods:
        run = {folder.name for city in chosen_cities for folder in out.glob(f"{city}/*/*/")}
        left_out += [
            f"{name} is not built in. Name its file with --method."
            for name in sorted(run - registry.methods().keys())
        ]
    return submissions, left_out

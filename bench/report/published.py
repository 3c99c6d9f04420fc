"""The published results, in `results/<city>/<task>/<method>.json`, and the boards made from them."""

from collections import defaultdict
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from bench import registry
from bench.about import AboutMethod
from bench.city.catalog import find_manifest
from bench.files import digest
from bench.report.board import Board, Entry
from bench.report.markdown import to_markdown
from bench.report.table import table_of
from bench.runner.plan import SEEDS
from bench.runner.record import Record, read

PREFACE = """# Leaderboards

Generated from `results/` by `python -m bench leaderboard`. The [protocol](../docs/protocol.md) explains the
scores and the tests, and [cities](../docs/cities.md) credits the data. Times are for one thread.
"""


class Submission(BaseModel, frozen=True):
    """One method's five seeds on one board."""

    format: Literal[1] = 1
    about: AboutMethod
    records: list[Record]

    @model_validator(mode="after")
    def _is_complete_and_standard(self) -> Self:
        if [record.seed for record in self.records] != list(range(SEEDS)):
            raise ValueError(f"it must hold seeds 0 to {SEEDS - 1}, in order")
        if not all(map(is_standard, self.records)):
            raise ValueError(
                "it must use the standard protocol, the linear probe, default settings and one thread"
            )
        if len({conditions(record) for record in self.records}) > 1:
            raise ValueError("its seeds are from different code, data, libraries or devices")
        for record in self.records:
            metric, folds = registry.find_task(record.task).about.main_metric, record.scores.folds
            total = sum(fold.size * (fold.metrics.get(metric) or 0) for fold in folds)
            if abs(total - (record.scores.pooled.get(metric) or 0) * sum(fold.size for fold in folds)) > 1e-6:
                raise ValueError(f"the {metric} of seed {record.seed} disagrees with its folds")
        return self

    def path(self, boards: Path) -> Path:
        record = self.records[0]
        return boards / "results" / record.city / record.task / f"{record.method}.json"


def is_standard(record: Record) -> bool:
    plain = not record.changed and not record.task_changed
    return plain and (record.protocol, record.probe, record.threads) == ("standard", "linear", 1)


def conditions(record: Record) -> str:
    """What an entry's seeds must share."""
    hashes = record.method_hash, record.task_hash, record.city_hash
    return digest(record.contest, record.method, hashes, record.libraries, record.device)


def is_current(record: Record) -> bool:
    """Whether it was scored on today's version of its city and task."""
    versions = find_manifest(record.city).version, registry.find_task(record.task).about.version
    return (record.city_version, record.task_version) == versions


def published_boards(boards: Path) -> list[Board]:
    entries = defaultdict(list)
    for path in sorted(boards.glob("results/*/*/*.json")):
        submission = read(Submission, path)
        record = submission.records[0]
        if is_current(record):
            entry = Entry(record.method, submission.about, {}, submission.records)
        else:
            entry = Entry(
                record.method, submission.about, {}, [], "skipped", "its scores are for another version"
            )
        entries[record.city, record.task].append(entry)
    return [
        Board(city, task, registry.find_task(task).about, "standard", "linear", found)
        for (city, task), found in entries.items()
    ]


def leaderboard_text(boards: Path) -> str:
    return "\n".join([PREFACE, *(to_markdown(table_of(board)) for board in published_boards(boards))])
